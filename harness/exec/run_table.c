/* See run_table.h. */
#include "harness/exec/run_table.h"

enum { TABLE_ROWS = 12, SAMPLE_ROWS = 4 /* for a run over more roots than TABLE_ROWS */ };

/* Depth first, so that a large run shows whole cycles. Recurses at most TABLE_ROWS deep. */
static void add_row(void *context, cb_node node) {
    run_table *table = context;
    if (table->rows > table->most_rows)
        return;
    watched *item = watchlist_add(table->nodes, node);
    if (!item || item->is_in_table || ++table->rows > table->most_rows)
        return;
    item->is_in_table = true;
    watchlist_name(table->nodes, item);
    table->nodes->heap->ops->each_edge(table->nodes->heap, node, add_row, table);
}

void run_table_open(run_table *table, uint64_t root_count) {
    table->most_rows = root_count > TABLE_ROWS ? SAMPLE_ROWS : TABLE_ROWS;
    table->phases_seen = 1U << BEFORE;
    table->nodes->heap->ops->each_buffered(table->nodes->heap, add_row, table);
    run_table_note(table, BEFORE);
}

void run_table_note(run_table *table, unsigned phase) {
    watchlist *nodes = table->nodes;
    if (!table->phases_seen)
        return;
    table->phases_seen |= 1U << phase;
    for (watched *item = nodes->items; item < nodes->items + nodes->count; item++) {
        if (item->is_in_table) {
            cb_node_info info;
            nodes->heap->ops->describe(nodes->heap, item->node, &info);
            item->phases[phase] = (node_state){info.count, info.colour};
        }
    }
}

/* With no item, the headings. */
static void print_row(const run_table *table, const watched *item, FILE *out) {
    static const char *const headings[PHASE_COUNT] = {"before", "marked", "scanned", "gathered"};
    static const char *const colours[] = {
        [CB_BLACK] = "black", [CB_WHITE] = "white", [CB_GREY] = "grey", [CB_PURPLE] = "purple"};
    fprintf(out, "      %-34s", item ? item->name : "count and colour");
    for (unsigned phase = 0; phase < PHASE_COUNT; phase++) {
        char cell[24];
        if (item)
            snprintf(cell, sizeof cell, "%u %s", item->phases[phase].count,
                     colours[item->phases[phase].colour]);
        if (table->phases_seen >> phase & 1)
            fprintf(out, " %9s", item ? cell : headings[phase]);
    }
    if (item && (table->phases_seen >> SCANNED & 1))
        fprintf(out, "  %s", item->phases[SCANNED].colour == CB_WHITE ? "garbage" : "live");
    fputc('\n', out);
}

void run_table_close(run_table *table, FILE *out) {
    watchlist *nodes = table->nodes;
    bool is_shown = table->phases_seen > 1U << BEFORE && table->rows > 0;
    if (is_shown)
        print_row(table, NULL, out);
    for (watched *item = nodes->items; item < nodes->items + nodes->count; item++) {
        if (is_shown && item->is_in_table)
            print_row(table, item, out);
        item->is_in_table = false;
    }
    if (is_shown && table->rows > table->most_rows)
        fprintf(out, "      ... and more\n");
    *table = (run_table){.nodes = nodes};
}
