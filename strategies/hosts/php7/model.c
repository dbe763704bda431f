/* The PHP 7 value model as the core and the collectors see it. */
#include "hosts/php7/operations.h"

static const cb_operations operations = CB_VTABLE(p7_op_);

const cb_model p7_model = {.heap_size = sizeof(p7_heap),
                           .operations = &operations,
                           .prepare = p7_prepare,
                           .destruct = p7_destruct,
                           .destroy = p7_destroy};
