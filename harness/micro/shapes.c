/* See shapes.h. */
#include "harness/micro/shapes.h"

/* To the next node, and to the first. */
static int64_t ring(int64_t node, int edge, int64_t nodes) {
    return edge == 0 ? (node + 1) % nodes : 0;
}

static int64_t tree(int64_t node, int edge, int64_t nodes) {
    (void)nodes;
    return 2 * node + 1 + edge;
}

/* A step that is prime to every size visits each node once; the other edge goes anywhere. */
static int64_t scattered(int64_t node, int edge, int64_t nodes) {
    uint64_t hash = (uint64_t)(node + 1) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 31) * UINT64_C(0xBF58476D1CE4E5B9);
    return (edge == 0 ? node + 611953 : (int64_t)(hash >> 32)) % nodes;
}

const micro_shape micro_shapes[SHAPE_COUNT] = {[RING_SHAPE] = {"collect_live", ring},
                                               [TREE_SHAPE] = {"collect_tree", tree},
                                               [RANDOM_SHAPE] = {"collect_random", scattered}};
