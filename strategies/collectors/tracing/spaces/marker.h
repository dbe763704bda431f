/*
 * The state of a marking; marking.h has the algorithm. A block is white until it is marked, grey
 * while it is in `grey` or is `current`, and black once its edges have been visited.
 */
#ifndef CYCLEBENCH_COLLECTORS_TRACING_SPACES_MARKER_H
#define CYCLEBENCH_COLLECTORS_TRACING_SPACES_MARKER_H

#include "collectors/tracing/heap.h"

/* How the cells of cells.h are marked. */
typedef struct cb_stamp {
    uint64_t marking; /* its number */
    size_t side;      /* which of a page's two sets of bits it writes */
} cb_stamp;

/* What marking one block needs. The inner loop keeps a copy in registers. */
typedef struct cb_marks {
    cb_traced *heap;
    cb_stamp stamp;
    uint64_t small_bytes; /* marked so far */
    uint64_t containers;
} cb_marks;

typedef struct cb_marker {
    cb_marks marks;
    cb_list grey;
    cb_block *current; /* its slots are visited from the last down, so that none can slip past */
    size_t slots_left;
} cb_marker;

#define CB_UNLIMITED INT64_MAX

CB_INLINE void cb_marker_begin(cb_marker *marker, cb_traced *heap, cb_stamp stamp) {
    *marker = (cb_marker){.marks = {.heap = heap, .stamp = stamp}, .grey = marker->grey};
    marker->grey.count = 0;
    cb_large_begin_marking(&heap->large);
}

CB_INLINE uint64_t cb_marker_bytes(const cb_marker *marker) {
    return marker->marks.small_bytes + marker->marks.heap->large.live_bytes;
}

CB_INLINE void cb_marker_end_run(const cb_marker *marker) {
    cb_traced_end_run(marker->marks.heap, cb_marker_bytes(marker), marker->marks.containers);
}

#endif
