/* See chains.h. */
#include "harness/leaks/analysis/chains.h"

bool chain_repeats_step(const site_tree *tree, uint32_t id) {
    const site *link = &tree->sites[id], *parent = &tree->sites[link->parent];
    return (link->label.kind == CB_LABEL_PROPERTY || link->label.kind == CB_LABEL_VARIABLE) &&
           link->label.hash == parent->label.hash && name_is_object(&link->type) &&
           name_is_object(&parent->type);
}

static uint32_t start_among_arrays(const site *sites, uint32_t id) {
    uint64_t link = name_without_key(&sites[id].label)->hash;
    uint32_t start = 0;
    for (uint32_t at = id; at && !name_is_object(&sites[at].type); at = sites[at].parent)
        if (name_without_key(&sites[at].label)->hash == link)
            start = sites[at].parent;
    return start;
}

uint32_t chain_start(const site_tree *tree, uint32_t id) {
    const site *sites = tree->sites;
    if (sites[id].is_folded_onto && !name_is_object(&sites[id].type))
        return start_among_arrays(sites, id);
    uint32_t object = id, start = 0;
    while (object && !name_is_object(&sites[object].type))
        object = sites[object].parent;
    for (uint32_t at = object; chain_repeats_step(tree, at); at = sites[at].parent)
        start = sites[sites[at].parent].parent;
    for (uint32_t at = sites[start ? start : object].parent; at; at = sites[at].parent)
        if (sites[at].type.hash == sites[object].type.hash)
            start = at;
    return start;
}

uint32_t chain_second_link(const site_tree *tree, uint32_t start, uint32_t id) {
    const site *sites = tree->sites;
    uint32_t second = id;
    for (uint32_t at = id; at != start; at = sites[at].parent) {
        if (sites[at].type.hash == sites[start].type.hash)
            second = at;
        if (chain_repeats_step(tree, at))
            second = sites[at].parent;
    }
    return second;
}

id_list chain_links(const site_tree *tree, uint32_t pattern) {
    id_list links = {0};
    if (!chain_repeats_step(tree, pattern) || chain_repeats_step(tree, tree->sites[pattern].parent))
        return links;
    for (uint32_t id = pattern; id < tree->count; id++) {
        uint32_t at = id;
        while (tree->sites[at].pattern != pattern && chain_repeats_step(tree, at))
            at = tree->sites[at].parent;
        if (tree->sites[at].pattern == pattern)
            id_list_add(&links, id);
    }
    return links;
}
