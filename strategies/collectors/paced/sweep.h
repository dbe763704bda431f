/*
 * Freeing what a trial found dead, in one pass and in any order, with no cascade: a child that
 * the trial did not condemn becomes a candidate, even if its count is now 0.
 */
#ifndef CYCLEBENCH_PACED_SWEEP_H
#define CYCLEBENCH_PACED_SWEEP_H

#include "collectors/paced/edges.h"
#include "core/handles.h"

#define PC_VERDICT (CB_PINNED | PC_LIVE | PC_OLD)
#define PC_LARGE_BLOCK_WORK 32 /* giving one back to the allocator, in edges */

typedef struct pc_sweeper {
    cb_core *core;
    uint32_t dead; /* the PC_VERDICT bits of this trial's dead */
    size_t work;
    uint64_t found;
} pc_sweeper;

CB_INLINE void pc_free_swept(cb_core *core, cb_block *block) {
    cb_trace(core, CB_EVENT_FREED, block, 0);
    cb_free(core, block, p7_block_size(core, block));
}

CB_INLINE void pc_let_go(pc_sweeper *sweeper, const cb_slot *slot) {
    if (!(slot->type & P7_COUNTED)) {
        return;
    }
    cb_block *child = slot->block;
    uint32_t count = --child->count;
    if (!(slot->type & P7_LINKS)) {
        if (count == 0) {
            bool is_large = slot->type == P7_STRING && slot->string->length > CB_SMALL_LIMIT;
            sweeper->work += is_large ? PC_LARGE_BLOCK_WORK : 1;
            p7_destroy(sweeper->core, child);
        }
    } else if ((child->info & PC_VERDICT) != sweeper->dead) {
        cb_suspect(sweeper->core, child);
    } else if (count == 0 && (child->info & CB_HUSK)) {
        pc_free_swept(sweeper->core, child);
    }
}

/* Releases elements from the end, `most` at most. True once there are none, and no storage. */
CB_INLINE bool pc_sweep_elements(pc_sweeper *sweeper, p7_array *array, size_t most) {
    size_t kept = array->used > most ? array->used - most : 0;
    sweeper->work += array->used - kept;
    for (size_t i = array->used; i-- > kept;) {
        const cb_slot *element = p7_element(array, i);
        if (array->is_hash && element->type != CB_UNDEFINED) {
            p7_drop_key(sweeper->core, ((const p7_bucket *)element)->key);
        }
        pc_let_go(sweeper, element);
    }
    array->used = (uint32_t)kept;
    if (kept == 0 && array->data) {
        size_t size = p7_storage_size(sweeper->core, array->is_hash, array->capacity);
        sweeper->work += size > CB_SMALL_LIMIT ? PC_LARGE_BLOCK_WORK : 0;
        cb_free(sweeper->core, array->data, size);
    }
    return kept == 0;
}

/* False if the block has more than `most` elements, and is to be swept again. */
CB_INLINE bool pc_sweep_block(pc_sweeper *sweeper, cb_block *block, size_t most) {
    cb_core *core = sweeper->core;
    pc_edges edges = pc_edges_of(block);
    if (edges.elements && !pc_sweep_elements(sweeper, edges.elements, most)) {
        return false;
    }
    for (size_t i = 0; i < edges.slot_count; i++) {
        pc_let_go(sweeper, &edges.slots[i]);
    }
    if (cb_kind_of(block) == CB_BLOCK_OBJECT) {
        cb_free_handle(core, ((p7_object *)block)->handle);
        if (edges.elements) {
            cb_free(core, edges.elements, sizeof(p7_array));
        }
    }
    sweeper->work += edges.slot_count + 1;
    sweeper->found += cb_kind_of(block) != CB_BLOCK_REFERENCE;
    block->info |= CB_HUSK;
    if (block->count == 0) {
        pc_free_swept(core, block);
    }
    return true;
}

#endif
