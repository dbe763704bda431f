/* The paced collector, for the PHP 7 value model. paced/state.h says how it works. */
#ifndef CYCLEBENCH_PACED_PACED_H
#define CYCLEBENCH_PACED_PACED_H

#include "core/parts.h"

extern const cb_collector cb_paced_collector;

#endif
