/*
 * A list grows as PHP's root buffer does: it doubles up to 131,072 entries and then takes steps
 * of that size. Past half a million entries the step is a quarter, to keep the copying linear.
 */
#include "collectors/collector.h"

#define FIRST_CAPACITY 512
#define STEP 131072

void cb_list_reserve(cb_gc *gc, cb_list *list, size_t capacity) {
    size_t grown = list->capacity ? list->capacity : FIRST_CAPACITY;
    while (grown < capacity) {
        size_t step = grown / 4 > STEP ? grown / 4 : STEP;
        grown += grown < STEP ? grown : step;
    }
    if (grown > list->capacity) {
        list->items = cb_host_resize(gc, list->items, grown * sizeof(void *));
        list->capacity = grown;
    }
}

void cb_list_grow(cb_gc *gc, cb_list *list) { cb_list_reserve(gc, list, list->capacity + 1); }
