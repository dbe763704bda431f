/*
 * The graphs that collections are timed on. Nodes are made in order of number, each has two edges,
 * and all are reachable from node 0.
 */
#ifndef CYCLEBENCH_HARNESS_MICRO_SHAPES_H
#define CYCLEBENCH_HARNESS_MICRO_SHAPES_H

#include <stdint.h>

#define SMALLEST_GRAPH 1000
#define LARGEST_GRAPH 1000000
#define EDGES_PER_NODE 2

typedef struct micro_shape {
    const char *benchmark; /* that collects it while it is live */
    /* Where an edge leads. A result of `nodes` or more is nowhere. */
    int64_t (*target)(int64_t node, int edge, int64_t nodes);
} micro_shape;

enum { RING_SHAPE, TREE_SHAPE, RANDOM_SHAPE, SHAPE_COUNT };

extern const micro_shape micro_shapes[SHAPE_COUNT];

#endif
