/* Where a snapshot of the real engine starts. */
#ifndef CYCLEBENCH_HOSTS_ZEND_LEAKS_ROOTS_H
#define CYCLEBENCH_HOSTS_ZEND_LEAKS_ROOTS_H

#include "cyclebench/snapshot.h"

/* Globals, static properties and variables, stacks of handlers, and then the running frames. */
void cb_leaks_list_roots(cb_snapshot *snapshot);

#endif
