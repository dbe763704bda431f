/* One strongly connected component of the garbage: its shortest cycle, and the edge to cut. */
#ifndef CYCLEBENCH_HARNESS_LEAKS_ANALYSIS_COMPONENT_H
#define CYCLEBENCH_HARNESS_LEAKS_ANALYSIS_COMPONENT_H

#include "harness/leaks/analysis/graph.h"

/* Blocks are members if `group[block]` is `id`. `scratch` has a number for every block of the
 * graph; those of the members may be overwritten. */
typedef struct component {
    const graph *heap;
    const uint32_t *members;
    size_t count;
    const uint32_t *group;
    uint32_t id;
    uint32_t *scratch;
    bool has_data_keys; /* all keys, and the properties of stdClass, are data and not names */
} component;

static inline bool component_has_edge(const component *ring, uint32_t edge) {
    return ring->group[ring->heap->edges[edge].target] == ring->id &&
           !graph_is_weak(ring->heap, edge);
}

/* An edge's label, without a key that is data, as a number or text with a digit always is. */
const heap_name *component_label(const component *ring, uint32_t edge);

typedef struct cycle_outline {
    char *path;
    char *cut; /* the one property without which no cycle is left; or NULL */
    size_t steps;
    uint64_t key; /* equal for components that are one kind to the reader */
} cycle_outline;

cycle_outline component_outline(const component *ring);

#endif
