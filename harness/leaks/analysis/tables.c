/* An id_map is open addressing with linear probing, and at most half full. */
#include "harness/leaks/analysis/tables.h"

enum { FIRST_CAPACITY = 64 };

static struct id_map_entry *entry_of(const id_map *map, uint64_t key) {
    size_t at = (size_t)key_of_pair(0, key) & (map->capacity - 1);
    while (map->entries[at].key && map->entries[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

static void grow(id_map *map) {
    id_map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->entries = allocate_array(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key)
            *entry_of(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

uint32_t id_map_get(const id_map *map, uint64_t key) {
    return map->capacity ? entry_of(map, key)->id : 0;
}

void id_map_set(id_map *map, uint64_t key, uint32_t id) {
    if (2 * map->count >= map->capacity)
        grow(map);
    struct id_map_entry *entry = entry_of(map, key);
    map->count += !entry->key;
    *entry = (struct id_map_entry){key, id};
}
