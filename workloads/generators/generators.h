/*
 * The built-in workloads: generators written in C against the vtable, each with a twin in PHP.
 *
 * A generator's sizes are integer parameters. Wherever this header takes `values`, it is one
 * value for each of the generator's parameters, in their order, or NULL for the defaults.
 */
#ifndef CYCLEBENCH_WORKLOADS_GENERATORS_H
#define CYCLEBENCH_WORKLOADS_GENERATORS_H

#include "workloads/parameters.h"
#include "workloads/workload.h"

typedef struct cb_generator {
    const char *name;
    const char *summary;
    uint64_t default_jobs;
    const cb_parameter *parameters;
    size_t parameter_count; /* at most CB_MAX_PARAMETERS */

    /* The rest is for cb_generator_open(). A destructor's context is the values. */
    cb_program program;
    const char *const *global_names;                              /* as in the twin: "$store" */
    void (*set_up)(cb_heap *heap, const int64_t *values);         /* or NULL */
    cb_function job_frame;                                        /* of job($n), so $n is local 0 */
    void (*job)(cb_heap *heap, const int64_t *values, int64_t n); /* runs inside that frame */
} cb_generator;

size_t cb_generator_count(void);
const cb_generator *cb_generator_at(size_t index);
const cb_generator *cb_generator_named(const char *name); /* in any letter case; or NULL */

/* One of `generator->parameters`, named in any letter case; or NULL. */
const cb_parameter *cb_generator_parameter(const cb_generator *generator, const char *name);
void cb_generator_defaults(const cb_generator *generator, int64_t values[CB_MAX_PARAMETERS]);

/* Each value must be within its range. NULL if memory runs out. End with `workload->close`. */
cb_workload *cb_generator_open(const cb_generator *generator, const int64_t *values);

/*
 * The PHP source of the twin at these sizes, for the caller to free(). NULL if the generator has
 * no twin (errno is ENOENT) or memory runs out.
 */
char *cb_generator_twin(const cb_generator *generator, const int64_t *values);

#endif
