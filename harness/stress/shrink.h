/* Making a failing case as small as it will go while it fails the same check. */
#ifndef CYCLEBENCH_HARNESS_STRESS_SHRINK_H
#define CYCLEBENCH_HARNESS_STRESS_SHRINK_H

#include "harness/stress/episode.h"

/* Replaces the record's trace and finding. False, with no change, if the failure does not recur. */
bool stress_shrink(stress_record *failure);

#endif
