/*
 * The extreme shapes: each is built, collected while live, walked, dropped and collected again,
 * in a child process with an 8 MB stack.
 */
#ifndef CYCLEBENCH_HARNESS_STRESS_SHAPES_H
#define CYCLEBENCH_HARNESS_STRESS_SHAPES_H

#include "harness/stress/finding.h"

typedef enum stress_shape {
    STRESS_SHAPE_LIST,
    STRESS_SHAPE_RING,
    STRESS_SHAPE_ARRAY,
    STRESS_SHAPE_NESTED, /* a tenth as deep as the others are long */
    STRESS_SHAPE_COUNT
} stress_shape;

typedef struct stress_shape_cost {
    uint64_t size;
    double live_seconds; /* processor time of one collection that finds it live */
    double dead_seconds; /* of dropping it, and one collection */
    uint64_t bytes;      /* peak of the heap and the collector */
} stress_shape_cost;

typedef struct stress_shape_result {
    stress_finding finding;
    stress_shape_cost tenth;
    stress_shape_cost whole;
} stress_shape_result;

const char *stress_shape_name(stress_shape shape);

/* Tries a tenth of the size, then all of it. */
stress_shape_result stress_try_shape(const cb_strategy *strategy, stress_shape shape,
                                     uint64_t size);
/* Makes a finding of a cost that has grown much faster than the size. */
void stress_judge_growth(stress_shape_result *result);

#endif
