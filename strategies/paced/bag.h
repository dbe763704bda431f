/*
 * A sequence of blocks kept in chunks, so that growing it never copies more than a directory and
 * no pause depends on its size. It counts as collector_bytes.
 */
#ifndef CYCLEBENCH_PACED_BAG_H
#define CYCLEBENCH_PACED_BAG_H

#include "core/core.h"

#define BAG_CHUNK 1024

typedef struct pc_bag {
    cb_block ***chunks;
    size_t count;
    size_t capacity;
    size_t directory_size;
    size_t lap;
} pc_bag;

void pc_bag_grow(cb_core *core, pc_bag *bag);
/* Frees all but one of the chunks that hold nothing. */
void pc_bag_trim(cb_core *core, pc_bag *bag);

CB_INLINE cb_block **pc_bag_at(const pc_bag *bag, size_t position) {
    return &bag->chunks[position / BAG_CHUNK][position % BAG_CHUNK];
}

CB_INLINE void pc_bag_push(cb_core *core, pc_bag *bag, cb_block *block) {
    if (CB_UNLIKELY(bag->count == bag->capacity)) {
        pc_bag_grow(core, bag);
    }
    *pc_bag_at(bag, bag->count++) = block;
}

CB_INLINE cb_block *pc_bag_pop(pc_bag *bag) { return *pc_bag_at(bag, --bag->count); }

static inline const cb_block *pc_bag_entry(const void *bag, size_t position) {
    return *pc_bag_at(bag, position);
}

/* For a bag whose blocks keep their positions in their headers. The last one fills the gap. */
CB_INLINE void pc_bag_remove(pc_bag *bag, const cb_block *block) {
    size_t position = cb_find_position(bag, bag->count, &bag->lap, block, pc_bag_entry);
    cb_block *last = pc_bag_pop(bag);
    *pc_bag_at(bag, position) = last;
    last->info = (last->info & (cb_field_bits(1) - 1)) | cb_field_bits(position);
}

#endif
