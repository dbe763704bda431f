/*
 * A workload, ready to run: a program, a set-up and a job. Generators and scripts both open
 * into this, so the harness treats them alike.
 *
 * A workload sees only the vtable. It serves one heap at a time, and keeps nothing about the
 * heap from one request to the next. `set_up` and `job` run under the caller's cb_guard().
 */
#ifndef CYCLEBENCH_WORKLOADS_WORKLOAD_H
#define CYCLEBENCH_WORKLOADS_WORKLOAD_H

#include "cyclebench/heap.h"

typedef struct cb_workload cb_workload;

struct cb_workload {
    const cb_program *program;
    uint64_t default_jobs;
    bool single_job; /* a script with no job(): its top level is the one job of a request */
    bool exited;     /* set by `set_up` or `job` when the script has called exit */
    /* Set by the caller: the script may not switch the collector on, or change the limit. */
    bool holds_gc_off;
    bool holds_memory_limit;
    /* Set when the script has tried to, whether or not the setting was held. */
    bool tried_gc_enable;
    bool tried_memory_limit;
    void (*set_up)(cb_workload *workload, cb_heap *heap); /* once after each begin_request */
    void (*job)(cb_workload *workload, cb_heap *heap, int64_t n);
    /* "FILE:LINE" of the statement that is running, to put before a fault; may be NULL. */
    const char *(*location)(cb_workload *workload);
    void (*close)(cb_workload *workload);
};

#endif
