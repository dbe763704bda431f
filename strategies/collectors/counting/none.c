/* Plain reference counting: no buffer and no run, so every cycle stays until the request ends. */
#include "collectors/host.h"

static bool possible_root(cb_gc *gc, cb_block *block) {
    (void)gc;
    (void)block;
    return false;
}

static void each_root(cb_gc *gc, cb_node_visitor *visit, void *context) {
    (void)gc;
    (void)visit;
    (void)context;
}

static void reset(cb_gc *gc) { gc->threshold = 0; }

/* It sets no bit and keeps no root, so `forget` and `run` are never called. */
const cb_collector CB_HOSTED(php52) = {
    .possible_root = possible_root, .each_root = each_root, .reset = reset, .is_inert = true};
