/* The Boehm-Demers-Weiser collector, as a rival to `mark-sweep` on the graphs of shapes.h. */
#ifndef CYCLEBENCH_HARNESS_MICRO_BOEHM_H
#define CYCLEBENCH_HARNESS_MICRO_BOEHM_H

#include "harness/micro/shim.h"

/* The micro_function whose context is a micro_shape. An iteration is one full collection. */
void micro_run_boehm(micro_state *state, const void *context);

#endif
