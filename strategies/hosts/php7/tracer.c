/* Trial deletion over the PHP 7 layout: which edges a run follows, and what garbage counts for. */
#include "core/trail.h"
#include "hosts/php7/operations.h"

CB_INLINE void visit_slots(cb_trail *trail, const cb_slot *first, const cb_slot *end, size_t stride,
                           cb_child_visitor *visit) {
    uint32_t traced = p7_heap_of(trail->core)->traced;
    for (const cb_slot *slot = first; slot != end; slot += stride) {
        if (slot->type & traced) {
            visit(trail, slot->block);
        }
    }
}

/* The edges of p7_edges_of(), with a loop for each kind, so that each is predicted on its own. */
CB_INLINE void each_child(cb_trail *trail, cb_block *block, cb_child_visitor *visit) {
    uint32_t kind = block->info & (CB_KIND_MASK | CB_HUSK);
    if (kind == CB_BLOCK_OBJECT) {
        p7_object *object = (p7_object *)block;
        visit_slots(trail, object->slots, object->slots + object->slot_count, 1, visit);
        if (CB_UNLIKELY(object->table)) {
            visit(trail, &object->table->head);
        }
    } else if (kind == CB_BLOCK_REFERENCE) {
        const cb_slot *value = &((p7_reference *)block)->value;
        visit_slots(trail, value, value + 1, 1, visit);
    } else if (kind == CB_BLOCK_ARRAY || kind == CB_BLOCK_TABLE) {
        const p7_array *array = (p7_array *)block;
        if (array->shift == 0 && array->data) {
            visit_slots(trail, array->data, array->data + array->used, 1, visit);
        } else if (array->data) {
            visit_slots(trail, array->data, array->data + 2 * (size_t)array->used, 2, visit);
        }
    }
}

static uint64_t uncounted_values(cb_block *block) {
    uint64_t total = 0;
    p7_edges edges = p7_edges_of(block);
    /* The engine's slip: for the uncounted slots that end an object, it looks at the first. */
    while (cb_kind_of(block) == CB_BLOCK_OBJECT && !edges.table && edges.end != edges.first &&
           !(edges.end[-1].type & P7_COUNTED)) {
        total += edges.first->type != CB_UNDEFINED;
        edges.end--;
    }
    for (const cb_slot *slot = edges.first; slot != edges.end; slot += edges.stride) {
        total += slot->type != CB_UNDEFINED && !(slot->type & P7_COUNTED);
    }
    return total;
}

CB_INLINE uint64_t weight(const cb_core *core, cb_block *block) {
    if (cb_kind_of(block) == CB_BLOCK_REFERENCE) {
        return 0;
    }
    uint64_t own = cb_kind_of(block) != CB_BLOCK_TABLE;
    return own + (p7_rules_of(core)->counts_scalars ? uncounted_values(block) : 0);
}

CB_INLINE bool is_container(const cb_block *block) { return cb_kind_of(block) >= CB_BLOCK_ARRAY; }

CB_INLINE cb_block *link_target(const cb_block *block) {
    const p7_reference *reference = (const p7_reference *)block;
    bool is_link = cb_kind_of(block) == CB_BLOCK_REFERENCE && (reference->value.type & P7_LINKS);
    return is_link ? reference->value.block : NULL;
}

#define TRACER p7_tracer
#include "core/trial_phases.h"
