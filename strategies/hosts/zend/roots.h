/* What the engine can list of the program's roots. Each visit is of an array or an object. */
#ifndef CYCLEBENCH_HOSTS_ZEND_ROOTS_H
#define CYCLEBENCH_HOSTS_ZEND_ROOTS_H

#include "hosts/zend/edges.h"

/* Globals, static properties, and the variables and $this of the running frames. */
void cb_zend_each_variable(cb_zend_visitor *visit, void *walk);

/* The temporaries and loop subjects of the running frames. The engine drops them with no report. */
void cb_zend_each_temporary(cb_zend_visitor *visit, void *walk);

#endif
