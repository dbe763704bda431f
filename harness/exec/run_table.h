/* A table of counts and colours through one run, for the first nodes that its roots reach. */
#ifndef CYCLEBENCH_HARNESS_EXEC_RUN_TABLE_H
#define CYCLEBENCH_HARNESS_EXEC_RUN_TABLE_H

#include "harness/exec/watchlist.h"

/* Its rows are the items of `nodes` that have `is_in_table`. */
typedef struct run_table {
    watchlist *nodes;
    unsigned phases_seen; /* a bit for each; 0 if no table is open */
    size_t rows;
    size_t most_rows;
} run_table;

void run_table_open(run_table *table, uint64_t root_count); /* as the run begins */
void run_table_note(run_table *table, unsigned phase);      /* does nothing unless it is open */
void run_table_close(run_table *table, FILE *out);          /* prints it, if it saw a phase */

#endif
