/* A heap that runs a PHP text, for tests that look at it between jobs. */
#ifndef CYCLEBENCH_TESTS_STRATEGIES_SCRIPTED_H
#define CYCLEBENCH_TESTS_STRATEGIES_SCRIPTED_H

#include "workloads/workload.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct scripted {
    cb_workload *script;
    cb_heap *heap;
    int64_t next_job;
} scripted;

/* Runs the top level, which must succeed. */
scripted scripted_open(const char *strategy, cb_config config, const char *text);
cb_fault scripted_jobs(scripted *run, int64_t count);
uint64_t scripted_collect(scripted *run);
cb_status scripted_status(const scripted *run);
uint64_t scripted_garbage(const scripted *run);
void scripted_close(scripted *run);

#endif
