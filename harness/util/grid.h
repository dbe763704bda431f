/* Rows of text, printed in aligned columns. */
#ifndef CYCLEBENCH_HARNESS_UTIL_GRID_H
#define CYCLEBENCH_HARNESS_UTIL_GRID_H

#include "harness/util/text.h"

#include <stdbool.h>
#include <stdio.h>

#define GRID_MOST_COLUMNS 24

/* Start with {.columns = N}, and add the cells row by row. */
typedef struct grid {
    size_t columns;
    bool numeric[GRID_MOST_COLUMNS]; /* aligned to the right */
    bool hidden[GRID_MOST_COLUMNS];
    size_t widths[GRID_MOST_COLUMNS];
    char **cells;
    size_t count;
} grid;

void grid_add(grid *table, const char *format, ...) PRINTF_LIKE(2, 3);
void grid_free(grid *table);

size_t grid_rows(const grid *table);
size_t grid_width(const grid *table);

/* A `rest` that is not NULL stands in place of the row's cells from column `from` on. */
void grid_print_row(const grid *table, size_t row, size_t from, const char *rest, FILE *out);
void grid_print(const grid *table, FILE *out);

#endif
