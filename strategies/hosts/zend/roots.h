/* What the engine can list of the program's roots. */
#ifndef CYCLEBENCH_HOSTS_ZEND_ROOTS_H
#define CYCLEBENCH_HOSTS_ZEND_ROOTS_H

#include "hosts/zend/edges.h"

/* The arrays and objects in globals, static properties, and the running frames' variables. */
void cb_zend_each_variable(cb_zend_visitor *visit, void *walk);

/* The arrays, objects and references in the running frames' temporaries and loop subjects. */
void cb_zend_each_temporary(cb_zend_visitor *visit, void *walk);

#endif
