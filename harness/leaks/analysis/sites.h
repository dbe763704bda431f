/*
 * Sites: the live heap, summed by path. A site is a parent site, an edge's label and a type, such
 * as `$app->handlers[] (Handler)`. It lasts from look to look, whatever blocks come and go in it.
 *
 * Each live block is counted in one site. Sites are few because the elements of a large array
 * share one, and because a path that repeats itself, as along a list, folds back onto its own
 * start. Site 0 is the roots, and a parent's number is lower than its children's.
 */
#ifndef CYCLEBENCH_HARNESS_LEAKS_ANALYSIS_SITES_H
#define CYCLEBENCH_HARNESS_LEAKS_ANALYSIS_SITES_H

#include "harness/leaks/analysis/graph.h"
#include "harness/leaks/analysis/tables.h"

/* Of the root that stands for every holder which the snapshot lacks. */
#define RANK_OF_UNNAMED UINT32_MAX

typedef struct site {
    heap_name label, type;
    uint32_t parent;
    /* Sites whose paths differ only in keys and classes form a pattern; its first member stands for
     * it. */
    uint32_t pattern, next_in_pattern;
    uint32_t branch;      /* the element of a large container that it is under, or is; or 0 */
    uint32_t branch_size; /* sites under this one, if it is such an element */
    uint32_t keyed_children;
    uint32_t depth;
    bool is_folded_onto;
} site;

typedef struct site_tree {
    site *sites;
    uint32_t count;
    id_map steps;    /* to a child, or to the ancestor that the step folds onto */
    id_map patterns; /* by the parent's pattern, the label without its key, and the kind of block */
} site_tree;

/* What one look found in one site. */
typedef struct tally {
    uint32_t blocks;
    uint32_t shared; /* elements that point to an object which another site counts */
    uint64_t length, bytes;
    uint64_t other_bytes; /* references, keys, and what lies past the limits on sites */
} tally;

typedef struct census {
    tally *tallies;
    uint32_t count; /* of the sites that there were */
} census;

static inline tally census_of(const census *taken, uint32_t site_id) {
    return site_id < taken->count ? taken->tallies[site_id] : (tally){0};
}

site_tree sites_create(void);
void sites_free(site_tree *tree);

/* One step down from a site, into a container of `siblings` edges. */
typedef struct site_step {
    uint32_t from;
    const heap_name *label, *type;
    uint32_t siblings;
} site_step;

/* Where the step leads: a child, or `from` or an ancestor if the path folds. 0 if it has not been
 * taken before, or from sites_take() if it is past the limits. */
uint32_t sites_find(const site_tree *tree, const site_step *step);
uint32_t sites_take(site_tree *tree, const site_step *step);

/* Counts every live block. Where there are several paths to one, the `previous` census's is kept.
 */
census census_take(site_tree *tree, const graph *heap, const census *previous);

#endif
