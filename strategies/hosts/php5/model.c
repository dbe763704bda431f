/* The PHP 5 value model as the core and the collectors see it. */
#include "hosts/php5/operations.h"

static void free_husks(cb_core *core, cb_span members) {
    cb_free_husks(core, members, p5_block_size);
}

static const cb_operations operations = CB_VTABLE(p5_op_);

const cb_model p5_model = {.heap_size = sizeof(p5_heap),
                           .operations = &operations,
                           .tracer = &p5_tracer,
                           .prepare = p5_prepare,
                           .destruct = p5_destruct,
                           .destroy = p5_destroy,
                           .free_husks = free_husks};
