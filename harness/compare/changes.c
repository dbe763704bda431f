/* Pairs the cells of two files by their settings, and lists what differs within each pair. */
#include "harness/compare/changes.h"

#include "harness/results/document.h"
#include "harness/results/ratio.h"
#include "harness/results/remarks.h"

#include <string.h>

/* A longest pause below this is mostly the machine's own interrupts. */
#define SHORTEST_JUDGED_PAUSE 1e-3

/* What makes a cell, besides its jobs. The last two may differ, if no closer match is left. */
static const char *const key_names[] = {
    "workload",         "parameters",    "arguments",      "strategy",
    "settings",         "ini",           "root_buffer",    "gc",
    "collect_every",    "collect_roots", "collect_growth", "request_jobs",
    "duration_seconds", "slice",         "memory_limit",   "recorders",
    "version",          "php_binary"};
enum { OPTIONAL_KEYS = 2 };

static const struct {
    const char *name;
    bool more_is_worse;
} exact_figures[] = {
    {"jobs_done", false},      {"total_runs", false},    {"total_collected", false},
    {"extra_copies", false},   {"peak_bytes", true},     {"peak_real_bytes", true},
    {"collector_bytes", true}, {"min_heap_bytes", true}, {"live_bytes", true},
    {"garbage_bytes", false},  {"leaked_bytes", true}};

static bool is_timed_run(const json_t *entry) {
    return entry_number(entry, "duration_seconds") > 0;
}

/* Takes the reference. Another tool may have saved 10000 as 10000.0. */
static char *canonical_text(json_t *value) {
    char *as_given = must(json_dumps(value, 0));
    json_t *with_reals = must(json_loads(as_given, JSON_DECODE_INT_AS_REAL, NULL));
    char *text = must(json_dumps(with_reals, JSON_SORT_KEYS));
    json_decref(with_reals);
    json_decref(value);
    free(as_given);
    return text;
}

/* A name that is absent, null or empty is the same to every release. */
static char *key_of(const json_t *entry, size_t names) {
    json_t *key = json_object();
    for (size_t i = 0; i < names; i++) {
        json_t *value = json_object_get(entry, key_names[i]);
        bool is_list = json_is_array(value) || json_is_object(value);
        if (is_list ? json_array_size(value) + json_object_size(value) > 0 : !json_is_null(value))
            json_object_set(key, key_names[i], value);
    }
    if (!is_timed_run(entry))
        json_object_set(key, "jobs", json_object_get(entry, "jobs"));
    json_object_set_new(key, "on_php", json_boolean(*entry_text(entry, "version")));
    return canonical_text(key);
}

typedef struct pairing {
    const json_t *olds, *news;
    const json_t **partner; /* of each new entry; or NULL */
    bool *taken;            /* of each old entry */
} pairing;

/* Cells with the same key are paired in order. */
static void pair_by(pairing *pairs, size_t names) {
    json_t *waiting = json_object();
    for (size_t i = json_array_size(pairs->olds); i-- > 0;) {
        char *key = key_of(json_array_get(pairs->olds, i), names);
        if (!json_object_get(waiting, key))
            json_object_set_new(waiting, key, json_array());
        if (!pairs->taken[i])
            json_array_append_new(json_object_get(waiting, key), json_integer((json_int_t)i));
        free(key);
    }
    for (size_t i = 0; i < json_array_size(pairs->news); i++) {
        char *key = key_of(json_array_get(pairs->news, i), names);
        json_t *candidates = json_object_get(waiting, key);
        size_t count = json_array_size(candidates);
        if (!pairs->partner[i] && count > 0) {
            size_t old = (size_t)json_integer_value(json_array_get(candidates, count - 1));
            json_array_remove(candidates, count - 1);
            pairs->partner[i] = json_array_get(pairs->olds, old);
            pairs->taken[old] = true;
        }
        free(key);
    }
    json_decref(waiting);
}

typedef struct cell_pair {
    const json_t *old, *new;
    json_t *changes;
} cell_pair;

static json_t *add_change(cell_pair *pair, const char *name, bool regression) {
    json_t *change =
        json_pack("{ss sO? sO? sb}", "figure", name, "old", json_object_get(pair->old, name), "new",
                  json_object_get(pair->new, name), "regression", regression);
    json_array_append_new(pair->changes, change);
    return change;
}

static void compare_text(cell_pair *pair, const char *name, bool regression) {
    const char *old = entry_text(pair->old, name), *new = entry_text(pair->new, name);
    if (*old && *new &&strcmp(old, new) != 0)
        add_change(pair, name, regression);
}

static void compare_counts(cell_pair *pair, double tolerance) {
    for (size_t i = 0; i < COUNT_OF(exact_figures) && !is_timed_run(pair->new); i++) {
        const char *name = exact_figures[i].name;
        double old = entry_number(pair->old, name), new = entry_number(pair->new, name);
        if (fabs(new - old) > 0)
            add_change(pair, name,
                       exact_figures[i].more_is_worse && entry_is_ok(pair->new) &&
                           new > old *(1 + tolerance));
    }
}

/* It is an estimate, so a change within the tolerance is not shown. */
static void compare_growth(cell_pair *pair, double tolerance) {
    const char *name = "growth_bytes_per_job";
    double old = entry_number(pair->old, name), new = entry_number(pair->new, name);
    if (fabs(new - old) > old * tolerance)
        add_change(pair, name, new > old);
}

/* Whether the new cell may be slower only because other work took its core. */
static bool is_excused(const cell_pair *pair, double tolerance) {
    double more_jobs = entry_number(pair->new, "jobs") / entry_number(pair->old, "jobs");
    return entry_is_preempted(pair->new) &&
           !(entry_ratio(pair->new, pair->old, "cpu_seconds").low > more_jobs * (1 + tolerance));
}

/* The whole interval must be past the tolerance. */
static void compare_timed(cell_pair *pair, const char *name, estimate ratio, double tolerance) {
    ratio_finding finding = ratio_judge(ratio);
    bool regression = ratio.low > 1 + tolerance && !is_excused(pair, tolerance);
    if (regression || finding == RATIO_LOWER || finding == RATIO_HIGHER)
        json_object_set_new(add_change(pair, name, regression), "ratio", ratio_as_json(ratio));
}

static void compare_longest(cell_pair *pair, const char *name, double tolerance) {
    if (fmax(entry_number(pair->old, name), entry_number(pair->new, name)) >=
            SHORTEST_JUDGED_PAUSE &&
        !entry_is_preempted(pair->old) && !entry_is_preempted(pair->new))
        compare_timed(pair, name, entry_ratio(pair->new, pair->old, name), tolerance);
}

static json_t *name_of(const json_t *entries, const json_t *entry) {
    char *name = entry_name(entries, entry);
    json_t *text = results_text(name);
    free(name);
    return text;
}

static json_t *compare_cell(cell_pair pair, json_t *name, tolerances allowed) {
    estimate time = entry_time_ratio(pair.new, pair.old);
    bool differs_now = json_is_true(json_object_get(pair.new, "checksum_differs"));
    compare_text(&pair, "version", false);
    compare_text(&pair, "status", entry_is_ok(pair.old));
    if (differs_now && !json_is_true(json_object_get(pair.old, "checksum_differs")))
        add_change(&pair, "checksum_differs", true);
    if (entry_is_ok(pair.old) == entry_is_ok(pair.new)) {
        if (!is_timed_run(pair.new))
            compare_text(&pair, "checksum", false);
        compare_timed(&pair, "wall_seconds", time, allowed.time);
        compare_longest(&pair, "pause_max_seconds", allowed.time);
        compare_counts(&pair, allowed.bytes);
        compare_growth(&pair, allowed.bytes);
    }
    return json_pack("{so so sb so}", "cell", name, "time_ratio", ratio_as_json(time), "preempted",
                     entry_is_preempted(pair.old) || entry_is_preempted(pair.new), "changes",
                     pair.changes);
}

json_t *changes_between(const json_t *old, const json_t *new, tolerances allowed) {
    const json_t *olds = json_object_get(old, "results"), *news = json_object_get(new, "results");
    pairing pairs = {olds, news, allocate_array(json_array_size(news), sizeof(json_t *)),
                     allocate_array(json_array_size(olds), sizeof(bool))};
    for (size_t loosened = 0; loosened <= OPTIONAL_KEYS; loosened++)
        pair_by(&pairs, COUNT_OF(key_names) - loosened);
    json_t *cells = json_array(), *only_old = json_array(), *only_new = json_array();
    for (size_t i = 0; i < json_array_size(news); i++) {
        const json_t *entry = json_array_get(news, i);
        json_t *name = name_of(news, entry);
        if (pairs.partner[i])
            json_array_append_new(
                cells,
                compare_cell((cell_pair){pairs.partner[i], entry, json_array()}, name, allowed));
        else
            json_array_append_new(only_new, name);
    }
    for (size_t i = 0; i < json_array_size(olds); i++)
        if (!pairs.taken[i])
            json_array_append_new(only_old, name_of(olds, json_array_get(olds, i)));
    free(pairs.partner);
    free(pairs.taken);
    return must(json_pack("{so so so so}", "machine", results_machine_differences(old, new),
                          "cells", cells, "only_old", only_old, "only_new", only_new));
}
