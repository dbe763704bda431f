/* See bag.h. */
#include "collectors/paced/bag.h"

void pc_bag_grow(cb_core *core, pc_bag *bag) {
    size_t chunks = bag->capacity / BAG_CHUNK;
    if (chunks == bag->directory_size) {
        size_t size = chunks ? 2 * chunks : 8;
        bag->chunks = cb_collector_resize(core, bag->chunks, size * sizeof(void *));
        bag->directory_size = size;
    }
    bag->chunks[chunks] = cb_collector_resize(core, NULL, BAG_CHUNK * sizeof(void *));
    bag->capacity += BAG_CHUNK;
}

void pc_bag_approach(cb_core *core, pc_bag *bag) {
    if (pc_bag_vacancy(bag) == bag->capacity) {
        pc_bag_grow(core, bag);
    }
    pc_bag_near(bag, pc_bag_vacancy(bag));
}

void pc_bag_trim(cb_core *core, pc_bag *bag) {
    while (bag->capacity >= bag->count + (size_t)2 * BAG_CHUNK) {
        bag->capacity -= BAG_CHUNK;
        bag->recent_end = 0;
        cb_collector_free(core, bag->chunks[bag->capacity / BAG_CHUNK]);
    }
}
