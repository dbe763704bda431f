/* `exec --explain`: tells a learner, on standard error, what the heap and its collector do. */
#ifndef CYCLEBENCH_HARNESS_EXEC_EXPLAIN_H
#define CYCLEBENCH_HARNESS_EXEC_EXPLAIN_H

#include "workloads/script/script.h"

typedef struct narrator narrator;

/* Sets itself as the listener of both. It is silent but between `start` and `end` or `failure`. */
narrator *explain_create(cb_config *config, cb_script_options *options);
void explain_start(narrator *self, cb_heap *heap, const cb_workload *script);
void explain_end(narrator *self);     /* after the top level, before the request ends */
void explain_failure(narrator *self); /* after a fault */
void explain_destroy(narrator *self); /* may be given NULL */

#endif
