/*
 * Comparing what the heap shows through `peek` and `child` with what the shadow holds.
 *
 * Objects must be the very twins. Arrays need only look alike to any depth, since the heap is
 * free to share or copy them. Whatever a pending statement has touched is passed over.
 */
#ifndef CYCLEBENCH_HARNESS_STRESS_COMPARE_H
#define CYCLEBENCH_HARNESS_STRESS_COMPARE_H

#include "harness/stress/ledger.h"

enum { COMPARE_PAIR_BITS = 14 };

typedef struct stress_comparer {
    shadow *model;
    ledger *book;
    uint32_t variable; /* under comparison */
    uint64_t round;
    uint32_t pair_count;
    struct stress_pair {
        const shadow_array *array;
        cb_node node;
        uint64_t round;
    } pairs[1 << COMPARE_PAIR_BITS]; /* the arrays met in this round */
} stress_comparer;

/* The current scope's variables from number `first` on, and all that they reach. */
void stress_compare(stress_comparer *comparer, uint32_t first);

#endif
