/* Trial deletion over the PHP 5 layout: which edges a run follows, and what garbage counts for. */
#include "core/trail.h"
#include "hosts/php5/operations.h"

CB_INLINE void each_child(cb_trail *trail, cb_block *block, cb_child_visitor *visit) {
    p5_edges edges = p5_edges_of(block);
    for (const p5_bucket *bucket = edges.first; bucket; bucket = bucket->next) {
        visit(trail, &bucket->cell->head);
    }
    if (edges.other) {
        visit(trail, edges.other);
    }
}

CB_INLINE uint64_t weight(const cb_core *core, const cb_block *block) {
    (void)core;
    return cb_kind_of(block) == CB_BLOCK_CELL;
}

CB_INLINE bool is_cell_of(const cb_block *block, cb_type type) {
    return cb_kind_of(block) == CB_BLOCK_CELL && ((const p5_cell *)block)->type == type;
}

CB_INLINE bool is_container(const cb_block *block) {
    return cb_kind_of(block) == CB_BLOCK_OBJECT || is_cell_of(block, CB_ARRAY);
}

CB_INLINE cb_block *link_target(const cb_block *block) {
    return is_cell_of(block, CB_OBJECT) ? ((const p5_cell *)block)->block : NULL;
}

#define TRACER p5_tracer
#include "core/trial_phases.h"
