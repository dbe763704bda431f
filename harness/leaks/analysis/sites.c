/* The tree of sites, and the limits that keep it small; see sites.h. */
#include "harness/leaks/analysis/sites.h"

enum {
    MOST_SITES = 1 << 17,
    MOST_SITES_IN_BRANCH = 1 << 10,
    MOST_DEPTH = 96,
    LARGEST_RECORD = 16, /* a container with more edges is a collection */
    MOST_KEYS = 256,
    MOST_KEYS_IN_BRANCH = 12,
    /* A step that comes so often in one path folds. Arrays nest more without being lists. */
    OBJECT_REPEATS = 2,
    ARRAY_REPEATS = 4
};

site_tree sites_create(void) {
    site_tree tree = {.sites = grow_array(NULL, 0, sizeof(site)), .count = 1};
    tree.sites[0] =
        (site){.label = *name_plain(CB_LABEL_INTERNAL), .type = *name_plain(CB_TYPE_REFERENCE)};
    return tree;
}

void sites_free(site_tree *tree) {
    for (uint32_t i = 0; i < tree->count; i++) {
        free(tree->sites[i].label.text);
        free(tree->sites[i].type.text);
    }
    free(tree->sites);
    free(tree->steps.entries);
    free(tree->patterns.entries);
}

static uint64_t key_of(uint32_t from, const heap_name *label, const heap_name *type) {
    return key_of_pair(key_of_pair(from, label->hash), type->hash);
}

static bool has_room_for_key(const site *parent, const heap_name *label) {
    if (parent->branch)
        return label->kind == CB_LABEL_KEY && parent->keyed_children < MOST_KEYS_IN_BRANCH;
    return parent->keyed_children < MOST_KEYS;
}

uint32_t sites_find(const site_tree *tree, const site_step *step) {
    uint32_t found = id_map_get(&tree->steps, key_of(step->from, step->label, step->type));
    const heap_name *keyless = name_without_key(step->label);
    if (found || keyless == step->label || has_room_for_key(&tree->sites[step->from], step->label))
        return found;
    return id_map_get(&tree->steps, key_of(step->from, keyless, step->type));
}

/* The nearest site above that the same step led to, if the path has repeated it enough; or 0. */
static uint32_t fold_of(const site_tree *tree, uint32_t from, const heap_name *label,
                        const heap_name *type) {
    bool is_object = name_is_object(type);
    uint32_t nearest = 0, repeats = 0;
    for (uint32_t at = from; at; at = tree->sites[at].parent) {
        const site *above = &tree->sites[at];
        if (!is_object && name_is_object(&above->type))
            break;
        if (above->type.hash == type->hash &&
            name_without_key(&above->label)->hash == name_without_key(label)->hash && !repeats++)
            nearest = at;
    }
    return repeats >= (is_object ? OBJECT_REPEATS : ARRAY_REPEATS) ? nearest : 0;
}

static void join_pattern(site_tree *tree, uint32_t id) {
    static const heap_name any_object = {.kind = CB_TYPE_OBJECT};
    site *added = &tree->sites[id];
    const heap_name *type = name_is_object(&added->type) ? &any_object : &added->type;
    uint64_t key =
        key_of(tree->sites[added->parent].pattern, name_without_key(&added->label), type);
    added->pattern = id_map_get(&tree->patterns, key);
    if (added->pattern) {
        added->next_in_pattern = tree->sites[added->pattern].next_in_pattern;
        tree->sites[added->pattern].next_in_pattern = id;
    } else {
        added->pattern = id;
        id_map_set(&tree->patterns, key, id);
    }
}

static uint32_t add_site(site_tree *tree, const site_step *step, const heap_name *label) {
    tree->sites = grow_array(tree->sites, tree->count, sizeof *tree->sites);
    uint32_t id = tree->count++;
    site *parent = &tree->sites[step->from];
    bool is_element = name_without_key(label)->kind == CB_LABEL_ELEMENT;
    bool starts_branch = is_element && step->siblings > LARGEST_RECORD;
    tree->sites[id] = (site){.label = name_copy(label),
                             .type = name_copy(step->type),
                             .parent = step->from,
                             .branch = parent->branch  ? parent->branch
                                       : starts_branch ? id
                                                       : 0,
                             .depth = parent->depth + 1};
    parent->keyed_children += name_without_key(label) != label;
    tree->sites[parent->branch].branch_size++;
    join_pattern(tree, id);
    return id;
}

static bool is_at_limit(const site_tree *tree, uint32_t from) {
    const site *parent = &tree->sites[from];
    return from &&
           (tree->count >= MOST_SITES || parent->depth == MOST_DEPTH ||
            (parent->branch && tree->sites[parent->branch].branch_size >= MOST_SITES_IN_BRANCH));
}

uint32_t sites_take(site_tree *tree, const site_step *step) {
    uint32_t found = sites_find(tree, step);
    if (found || is_at_limit(tree, step->from))
        return found;
    bool keeps_key = has_room_for_key(&tree->sites[step->from], step->label);
    const heap_name *label = keeps_key ? step->label : name_without_key(step->label);
    found = fold_of(tree, step->from, label, step->type);
    if (found) {
        tree->sites[found].is_folded_onto = true;
        tree->sites[step->from].keyed_children += name_without_key(label) != label;
    } else {
        found = add_site(tree, step, label);
    }
    id_map_set(&tree->steps, key_of(step->from, label, step->type), found);
    return found;
}
