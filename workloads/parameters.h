/* The sizes of a built-in workload or an app, and how they get into its PHP source. */
#ifndef CYCLEBENCH_WORKLOADS_PARAMETERS_H
#define CYCLEBENCH_WORKLOADS_PARAMETERS_H

#include <stddef.h>
#include <stdint.h>

#define CB_MAX_PARAMETERS 8

typedef struct cb_parameter {
    const char *name;
    int64_t default_value;
    int64_t minimum;
    int64_t maximum;
    const char *meaning;
} cb_parameter;

/*
 * A copy of PHP source with one value for each parameter, or the defaults if `values` is NULL, for
 * the caller to free(). NULL if memory runs out.
 *
 * A comment that holds only a parameter's name marks the number straight after it. Replacing those
 * numbers keeps them literals, so PHP compiles the same opcodes at every size.
 */
char *cb_source_at_sizes(const char *source, const cb_parameter *parameters, size_t count,
                         const int64_t *values);

#endif
