/* The PHP 7 value model as the core and the collectors see it. */
#include "hosts/php7/operations.h"

static void free_husks(cb_core *core, cb_span members) {
    cb_free_husks(core, members, p7_block_size);
}

static void each_temporary(cb_core *core, void (*visit)(cb_core *core, cb_block *block)) {
    for (const cb_frame *frame = core->frames; frame <= core->frame; frame++) {
        for (cb_slot *temp = frame->temps; temp < frame->end; temp++) {
            if (p7_inner(temp)->type & P7_LINKS) {
                visit(core, p7_inner(temp)->block);
            }
        }
    }
}

static const cb_operations operations = CB_VTABLE(p7_op_);

const cb_model p7_model = {.heap_size = sizeof(p7_heap),
                           .operations = &operations,
                           .tracer = &p7_tracer,
                           .prepare = p7_prepare,
                           .destruct = p7_destruct,
                           .destroy = p7_destroy,
                           .free_husks = free_husks,
                           .each_temporary = each_temporary};
