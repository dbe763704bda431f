/*
 * A cb_allocator that checks its user, and can fail on purpose.
 *
 * New blocks hold rubbish. Freed ones are poisoned and kept until the heap is gone, so a use
 * after free reads poison and a write is found. Under AddressSanitizer they go straight back.
 */
#ifndef CYCLEBENCH_HARNESS_STRESS_ALLOCATOR_H
#define CYCLEBENCH_HARNESS_STRESS_ALLOCATOR_H

#include "harness/stress/finding.h"

typedef struct stress_allocator {
    stress_finding *finding;
    uint64_t failing; /* the allocation to refuse, counted from 1 */
    uint64_t allocations;
    uint64_t blocks; /* not yet given back */
    uint64_t bytes;
    struct stress_header *freed;
} stress_allocator;

cb_allocator stress_allocator_open(stress_allocator *allocator, stress_finding *finding,
                                   uint64_t failing);
/* Fails unless every block has come back, and has been left alone since. */
void stress_allocator_close(stress_allocator *allocator);

#endif
