/* Chooses the columns that these entries need, fills them, and says what the rows show. */
#include "harness/results/table.h"

#include "cyclebench/heap.h"

#include <math.h>
#include <string.h>

enum { TEXT_WIDTH = 120, MOST_NAMED_RIVALS = 4 };

enum column {
    WORKLOAD,
    STRATEGY,
    BUFFER,
    SETTINGS,
    SPEED,
    INTERVAL,
    IN_GC,
    PAUSE,
    JOB,
    RUNS,
    COLLECTED,
    PEAK,
    GARBAGE,
    LEAKED,
    GROWTH,
    COLUMN_COUNT
};

static const struct {
    const char *title;
    const char *figure;
    figure_text (*format)(double);
} columns[COLUMN_COUNT] = {
    [WORKLOAD] = {.title = "workload"},
    [STRATEGY] = {.title = "strategy"},
    [BUFFER] = {.title = "buffer"},
    [SETTINGS] = {.title = "settings"},
    [SPEED] = {.title = "wall"},
    [INTERVAL] = {.title = "95% interval"},
    [IN_GC] = {"in gc", "gc_seconds", format_seconds},
    [PAUSE] = {"max pause", "pause_max_seconds", format_seconds},
    [JOB] = {"max job", "job_max_seconds", format_seconds},
    [RUNS] = {"runs", "total_runs", format_count},
    [COLLECTED] = {"collected", "total_collected", format_count},
    [PEAK] = {"peak", "peak_bytes", format_bytes},
    [GARBAGE] = {"garbage", "garbage_bytes", format_bytes},
    [LEAKED] = {"leaked", "leaked_bytes", format_bytes},
    [GROWTH] = {"growth/job", "growth_bytes_per_job", format_bytes},
};

/* Left out of the text, in this order, until it fits. */
static const enum column expendable[] = {JOB, COLLECTED, RUNS, IN_GC};

/* What the entries as a whole call for. */
typedef struct layout {
    bool by_rate; /* a workload's entries differ in jobs, so wall times do not compare */
    bool buffers, settings, hypothetical;
} layout;

static bool is_hypothetical(const json_t *entry) {
    return json_is_true(json_object_get(entry, "hypothetical"));
}

static bool same_workload(const json_t *one, const json_t *other) {
    return strcmp(entry_text(one, "workload"), entry_text(other, "workload")) == 0;
}

static layout layout_of(const json_t *entries) {
    layout needs = {0};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        char *policy = entry_policy(entry);
        const json_t *before = json_array_get(entries, i ? i - 1 : 0);
        needs.by_rate |= entry_number(entry, "duration_seconds") > 0 ||
                         (same_workload(entry, before) &&
                          fabs(entry_number(entry, "jobs") - entry_number(before, "jobs")) > 0);
        needs.buffers |= fabs(entry_number(entry, "root_buffer") - CB_DEFAULT_ROOT_BUFFER) > 0;
        needs.settings |= *policy != '\0';
        needs.hypothetical |= is_hypothetical(entry);
        free(policy);
    }
    return needs;
}

static const char *speed_name(layout needs) {
    return needs.by_rate ? "jobs_per_second" : "wall_seconds";
}

static figure_text buffer_of(const json_t *entry) {
    double roots = entry_number(entry, "root_buffer");
    return isnan(roots) ? format_count(roots) : format_count_option((uint64_t)roots);
}

static void add_speed(grid *table, const json_t *entry, layout needs) {
    double median = entry_number(entry, speed_name(needs)), low, high;
    if (entry_is_ok(entry))
        grid_add(table, "%s", (needs.by_rate ? format_count : format_seconds)(median).text);
    else
        grid_add(table, "%s", entry_text(entry, "status"));
    if (entry_interval(entry, speed_name(needs), &low, &high) && median > 0)
        grid_add(table, "-%.0f%% +%.0f%%", fabs(ceil(100 * (1 - low / median))),
                 fabs(ceil(100 * (high / median - 1))));
    else
        grid_add(table, "-");
}

static void add_row(grid *table, const json_t *entry, layout needs) {
    char *engine = entry_engine(entry), *policy = entry_policy(entry);
    grid_add(table, "%s", entry_text(entry, "workload"));
    grid_add(table, "%s", engine);
    grid_add(table, "%s%s", buffer_of(entry).text, is_hypothetical(entry) ? "*" : "");
    grid_add(table, "%s", *policy ? policy : "default");
    add_speed(table, entry, needs);
    for (size_t i = IN_GC; i < COLUMN_COUNT; i++)
        grid_add(table, "%s", columns[i].format(entry_number(entry, columns[i].figure)).text);
    free(engine);
    free(policy);
}

static grid grid_of(const json_t *entries, layout needs) {
    grid table = {.columns = COLUMN_COUNT};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        grid_add(&table, "%s", i == SPEED && needs.by_rate ? "jobs/s" : columns[i].title);
        table.numeric[i] = i >= SPEED;
    }
    for (size_t i = 0; i < json_array_size(entries); i++)
        add_row(&table, json_array_get(entries, i), needs);
    table.hidden[BUFFER] = !needs.buffers;
    table.hidden[SETTINGS] = !needs.settings;
    return table;
}

/* "php82 (1k, gc off)": as much as tells an entry from its neighbours. */
static char *label_of(const json_t *entry, layout needs) {
    char *label = entry_engine(entry), *policy = entry_policy(entry);
    if (needs.buffers || *policy)
        text_append(&label, " (%s%s%s)", needs.buffers ? buffer_of(entry).text : "",
                    needs.buffers && *policy ? ", " : "", policy);
    free(policy);
    return label;
}

static char *failure_of(const json_t *entry) {
    char *text = text_printf("%s at job %s", entry_text(entry, "status"),
                             format_count(entry_number(entry, "jobs_done")).text);
    if (strcmp(entry_text(entry, "status"), "out-of-memory") == 0)
        text_append(&text, " (limit %s, %s runs made)",
                    format_bytes(entry_number(entry, "memory_limit")).text,
                    format_count(entry_number(entry, "total_runs")).text);
    else
        text_append(&text, ": %s", entry_text(entry, "message"));
    text_flatten(text);
    return text;
}

#define HYPOTHETICAL_NOTE "* hypothetical: the real engine cannot be compiled with this buffer\n"

static char *notes_of(const json_t *entries, layout needs) {
    char *notes = NULL;
    size_t length = 0;
    FILE *out = must(open_memstream(&notes, &length));
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (entry_is_ok(entry))
            continue;
        char *label = label_of(entry, needs), *failure = failure_of(entry);
        fprintf(out, "%s on %s: %s\n", entry_text(entry, "workload"), label, failure);
        free(label);
        free(failure);
    }
    fputs(needs.hypothetical ? HYPOTHETICAL_NOTE : "", out);
    fclose(out);
    return notes;
}

results_table results_table_make(const json_t *entries) {
    layout needs = layout_of(entries);
    grid all = grid_of(entries, needs);
    results_table table = {
        .rows = grid_rows(&all), .cells = all.cells, .notes = notes_of(entries, needs)};
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        if (!all.hidden[i])
            table.numeric[table.columns++] = all.numeric[i];
    for (size_t i = 0, kept = 0; i < all.count; i++) {
        if (all.hidden[i % COLUMN_COUNT])
            free(all.cells[i]);
        else
            table.cells[kept++] = all.cells[i];
    }
    return table;
}

void results_table_free(results_table *table) {
    grid_free(&(grid){.cells = table->cells, .count = table->rows * table->columns});
    free(table->notes);
}

/* The entries from `first` to before `end`, which share a workload. */
typedef struct group {
    const json_t *entries;
    size_t first, end;
} group;

static group group_from(const json_t *entries, size_t first) {
    group rows = {entries, first, first};

    while (rows.end < json_array_size(entries) &&
           same_workload(json_array_get(entries, rows.end), json_array_get(entries, first)))
        rows.end++;
    return rows;
}

static const json_t *fastest_of(group rows, size_t *finished) {
    const json_t *best = NULL;
    for (size_t i = rows.first; i < rows.end; i++) {
        const json_t *entry = json_array_get(rows.entries, i);
        if (!entry_is_ok(entry))
            continue;
        ++*finished;
        if (!best || entry_number(entry, "jobs_per_second") > entry_number(best, "jobs_per_second"))
            best = entry;
    }
    return best;
}

static void print_verdict(group rows, layout needs, FILE *out) {
    size_t finished = 0, overlapping = 0;
    const json_t *best = fastest_of(rows, &finished);
    if (finished < 2)
        return;
    char *names = NULL;
    bool all_have_intervals = true;
    for (size_t i = rows.first; i < rows.end; i++) {
        const json_t *entry = json_array_get(rows.entries, i);
        double low, high;
        if (!entry_is_ok(entry))
            continue;
        all_have_intervals &= entry_interval(entry, speed_name(needs), &low, &high);
        bool behind = needs.by_rate ? entry_clearly_below(entry, best, "jobs_per_second")
                                    : entry_clearly_below(best, entry, "wall_seconds");
        if (!behind && ++overlapping <= MOST_NAMED_RIVALS) {
            char *label = label_of(entry, needs);
            text_join(&names, ", ", label);
            free(label);
        }
    }
    if (!all_have_intervals)
        fputs("  No winner named: a single repeat gives no interval.\n", out);
    else if (overlapping == 1)
        fprintf(out, "  Fastest: %s%s.\n", names,
                entry_number(best, "leaked_bytes") > 0 ? ", which leaks" : "");
    else if (overlapping <= MOST_NAMED_RIVALS)
        fprintf(out, "  No clear winner: the intervals overlap for %s.\n", names);
    else
        fprintf(out, "  No clear winner: the intervals overlap for the %zu best.\n", overlapping);
    free(names);
}

static void print_heading(const json_t *entry, FILE *out) {
    double duration = entry_number(entry, "duration_seconds"), jobs = entry_number(entry, "jobs");
    char *heading = text_printf("%s, ", entry_text(entry, "workload"));
    if (duration > 0)
        text_append(&heading, "for %s", format_seconds(duration).text);
    else
        text_append(&heading, "%s job%s", format_count(jobs).text, jobs == 1 ? "" : "s");
    text_flatten(heading);
    fprintf(out, "%s\n", heading);
    free(heading);
}

static void print_group(const grid *table, group rows, layout needs, FILE *out) {
    print_heading(json_array_get(rows.entries, rows.first), out);
    grid_print_row(table, 0, 0, NULL, out);
    for (size_t i = rows.first; i < rows.end; i++) {
        const json_t *entry = json_array_get(rows.entries, i);
        char *failure = entry_is_ok(entry) ? NULL : failure_of(entry);
        grid_print_row(table, i + 1, SPEED, failure, out);
        if (!failure && *entry_text(entry, "message"))
            fprintf(out, "    (%s)\n", entry_text(entry, "message"));
        free(failure);
    }
    print_verdict(rows, needs, out);
}

void results_print_table(const json_t *entries, FILE *out) {
    layout needs = layout_of(entries);
    grid table = grid_of(entries, needs);
    table.hidden[WORKLOAD] = true;
    for (size_t i = 0; i < COUNT_OF(expendable) && grid_width(&table) > TEXT_WIDTH; i++)
        table.hidden[expendable[i]] = true;
    for (size_t next = 0; next < json_array_size(entries);) {
        group rows = group_from(entries, next);
        fputs(next ? "\n" : "", out);
        print_group(&table, rows, needs, out);
        next = rows.end;
    }
    fputs(needs.hypothetical ? "\n" HYPOTHETICAL_NOTE : "", out);
    grid_free(&table);
}
