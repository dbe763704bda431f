/*
 * The explicit stack of a traversal. It is a local value whose address never leaves inlined
 * code, so it lives in registers. No destructor may run while one is open.
 */
#ifndef CYCLEBENCH_CORE_TRAIL_H
#define CYCLEBENCH_CORE_TRAIL_H

#include "core/core.h"

typedef struct cb_trail {
    cb_core *core;
    cb_block **items;
    size_t depth;
    size_t capacity;
    uint64_t tally; /* the traversal's own */
} cb_trail;

typedef void cb_child_visitor(cb_trail *trail, cb_block *child);

CB_INLINE cb_trail cb_trail_open(cb_core *core) {
    return (cb_trail){core, core->trail.items, 0, core->trail.capacity, 0};
}

CB_INLINE void cb_trail_push(cb_trail *trail, cb_block *block) {
    if (CB_UNLIKELY(trail->depth == trail->capacity)) {
        cb_list_grow(trail->core, &trail->core->trail);
        trail->items = trail->core->trail.items;
        trail->capacity = trail->core->trail.capacity;
    }
    trail->items[trail->depth++] = block;
}

/* NULL once only `floor` entries are left. */
CB_INLINE cb_block *cb_trail_pop(cb_trail *trail, size_t floor) {
    return trail->depth > floor ? trail->items[--trail->depth] : NULL;
}

#endif
