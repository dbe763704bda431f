/* A heap that is marked and then swept: size classes, the large space, and a marker over both. */
#ifndef CYCLEBENCH_COLLECTORS_TRACING_SPACES_SWEPT_H
#define CYCLEBENCH_COLLECTORS_TRACING_SPACES_SWEPT_H

#include "collectors/tracing/spaces/cells.h"
#include "collectors/tracing/spaces/marker.h"

typedef struct cb_swept {
    cb_marker marker;
    cb_cells cells;
} cb_swept;

void cb_swept_empty(cb_swept *swept); /* for a new request */
/* Has the host allocate straight from the size classes. */
void cb_swept_serve_host(cb_traced *heap, cb_swept *swept);
void *cb_swept_allocate(cb_traced *heap, cb_swept *swept, size_t size); /* and charge */

/* The steps of a marking. Beginning one abandons any that is under way. */
void cb_swept_begin_marking(cb_traced *heap, cb_swept *swept);
void cb_swept_shade_roots(cb_swept *swept);
void cb_swept_shade(cb_swept *swept, cb_block *block);
void cb_swept_mark_new_storage(cb_swept *swept, cb_block *block); /* if the block is marked */
/* Visits about `*budget` slots, and takes them from it. True if no block is left grey. */
bool cb_swept_trace(cb_swept *swept, int64_t *budget);
/* With nothing grey, and nothing white in a root: ends the run. Sweeping is left to allocation. */
void cb_swept_end_marking(cb_swept *swept);

/* All of the steps, in a run that has begun. */
void cb_swept_collect(cb_traced *heap, cb_swept *swept);

#endif
