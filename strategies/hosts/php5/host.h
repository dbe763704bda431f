/*
 * The PHP 5 model as a host: see collectors/host.h. It leaves out what only the collectors of later
 * engines ask for. Every cell is walked and counted, so `leaves` and `scalars` change nothing.
 */
#ifndef CYCLEBENCH_PHP5_HOST_H
#define CYCLEBENCH_PHP5_HOST_H

#include "hosts/php5/cells.h"

#define CB_HOSTED(name) p5_##name
#define model_destroy p5_destroy
#define model_destruct p5_destruct
#define model_block_size p5_block_size
#include "core/host.h"

CB_INLINE bool p5_is_cell_of(const cb_block *block, cb_type type) {
    return cb_kind_of(block) == CB_BLOCK_CELL && ((const p5_cell *)block)->type == type;
}

CB_INLINE bool host_is_container(const cb_block *block) {
    return host_is_object(block) || p5_is_cell_of(block, CB_ARRAY);
}

CB_INLINE bool host_may_be_root(const cb_block *block) { return host_is_container(block); }

CB_INLINE cb_block *host_link_target(const cb_block *block) {
    return p5_is_cell_of(block, CB_OBJECT) ? ((const p5_cell *)block)->block : NULL;
}

CB_INLINE uint64_t host_weight(cb_block *block, bool scalars) {
    (void)scalars;
    return cb_kind_of(block) == CB_BLOCK_CELL;
}

CB_INLINE void host_each_edge(cb_block *block, bool leaves, cb_edge_visitor *visit, void *walk) {
    (void)leaves;
    p5_each_edge(block, visit, walk);
}

#endif
