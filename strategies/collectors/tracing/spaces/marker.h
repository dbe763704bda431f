/*
 * The state of a marking; marking.h has the algorithm. A block is white until it is marked, grey
 * while it is in `grey` or is `current`, and black once its edges have been visited.
 */
#ifndef CYCLEBENCH_COLLECTORS_TRACING_SPACES_MARKER_H
#define CYCLEBENCH_COLLECTORS_TRACING_SPACES_MARKER_H

#include "collectors/tracing/heap.h"

typedef struct cb_marker {
    cb_traced *heap;
    void *space; /* of the small blocks */
    cb_list grey;
    cb_block *current; /* its slots are visited from the last down, so that none can slip past */
    size_t slots_left;
    uint64_t small_bytes; /* marked so far */
    uint64_t containers;
} cb_marker;

#define CB_UNLIMITED INT64_MAX

CB_INLINE void cb_marker_begin(cb_marker *marker, cb_traced *heap, void *space) {
    *marker = (cb_marker){.heap = heap, .space = space, .grey = marker->grey};
    marker->grey.count = 0;
    cb_large_begin_marking(&heap->large);
}

CB_INLINE void cb_marker_end_run(const cb_marker *marker) {
    cb_traced_end_run(marker->heap, marker->small_bytes + marker->heap->large.live_bytes,
                      marker->containers);
}

#endif
