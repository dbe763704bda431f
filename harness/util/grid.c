/* Each row is indented, and its columns parted, by two spaces. No line ends in a space. */
#include "harness/util/grid.h"

#include <string.h>

enum { GAP = 2 };

void grid_add(grid *table, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cell = text_vprintf(format, arguments);
    va_end(arguments);
    text_flatten(cell);
    size_t *width = &table->widths[table->count % table->columns];
    if (strlen(cell) > *width)
        *width = strlen(cell);
    table->cells = grow_array(table->cells, table->count, sizeof *table->cells);
    table->cells[table->count++] = cell;
}

void grid_free(grid *table) {
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i]);
    free(table->cells);
}

size_t grid_rows(const grid *table) { return table->count / table->columns; }

size_t grid_width(const grid *table) {
    size_t width = 0;
    for (size_t column = 0; column < table->columns; column++)
        width += table->hidden[column] ? 0 : GAP + table->widths[column];
    return width;
}

void grid_print_row(const grid *table, size_t row, size_t from, const char *rest, FILE *out) {
    int owed = 0;
    for (size_t column = 0; column < (rest ? from : table->columns); column++) {
        if (table->hidden[column])
            continue;
        const char *cell = table->cells[row * table->columns + column];
        int padding = (int)(table->widths[column] - strlen(cell));
        owed += GAP + (table->numeric[column] ? padding : 0);
        if (*cell) {
            fprintf(out, "%*s%s", owed, "", cell);
            owed = 0;
        }
        owed += table->numeric[column] ? 0 : padding;
    }
    if (rest)
        fprintf(out, "%*s%s", owed + GAP, "", rest);
    fputc('\n', out);
}

void grid_print(const grid *table, FILE *out) {
    for (size_t row = 0; row < grid_rows(table); row++)
        grid_print_row(table, row, 0, NULL, out);
}
