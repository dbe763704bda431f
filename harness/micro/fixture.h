/*
 * What every microbenchmark starts from: a fresh heap with an open request, for a program of
 * three globals and `class Node { public $next; public $first; }`. Its collector runs only when
 * asked, and its root buffer never fills.
 */
#ifndef CYCLEBENCH_HARNESS_MICRO_FIXTURE_H
#define CYCLEBENCH_HARNESS_MICRO_FIXTURE_H

#include "harness/micro/shim.h"
#include "workloads/generators/statements.h"

#define SMALLEST_GRAPH 1000
#define LARGEST_GRAPH 1000000

enum literal { NEXT, FIRST };
enum class_id { NODE_CLASS };
enum global { A, B, C, GLOBAL_COUNT };

typedef struct micro_benchmark {
    const char *name;
    void (*body)(cb_heap *heap, micro_state *state); /* may fail with cb_raise() */
} micro_benchmark;

/* Each is ended by a NULL name. Collections take their size from micro_size(). */
extern const micro_benchmark micro_operations[];
extern const micro_benchmark micro_collections[];

typedef struct micro_case {
    const micro_benchmark *benchmark;
    const cb_strategy *strategy;
} micro_case;

/* The micro_function whose context is a micro_case. */
void micro_run_case(micro_state *state, const void *context);

static inline void unset_global(cb_heap *heap, enum global global) {
    heap->ops->unset(heap, CB_WHOLE(cb_global(global)));
}

#endif
