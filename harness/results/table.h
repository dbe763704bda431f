/* The table of results, made from entries alone. */
#ifndef CYCLEBENCH_HARNESS_RESULTS_TABLE_H
#define CYCLEBENCH_HARNESS_RESULTS_TABLE_H

#include "harness/results/results.h"
#include "harness/util/grid.h"

/* Row 0 is the header; then one row for each entry, in order, with the workload first. An entry
 * that failed has its status in place of its wall time. */
typedef struct results_table {
    size_t columns, rows;
    char **cells; /* row by row */
    bool numeric[GRID_MOST_COLUMNS];
    char *notes; /* whole lines, on failures and marks; or "" */
} results_table;

results_table results_table_make(const json_t *entries);
void results_table_free(results_table *table);

/* As text, at most about 120 columns wide: each workload's rows, and who is fastest. */
void results_print_table(const json_t *entries, FILE *out);

#endif
