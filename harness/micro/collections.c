/*
 * Microbenchmarks of gc_collect_cycles(). An iteration is one collection, from a single root, of
 * a ring of objects that each also point at the first. Each checks what its collections did.
 */
#include "harness/micro/fixture.h"

#include <inttypes.h>

/* Leaves the ring in $a, and the root buffer empty. */
static void build_ring(cb_heap *heap, int64_t nodes) {
    const cb_value first = cb_global(A);
    const cb_value last = cb_global(B);
    const cb_value node = cb_global(C);
    set(heap, first, new_object(heap, NODE_CLASS));
    assign(heap, CB_AT(first, cb_property(FIRST)), first);
    set(heap, last, first);
    for (int64_t i = 1; i < nodes; i++) {
        set(heap, node, new_object(heap, NODE_CLASS));
        assign(heap, CB_AT(node, cb_property(FIRST)), first);
        assign(heap, CB_AT(last, cb_property(NEXT)), node);
        set(heap, last, node);
    }
    assign(heap, CB_AT(last, cb_property(NEXT)), first);
    unset_global(heap, B);
    unset_global(heap, C);
    heap->ops->collect(heap);
}

static void collect_expecting(cb_heap *heap, int64_t expected) {
    const uint64_t collected = heap->ops->collect(heap);
    if (collected != (uint64_t)expected) {
        cb_raise(heap, CB_ERROR, "collected %" PRIu64 " nodes, not %" PRId64, collected, expected);
    }
}

static void collect_live(cb_heap *heap, micro_state *state) {
    build_ring(heap, micro_size(state));
    while (micro_keep_running(state, 1)) {
        set(heap, cb_global(B), cb_global(A));
        unset_global(heap, B);
        collect_expecting(heap, 0);
    }
}

static void collect_dead(cb_heap *heap, micro_state *state) {
    while (micro_keep_running(state, 1)) {
        micro_pause(state);
        build_ring(heap, micro_size(state));
        unset_global(heap, A);
        micro_resume(state);
        collect_expecting(heap, micro_size(state));
    }
}

const micro_benchmark micro_collections[] = {
    {"collect_live", collect_live},
    {"collect_dead", collect_dead},
    {NULL, NULL},
};
