/* Holders: the containers that stay reachable and grow. */
#ifndef CYCLEBENCH_HARNESS_LEAKS_ANALYSIS_HOLDERS_H
#define CYCLEBENCH_HARNESS_LEAKS_ANALYSIS_HOLDERS_H

#include "harness/leaks/analysis/sites.h"

/* What is kept of one look at the whole heap. */
typedef struct look {
    cb_snapshot_header header;
    uint64_t graph_bytes, garbage_bytes;
    census sites;
} look;

/* The looks that are compared, at most TREND_MOST_LOOKS. */
typedef struct window {
    const look *looks;
    size_t count;
    size_t later; /* looks at a whole program's ending, which follow them: for sizes, not trends */
    double span;  /* the time that figures are for: one job, or the whole program */
} window;

/* A new list of findings, most bytes first. */
json_t *holders_find(const site_tree *tree, const window *compared);

/* Whether any site's size is unsettled; see trend.h. */
bool holders_may_appear(const site_tree *tree, const window *compared);

#endif
