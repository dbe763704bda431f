/* Freeing the garbage that a collector has found. See host_free_garbage() in collectors/host.h. */
#ifndef CYCLEBENCH_HOSTS_ZEND_GARBAGE_H
#define CYCLEBENCH_HOSTS_ZEND_GARBAGE_H

#include "collectors/list.h"

void cb_zend_free_garbage(cb_gc *gc, cb_span garbage);

#endif
