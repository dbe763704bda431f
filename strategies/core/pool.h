/*
 * Runs: rows of pages that are cut into small blocks of one size. Each has its pages on the map of
 * chunks.h, and keeps them until cb_free_cached_pages() finds that all its blocks are free.
 *
 * A heap that allocates blocks singly has no runs. It maps the pages that they would have had,
 * and never frees those.
 */
#ifndef CYCLEBENCH_CORE_POOL_H
#define CYCLEBENCH_CORE_POOL_H

#include "core/chunks.h"

#define CB_SMALL_LIMIT 3072
#define CB_GRAIN 8
#define CB_SMALL_SIZES (CB_SMALL_LIMIT / CB_GRAIN + 1)

typedef struct cb_pool {
    struct cb_page_run *runs; /* in no order */
    size_t count;
    size_t capacity;
    union {                           /* for each size */
        void *idle[CB_SMALL_SIZES];   /* a list of runs that are off the map, to be used again */
        size_t spare[CB_SMALL_SIZES]; /* with no runs: the free blocks that they would hold */
    };
} cb_pool;

/* A new free list of blocks of this size, lowest address first. */
void *cb_new_run(cb_core *core, size_t size);

/* For a small block that is allocated singly. */
void cb_count_small_block(cb_core *core, size_t size);
void cb_uncount_small_block(cb_pool *pool, size_t size);

#endif
