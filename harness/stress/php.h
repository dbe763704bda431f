/* A stress case as a PHP script. */
#ifndef CYCLEBENCH_HARNESS_STRESS_PHP_H
#define CYCLEBENCH_HARNESS_STRESS_PHP_H

#include "harness/stress/statement.h"

/* The trace's last request, since a script is one request. The caller frees the text. */
char *stress_php(const stress_case *trace);

#endif
