/* The PHP 5 value model as the core and the collectors see it. */
#include "php5/operations.h"

static void free_husk(cb_core *core, cb_block *husk) {
    cb_recycle(core, husk, p5_block_size(core, husk));
}

static const cb_operations operations = CB_VTABLE(p5_op_);

const cb_model p5_model = {.heap_size = sizeof(p5_heap),
                           .operations = &operations,
                           .tracer = &p5_tracer,
                           .prepare = p5_prepare,
                           .destruct = p5_destruct,
                           .destroy = p5_destroy,
                           .free_husk = free_husk};
