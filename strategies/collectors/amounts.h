/* Arithmetic on counts and bytes, for the collectors' schedules. Nothing here wraps round. */
#ifndef CYCLEBENCH_COLLECTORS_AMOUNTS_H
#define CYCLEBENCH_COLLECTORS_AMOUNTS_H

#include "collectors/block.h"

CB_INLINE uint64_t cb_min(uint64_t one, uint64_t other) { return one < other ? one : other; }
CB_INLINE uint64_t cb_max(uint64_t one, uint64_t other) { return one > other ? one : other; }
/* By how much `one` exceeds `other`; 0 if it does not. */
CB_INLINE uint64_t cb_excess(uint64_t one, uint64_t other) { return one - cb_min(one, other); }

#endif
