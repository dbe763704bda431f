/*
 * Reachable growth, from the reachable bytes at checkpoints: 3/8, 4/8 ... 8/8 of the way through.
 * A cache that fills and then levels off is not growth, and nor is a heap that only swings.
 */
#ifndef CYCLEBENCH_HARNESS_RUN_GROWTH_H
#define CYCLEBENCH_HARNESS_RUN_GROWTH_H

#include <stddef.h>
#include <stdint.h>

enum {
    FIRST_CHECKPOINT = 3,
    LAST_CHECKPOINT = 8,
    CHECKPOINTS = LAST_CHECKPOINT - FIRST_CHECKPOINT + 1
};

typedef struct growth {
    size_t count;
    double jobs[CHECKPOINTS];
    double bytes[CHECKPOINTS];
} growth;

/* A second sample at the same job replaces the first. */
void growth_add(growth *samples, uint64_t job, uint64_t bytes);

/* Bytes per job, 0 or more; NaN if there are too few samples to tell. */
double growth_per_job(const growth *samples);

#endif
