/* The two ways to measure a cell. Each fills in a fresh measurement, from a process of its own. */
#ifndef CYCLEBENCH_HARNESS_RUN_ENGINES_H
#define CYCLEBENCH_HARNESS_RUN_ENGINES_H

#include "harness/run/cell.h"
#include "harness/run/measurement.h"

/* `inspect` adds the walks that give reachable, garbage and leaked bytes, off the clock. */
void model_measure(const cell *settings, bool inspect, measurement *found);

void real_measure(const cell *settings, measurement *found);

/* Asks a binary for its version. Anything but the CLI of PHP 7.3 or later is a wrong call. */
real_php real_php_open(const char *path);

#endif
