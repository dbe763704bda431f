/* The PHP 7 model's entries in the vtable. cyclebench/heap.h says what each does. */
#ifndef CYCLEBENCH_PHP7_OPERATIONS_H
#define CYCLEBENCH_PHP7_OPERATIONS_H

#include "hosts/php7/places.h"

#define OPERATION(name) p7_op_##name
#include "core/operation_list.h"
#undef OPERATION

void p7_prepare(cb_core *core);
void p7_build_constants(cb_core *core);

#endif
