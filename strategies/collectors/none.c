/* Plain reference counting: no buffer and no run, so every cycle stays until the request ends. */
#include "collectors/collectors.h"
#include "core/core.h"

static void begin_request(cb_core *core) { (void)core; }

static void ignore(cb_core *core, cb_block *block) {
    (void)core;
    block->info |= CB_QUIET;
}

static uint64_t collect(cb_core *core) {
    (void)core;
    return 0;
}

static void status(const cb_core *core, cb_status *out) {
    (void)core;
    out->gc_enabled = false;
}

static void each_buffered(cb_core *core, cb_node_visitor *visit, void *context) {
    (void)core;
    (void)visit;
    (void)context;
}

const cb_collector cb_no_collector = {.begin_request = begin_request,
                                      .suspect = ignore,
                                      .forget = ignore,
                                      .collect = collect,
                                      .status = status,
                                      .each_buffered = each_buffered};
