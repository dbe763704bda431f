/*
 * Results files, merged. Cells that can fairly be compared form a group: one workload at one size
 * and one memory limit, on one machine. No measurement is dropped or averaged with another: a file
 * that repeats a group's cell starts a group of its own, and so does every tuning.
 */
#ifndef CYCLEBENCH_HARNESS_REPORT_STUDY_H
#define CYCLEBENCH_HARNESS_REPORT_STUDY_H

#include "harness/report/pool.h"
#include "harness/results/results.h"

#define STUDY_MOST_CELLS 5000

typedef struct study_source {
    const char *name;
    json_t *document;
} study_source;

typedef LIST_OF(study_source) source_list;

typedef struct study_cell {
    const json_t *entry;
    const study_source *source;
    const char *engine;  /* "php82", "real 8.2.37" */
    const char *policy;  /* "gc off, every 100 jobs", or "" */
    const char *setting; /* the policy, after the root buffer's size unless that is the default */
    const char *label;   /* the engine and the setting; also tells cells apart */
    const char *role;    /* in a tuning, "default", "recommended" and so on; or NULL */
    uint32_t colour;
} study_cell;

typedef LIST_OF(const study_cell *) cell_list;

typedef struct study_group {
    const char *title;
    const study_source *source; /* the first */
    const json_t *tuning;       /* the document, or NULL */
    bool equal_jobs;            /* if not, times compare only per job */
    LIST_OF(study_cell) cells;  /* at least one */
} study_group;

typedef struct study {
    source_list sources;
    LIST_OF(study_group) groups;
    text_list warnings;
} study;

study study_merge(source_list sources);

/* `peak_bytes` plus `collector_bytes`, which real PHP cannot give. */
double cell_memory(const study_cell *cell);

/* What went wrong in a few words, such as "out of memory at job 744". */
const char *cell_failure(const study_cell *cell);

/* "a, b and c", or "a, b, c and 4 more". */
const char *listed(text_list items);

#endif
