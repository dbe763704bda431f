/* A set of a model's nodes: one bit for each address, in a bitmap for each stretch that has any. */
#ifndef CYCLEBENCH_HARNESS_LEAKS_NODE_SET_H
#define CYCLEBENCH_HARNESS_LEAKS_NODE_SET_H

#include "cyclebench/inspect.h"
#include "harness/leaks/analysis/tables.h"

/* Starts as {0}, and lasts until the process ends. */
typedef struct node_set {
    id_map numbers; /* of the stretches, from 1 */
    struct node_stretch *stretches;
    uint32_t count;
} node_set;

void node_set_put(node_set *set, cb_node node, bool is_member);
void node_set_each(const node_set *set, cb_node_visitor *visit, void *context);

#endif
