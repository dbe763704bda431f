/* Runs workloads for the tests. Any fault fails the test that is running. */
#ifndef CYCLEBENCH_TESTS_WORKLOADS_FIGURES_H
#define CYCLEBENCH_TESTS_WORKLOADS_FIGURES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "workloads/generators/generators.h"

typedef cb_workload *opener(const cb_generator *generator, const int64_t *values);

/* The generator's twin, as a script. */
cb_workload *open_twin(const cb_generator *generator, const int64_t *values);

typedef struct job_range {
    int64_t first;
    int64_t count;
} job_range;

/* The status after the last job. Closes the workload. A `root_buffer` of 0 is the default. */
cb_status figures_of(cb_workload *workload, const cb_strategy *strategy, job_range jobs,
                     uint32_t root_buffer);

/* Sizes at which a job takes microseconds. They differ, so that a swapped pair would show. */
void small_values(const cb_generator *generator, int64_t values[CB_MAX_PARAMETERS]);

static inline uint64_t distance(uint64_t a, uint64_t b) { return a > b ? a - b : b - a; }

#endif
