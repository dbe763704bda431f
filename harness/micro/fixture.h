/*
 * What every microbenchmark starts from: a fresh heap with an open request, for a program of
 * three globals and `class Node { public $next; public $first; }`. A cycle collector runs only
 * when asked, and its root buffer never fills. A tracing collector runs as the heap grows.
 */
#ifndef CYCLEBENCH_HARNESS_MICRO_FIXTURE_H
#define CYCLEBENCH_HARNESS_MICRO_FIXTURE_H

#include "harness/micro/shapes.h"
#include "harness/micro/shim.h"
#include "workloads/generators/statements.h"

enum literal { NEXT, FIRST };
enum class_id { NODE_CLASS };
enum global { A, B, C, GLOBAL_COUNT };

/* These may fail with cb_raise(). A collection takes its size from micro_size(). */
typedef void micro_operation(cb_heap *heap, micro_state *state);
typedef void micro_collection(cb_heap *heap, micro_state *state, const micro_shape *shape);

typedef struct micro_benchmark {
    const char *name; /* NULL ends the list */
    micro_operation *body;
} micro_benchmark;

extern const micro_benchmark micro_operations[];
micro_collection micro_collect_live;
micro_collection micro_collect_dead;

typedef struct micro_case {
    const cb_strategy *strategy;
    micro_operation *operation; /* or else the next two */
    micro_collection *collection;
    const micro_shape *shape;
} micro_case;

/* The micro_function whose context is a micro_case. */
void micro_run_case(micro_state *state, const void *context);

static inline void unset_global(cb_heap *heap, enum global global) {
    heap->ops->unset(heap, CB_WHOLE(cb_global(global)));
}

#endif
