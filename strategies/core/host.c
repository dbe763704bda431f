/* The linked part of the host interface, for every model. See collectors/collector.h. */
#include "core/core.h"

void *cb_host_resize(cb_gc *gc, void *memory, size_t size) {
    return cb_collector_resize(cb_core_around(gc), memory, size);
}

void cb_host_free(cb_gc *gc, void *memory) { cb_collector_free(cb_core_around(gc), memory); }

bool cb_host_is_enabled(const cb_gc *gc) { return gc->is_enabled; }

void cb_host_destroy(cb_gc *gc, cb_block *block) {
    cb_core *core = cb_core_around(gc);
    core->model->destroy(core, block);
}
