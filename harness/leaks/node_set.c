/* See node_set.h. Nodes are aligned to eight bytes. */
#include "harness/leaks/node_set.h"

enum { ALIGNMENT = 8, WORDS = 8, STRETCH_BYTES = WORDS * 64 * ALIGNMENT };

typedef struct node_stretch {
    uintptr_t start;
    uint64_t bits[WORDS];
} node_stretch;

void node_set_put(node_set *set, cb_node node, bool is_member) {
    uintptr_t offset = node.id % STRETCH_BYTES, start = node.id - offset;
    uint32_t number = id_map_get(&set->numbers, start);
    if (!number) {
        set->stretches = grow_array(set->stretches, set->count, sizeof *set->stretches);
        set->stretches[set->count] = (node_stretch){.start = start};
        number = ++set->count;
        id_map_set(&set->numbers, start, number);
    }
    uint64_t *word = &set->stretches[number - 1].bits[offset / ALIGNMENT / 64];
    uint64_t bit = UINT64_C(1) << (offset / ALIGNMENT % 64);
    *word = is_member ? *word | bit : *word & ~bit;
}

void node_set_each(const node_set *set, cb_node_visitor *visit, void *context) {
    for (uint32_t i = 0; i < set->count; i++) {
        const node_stretch *stretch = &set->stretches[i];
        for (uintptr_t word = 0; word < WORDS; word++) {
            for (uint64_t bits = stretch->bits[word]; bits; bits &= bits - 1) {
                uintptr_t position = word * 64 + (uintptr_t)__builtin_ctzll(bits);
                visit(context, (cb_node){stretch->start + position * ALIGNMENT});
            }
        }
    }
}
