/*
 * Mark and sweep. The program stops while everything that the roots reach is marked. Nothing moves,
 * and the cells left unmarked are found again by allocation; see spaces/cells.h.
 */
#include "collectors/tracing/collectors.h"
#include "collectors/tracing/spaces/swept.h"

static void begin_request(cb_traced *heap) {
    cb_swept_empty(heap->state);
    cb_swept_serve_host(heap, heap->state);
}

static void *refill(cb_traced *heap, size_t size) {
    return cb_swept_allocate(heap, heap->state, size);
}

static void collect(cb_traced *heap) {
    cb_traced_begin_run(heap, NULL);
    cb_swept_collect(heap, heap->state);
    heap->trigger = heap->bytes + cb_traced_growth(heap);
}

const cb_tracing_collector cb_mark_sweep = {.common = CB_TRACING({0}),
                                            .state_size = sizeof(cb_swept),
                                            .begin_request = begin_request,
                                            .refill = refill,
                                            .collect = collect};
