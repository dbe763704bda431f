/*
 * A sequence of blocks kept in chunks, so that growing it never copies more than a directory and
 * no pause depends on its size. It counts as collector_bytes.
 *
 * A bag is used as a plain list, or as a set whose members keep their positions in their headers.
 * Leaving a set makes a hole, an odd entry that links the holes to be filled first.
 */
#ifndef CYCLEBENCH_PACED_BAG_H
#define CYCLEBENCH_PACED_BAG_H

#include "core/core.h"

#define BAG_CHUNK 1024

typedef struct pc_bag {
    cb_block ***chunks;
    size_t count;
    size_t capacity;
    size_t members; /* of a set */
    size_t holes;   /* the first one's position plus 1, or 0 */
    size_t directory_size;
    size_t lap;
    cb_block **recent; /* the chunk that a set last used */
    size_t recent_end; /* the position after it, or 0 */
} pc_bag;

CB_COLD void pc_bag_grow(cb_core *core, pc_bag *bag);
/* Makes the vacancy of a set near, growing the set if it is full. */
void pc_bag_approach(cb_core *core, pc_bag *bag);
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

CB_INLINE bool pc_bag_is_near(const pc_bag *bag, size_t position) {
    return (position | (BAG_CHUNK - 1)) + 1 == bag->recent_end;
}

/* As pc_bag_at(), with one load fewer before the address is known. */
CB_INLINE cb_block **pc_bag_near(pc_bag *bag, size_t position) {
    if (CB_UNLIKELY(!pc_bag_is_near(bag, position))) {
        bag->recent = bag->chunks[position / BAG_CHUNK];
        bag->recent_end = (position | (BAG_CHUNK - 1)) + 1;
    }
    return &bag->recent[position % BAG_CHUNK];
}

/* Where a set's next member goes. */
CB_INLINE size_t pc_bag_vacancy(const pc_bag *bag) {
    return bag->holes ? bag->holes - 1 : bag->count;
}

CB_INLINE bool pc_is_hole(const cb_block *entry) { return cb_node_of(entry).id & 1; }

/* Adds a member to a set whose vacancy is near, and returns its position. */
CB_INLINE size_t pc_bag_insert(pc_bag *bag, cb_block *block) {
    size_t position = pc_bag_vacancy(bag);
    cb_block **entry = &bag->recent[position % BAG_CHUNK];
    if (bag->holes) {
        bag->holes = cb_node_of(*entry).id >> 1;
    } else {
        bag->count++;
    }
    *entry = block;
    bag->members++;
    return position;
}

CB_INLINE void pc_bag_remove(pc_bag *bag, const cb_block *block) {
    size_t position = cb_find_position(bag, bag->count, &bag->lap, block, pc_bag_entry);
    *pc_bag_near(bag, position) = cb_block_of((cb_node){bag->holes << 1 | 1});
    bag->holes = position + 1;
    bag->members--;
}

/* Takes the last member of a set that has one. Nothing may be inserted until it is cleared. */
CB_INLINE cb_block *pc_bag_take(pc_bag *bag) {
    cb_block *entry = pc_bag_pop(bag);
    while (pc_is_hole(entry)) {
        entry = pc_bag_pop(bag);
    }
    bag->members--;
    return entry;
}

CB_INLINE void pc_bag_clear(pc_bag *bag) { bag->count = bag->members = bag->holes = 0; }

#endif
