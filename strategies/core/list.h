/* A growing array of blocks, for collectors' buffers and stacks. It counts as collector_bytes. */
#ifndef CYCLEBENCH_CORE_LIST_H
#define CYCLEBENCH_CORE_LIST_H

#include "core/memory.h"

typedef struct cb_list {
    cb_block **items;
    size_t count;
    size_t capacity;
} cb_list;

void cb_list_grow(cb_core *core, cb_list *list);
void cb_list_reserve(cb_core *core, cb_list *list, size_t capacity);

CB_INLINE void cb_list_push(cb_core *core, cb_list *list, cb_block *block) {
    if (CB_UNLIKELY(list->count == list->capacity)) {
        cb_list_grow(core, list);
    }
    list->items[list->count++] = block;
}

/*
 * Where `block` is in a buffer of `count` entries, given that its header keeps the position
 * modulo CB_FIELD_SPAN. `lap` remembers the last multiple that matched, so that releasing a huge
 * structure in order does not search from the start each time.
 */
CB_INLINE size_t cb_find_position(const void *buffer, size_t count, size_t *lap,
                                  const cb_block *block,
                                  const cb_block *(*entry)(const void *buffer, size_t position)) {
    size_t low = cb_field_of(block);
    if (CB_LIKELY(count <= CB_FIELD_SPAN)) {
        return low;
    }
    while (*lap + low >= count || entry(buffer, *lap + low) != block) {
        *lap = *lap + low >= count ? 0 : *lap + CB_FIELD_SPAN;
    }
    return *lap + low;
}

#endif
