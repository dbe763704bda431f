/* The slow paths of request memory, and side memory. See memory.h. */
#include "core/core.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHUNK_SIZE ((size_t)512 * 1024 - sizeof(cb_extent))
#define RUN_SIZE ((size_t)16 * 1024)

static cb_extent *extent_of(void *payload) { return (cb_extent *)payload - 1; }

static void link_extent(cb_extent *list, cb_extent *extent) {
    extent->next = list->next;
    extent->previous = list;
    list->next->previous = extent;
    list->next = extent;
}

static _Noreturn void fail(cb_core *core, size_t size) {
    cb_raise(&core->heap, CB_OUT_OF_MEMORY, "Out of memory (tried to allocate %zu bytes)", size);
}

static void *take(cb_core *core, cb_extent *list, size_t size) {
    const cb_allocator *allocator = &core->config.allocator;
    size_t whole = sizeof(cb_extent) + size;
    cb_extent *extent =
        allocator->allocate ? allocator->allocate(allocator->context, whole) : malloc(whole);
    if (!extent) {
        fail(core, size);
    }
    extent->size = size;
    link_extent(list, extent);
    return extent + 1;
}

static void hand_over(cb_core *core, cb_extent *extent) {
    const cb_allocator *allocator = &core->config.allocator;
    if (allocator->allocate) {
        allocator->release(allocator->context, extent, sizeof(cb_extent) + extent->size);
    } else {
        free(extent);
    }
}

static void give_back(cb_core *core, cb_extent *extent) {
    extent->previous->next = extent->next;
    extent->next->previous = extent->previous;
    hand_over(core, extent);
}

static void *resize(cb_core *core, cb_extent *list, void *block, size_t size) {
    cb_extent *extent = extent_of(block);
    if (core->config.allocator.allocate) {
        void *moved = take(core, list, size);
        memcpy(moved, block, extent->size < size ? extent->size : size);
        give_back(core, extent);
        return moved;
    }
    extent = realloc(extent, sizeof(cb_extent) + size);
    if (!extent) {
        fail(core, size);
    }
    extent->size = size;
    extent->previous->next = extent;
    extent->next->previous = extent;
    return extent + 1;
}

static void drop(cb_core *core, cb_extent *list) {
    for (cb_extent *extent = list->next; extent != list;) {
        cb_extent *next = extent->next;
        hand_over(core, extent);
        extent = next;
    }
    list->next = list->previous = list;
}

void cb_memory_init(cb_core *core) {
    cb_memory *memory = &core->memory;
    memory->request_extents.next = memory->request_extents.previous = &memory->request_extents;
    memory->side_extents.next = memory->side_extents.previous = &memory->side_extents;
    memory->limit = UINT64_MAX;
#ifndef CB_SANITIZE
    memory->pooled_limit = core->config.allocator.allocate ? 0 : CB_SMALL_LIMIT;
#endif
}

void cb_memory_drop_request(cb_core *core) {
    cb_memory *memory = &core->memory;
    drop(core, &memory->request_extents);
    memset(memory->free_lists, 0, sizeof memory->free_lists);
    memset(memory->page_lists, 0, sizeof memory->page_lists);
    memory->chunk_left = 0;
    memory->bytes = 0;
}

void cb_memory_drop_all(cb_core *core) {
    drop(core, &core->memory.request_extents);
    drop(core, &core->memory.side_extents);
}

/* Raises unless `size` more bytes fit the limit. */
static void make_room(cb_core *core, size_t size) {
    cb_memory *memory = &core->memory;
    if (memory->bytes + size > memory->limit) {
        cb_raise(&core->heap, CB_OUT_OF_MEMORY,
                 "Allowed memory size of %" PRIu64 " bytes exhausted (tried to allocate %zu bytes)",
                 memory->limit, size);
    }
    if (size > CB_LARGEST_BLOCK) {
        fail(core, size);
    }
}

/* Page faults are much of the time of a heap that grows, and one call costs less than many. */
static void prefault(const cb_memory *memory, char *chunk) {
#ifdef MADV_POPULATE_WRITE
    if (memory->bytes > CHUNK_SIZE && memory->bytes + CHUNK_SIZE > memory->peak) {
        size_t offset = (uintptr_t)chunk % (uintptr_t)getpagesize();
        madvise(chunk - offset, offset + CHUNK_SIZE, MADV_POPULATE_WRITE);
    }
#else
    (void)memory;
    (void)chunk;
#endif
}

static char *cut(cb_core *core, size_t length) {
    cb_memory *memory = &core->memory;
    if (memory->chunk_left < length) {
        memory->chunk_next = take(core, &memory->request_extents, CHUNK_SIZE);
        memory->chunk_left = CHUNK_SIZE;
        prefault(memory, memory->chunk_next);
    }
    memory->chunk_next += length;
    memory->chunk_left -= length;
    return memory->chunk_next - length;
}

/* A new free list: a run of blocks of one size, lowest address first. */
static void *new_run(cb_core *core, size_t size) {
    size_t length =
        size > CB_SMALL_LIMIT ? size : (size <= 512 ? RUN_SIZE / 4 : RUN_SIZE) / size * size;
    char *first = cut(core, length);
    char *last = first + length - size;
    for (char *block = first; block < last; block += size) {
        *(void **)block = block + size;
    }
    *(void **)last = NULL;
    return first;
}

/* NULL if blocks of this size are allocated singly. */
static void **free_list_of(cb_memory *memory, size_t size) {
    if (size <= memory->pooled_limit) {
        return &memory->free_lists[size / CB_GRAIN];
    }
    bool is_pooled =
        memory->pooled_limit && size % CB_PAGE == 0 && size / CB_PAGE <= CB_POOLED_PAGES;
    return is_pooled ? &memory->page_lists[size / CB_PAGE] : NULL;
}

static void *obtain(cb_core *core, size_t size) {
    void **list = free_list_of(&core->memory, size);
    if (!list) {
        return take(core, &core->memory.request_extents, size);
    }
    void *block = *list ? *list : new_run(core, size);
    *list = *(void **)block;
    return block;
}

void *cb_allocate_slow(cb_core *core, size_t size) {
    make_room(core, size);
    void *block = obtain(core, size);
    cb_charge(&core->memory, size);
    return block;
}

void cb_recycle_slow(cb_core *core, void *block, size_t size) {
    void **list = free_list_of(&core->memory, size);
    if (list) {
        *(void **)block = *list;
        *list = block;
    } else {
        give_back(core, extent_of(block));
    }
}

void *cb_reallocate(cb_core *core, void *block, size_t old_size, size_t new_size) {
    if (new_size == old_size) {
        return block;
    }
    make_room(core, new_size - old_size);
    void *moved = NULL;
    if (!free_list_of(&core->memory, old_size) && !free_list_of(&core->memory, new_size)) {
        moved = resize(core, &core->memory.request_extents, block, new_size);
    } else {
        moved = obtain(core, new_size);
        memcpy(moved, block, old_size);
        cb_recycle(core, block, old_size);
    }
    cb_charge(&core->memory, new_size - old_size);
    return moved;
}

void *cb_side_allocate(cb_core *core, size_t size) {
    return take(core, &core->memory.side_extents, size);
}

void *cb_side_zeroed(cb_core *core, size_t size) {
    return memset(cb_side_allocate(core, size), 0, size);
}

void *cb_side_resize(cb_core *core, void *block, size_t size) {
    return block ? resize(core, &core->memory.side_extents, block, size)
                 : cb_side_allocate(core, size);
}

void cb_side_free(cb_core *core, void *block) { give_back(core, extent_of(block)); }

void cb_collector_charge(cb_core *core, int64_t bytes) {
    cb_memory *memory = &core->memory;
    memory->collector_bytes += (uint64_t)bytes;
    if (memory->collector_bytes > memory->collector_peak) {
        memory->collector_peak = memory->collector_bytes;
    }
}

void *cb_collector_resize(cb_core *core, void *block, size_t size) {
    size_t old_size = block ? extent_of(block)->size : 0;
    block = cb_side_resize(core, block, size);
    cb_collector_charge(core, (int64_t)size - (int64_t)old_size);
    return block;
}

void cb_collector_free(cb_core *core, void *block) {
    cb_collector_charge(core, -(int64_t)extent_of(block)->size);
    give_back(core, extent_of(block));
}
