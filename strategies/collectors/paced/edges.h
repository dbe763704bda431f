/*
 * A block's edges as paced walks them: a few fixed slots, which are never split between slices,
 * and elements, which may be. An object's property table counts as its elements.
 */
#ifndef CYCLEBENCH_PACED_EDGES_H
#define CYCLEBENCH_PACED_EDGES_H

#include "collectors/paced/state.h"

typedef struct pc_edges {
    cb_slot *slots;
    size_t slot_count;
    p7_array *elements; /* or NULL */
} pc_edges;

typedef void pc_visitor(void *walk, cb_block *child);

/* Also for a block that has only just begun to die. */
CB_INLINE pc_edges pc_edges_of(cb_block *block) {
    if (cb_kind_of(block) == CB_BLOCK_OBJECT) {
        p7_object *object = (p7_object *)block;
        return (pc_edges){object->slots, object->slot_count, object->table};
    }
    if (cb_kind_of(block) == CB_BLOCK_ARRAY) {
        return (pc_edges){NULL, 0, (p7_array *)block};
    }
    return (pc_edges){&((p7_reference *)block)->value, 1, NULL};
}

CB_INLINE size_t pc_element_count(pc_edges edges) {
    return edges.elements ? edges.elements->used : 0;
}

CB_INLINE void pc_visit_slots(pc_edges edges, pc_visitor *visit, void *walk) {
    for (size_t i = 0; i < edges.slot_count; i++) {
        if (edges.slots[i].type & P7_LINKS) {
            visit(walk, edges.slots[i].block);
        }
    }
}

CB_INLINE void pc_visit_elements(pc_edges edges, size_t from, size_t to, pc_visitor *visit,
                                 void *walk) {
    for (size_t i = from; i < to; i++) {
        const cb_slot *element = p7_element(edges.elements, i);
        if (element->type & P7_LINKS) {
            visit(walk, element->block);
        }
    }
}

CB_INLINE void pc_visit_all(pc_edges edges, pc_visitor *visit, void *walk) {
    pc_visit_slots(edges, visit, walk);
    pc_visit_elements(edges, 0, pc_element_count(edges), visit, walk);
}

#endif
