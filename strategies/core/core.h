/*
 * What every heap has, whatever its value model: memory, the stack of frames, classes, the
 * table of object handles, and the way out after a fault.
 *
 * Invariants:
 * - Every stack slot above the current frame is empty, so entering a frame clears nothing.
 * - `bases` locates each kind of handle for the current frame.
 * - The stack and the globals never move, so a slot pointer outlives any destructor.
 */
#ifndef CYCLEBENCH_CORE_CORE_H
#define CYCLEBENCH_CORE_CORE_H

#include "core/parts.h"

#include <setjmp.h>

/* A frame's slots: [closure] [$this] [locals] [held arguments] [temporaries]. */
#define CB_CLOSURE_INDEX (-2)

typedef struct cb_frame {
    cb_slot *locals;
    cb_slot *temps;
    cb_slot *end;
    uint32_t local_count;
    bool borrows_this; /* PHP 7 would not have counted $this, so releasing it roots nothing */
} cb_frame;

typedef struct cb_loop {
    cb_slot *subject; /* the temporary that holds what is walked */
    void *table;      /* the table that `position` is in, if that may change under the loop */
    union {
        size_t position;
        struct p5_bucket *bucket;
    };
    uint32_t declared; /* declared properties already visited */
    bool by_reference;
} cb_loop;

typedef struct cb_class {
    cb_class_spec spec;
    uint32_t id;
    uint32_t size;       /* of an instance */
    uint32_t birth_info; /* an instance's header */
    uint32_t cache_mask;
    struct p7_cache_entry *cache;
    cb_slot *defaults; /* one for each declared property, made anew by each request */
} cb_class;

/* Entries are `stride` bytes apart. A free entry is odd, and holds the next free handle. */
typedef struct cb_handles {
    char *entries;
    size_t stride;
    size_t size;
    size_t first_size;
    size_t (*round)(size_t size);
    uint32_t top;
    uint32_t capacity;
    uint32_t free; /* 0 if none */
    bool recycles;
} cb_handles;

struct cb_core {
    cb_heap heap;
    cb_slot *bases[CB_KIND_LITERAL + 1];
    cb_frame *frame;
    cb_frame *last_frame;
    cb_slot *cleared_end; /* the stack is cleared as it is first used */
    const cb_collector *collector;
    void *collector_state;
    uint64_t pace_mark;
    bool tracing;
    bool hears_everything; /* the collector's, copied to be near */
    bool gc_enabled;
    bool deaf; /* decrements buffer nothing: 7.0 and 7.3 while they free garbage */
    cb_handles handles;
    cb_class *classes; /* CB_STDCLASS and CB_CLOSURE come first */
    cb_memory memory;

    const cb_model *model;
    const void *collector_rules;
    const cb_program *program;
    cb_config config;
    cb_frame *frames;
    cb_slot *stack;
    cb_slot *stack_end;
    cb_slot *fixed_slots; /* globals, literals, then property defaults */
    size_t fixed_count;
    cb_loop *loops;
    size_t loop_count;
    size_t loop_capacity;
    cb_list trail; /* the stack of a traversal */

    uint64_t runs;
    uint64_t collected;
    uint64_t mortals;       /* objects whose destructor has yet to run */
    uint64_t literal_bytes; /* in the nodes that a request begins with */
    int64_t resources_made;
    unsigned pause_depth;

    jmp_buf *guard;
    cb_fault fault;
    char message[256];
};

CB_INLINE cb_core *cb_core_of(cb_heap *heap) { return (cb_core *)heap; }

CB_INLINE cb_slot *cb_slot_of(const cb_core *core, cb_value handle) {
    return core->bases[handle.kind] + handle.index;
}

CB_INLINE bool cb_same_handle(cb_value one, cb_value other) {
    return one.kind == other.kind && one.index == other.index;
}

CB_INLINE cb_class *cb_class_of(const cb_core *core, uint32_t id) {
    return &core->classes[(uint32_t)(id - CB_STDCLASS)];
}

/* Request memory. */

CB_INLINE void cb_charge(cb_memory *memory, size_t size) {
    memory->bytes += size;
    if (memory->bytes > memory->peak) {
        memory->peak = memory->bytes;
    }
}

/* Whether a free list has a block of this size, and the limit has room for it. */
CB_INLINE bool cb_can_reuse(const cb_memory *memory, size_t size) {
    return size <= CB_SMALL_LIMIT && memory->bytes + size <= memory->limit &&
           memory->free_lists[size / CB_GRAIN];
}

CB_INLINE void *cb_allocate(cb_core *core, size_t size) {
    cb_memory *memory = &core->memory;
    if (CB_UNLIKELY(!cb_can_reuse(memory, size))) {
        return cb_allocate_slow(core, size);
    }
    void *block = memory->free_lists[size / CB_GRAIN];
    void *next = *(void **)block;
    __builtin_prefetch(next);
    memory->free_lists[size / CB_GRAIN] = next;
    cb_charge(memory, size);
    return block;
}

/* Gives back a block whose bytes are no longer charged. */
CB_INLINE void cb_recycle(cb_core *core, void *block, size_t size) {
    if (CB_UNLIKELY(size > core->memory.pooled_limit)) {
        cb_recycle_slow(core, block, size);
        return;
    }
    *(void **)block = core->memory.free_lists[size / CB_GRAIN];
    core->memory.free_lists[size / CB_GRAIN] = block;
}

CB_INLINE void cb_free(cb_core *core, void *block, size_t size) {
    core->memory.bytes -= size;
    cb_recycle(core, block, size);
}

/* Events and pauses. */

CB_COLD void cb_tell(cb_core *core, cb_event event);
CB_COLD void cb_tell_of(cb_core *core, cb_event_kind kind, const void *block, uint64_t amount);
void cb_begin_pause(cb_core *core);
void cb_end_pause(cb_core *core);

CB_INLINE void cb_trace(cb_core *core, cb_event_kind kind, const void *block, uint64_t amount) {
    if (CB_UNLIKELY(core->tracing)) {
        cb_tell_of(core, kind, block, amount);
    }
}

/* Counted blocks. */

_Noreturn void cb_too_many_holders(cb_core *core);

CB_INLINE void cb_hold(cb_core *core, cb_block *block) {
    if (CB_UNLIKELY(++block->count > CB_COUNT_LIMIT)) {
        cb_too_many_holders(core);
    }
}

CB_INLINE void *cb_new_block(cb_core *core, size_t size, uint32_t info) {
    cb_block *block = cb_allocate(core, size);
    *block = (cb_block){1, info};
    cb_trace(core, CB_EVENT_BORN, block, 0);
    return block;
}

/* The first step of a death. The block holds itself, so that nothing can kill it twice. */
CB_INLINE void cb_start_dying(cb_core *core, cb_block *block, bool leaves_buffer) {
    block->count++;
    block->info |= CB_HUSK;
    if (leaves_buffer && (block->info & CB_TRACKED)) {
        core->collector->forget(core, block);
    }
}

/* The last step of a death: the collector lets go, and the block is freed or left as a husk. */
CB_INLINE void cb_bury(cb_core *core, cb_block *block, size_t size) {
    if (block->info & CB_TRACKED) {
        core->collector->forget(core, block);
    }
    cb_trace(core, CB_EVENT_FREED, block, 0);
    core->memory.bytes -= size;
    if (!(block->info & CB_PINNED)) {
        cb_recycle(core, block, size);
    }
}

CB_INLINE void cb_free_husks(cb_core *core, cb_span members,
                             size_t (*size_of)(const cb_core *core, const cb_block *block)) {
    cb_block **end = members.list->items + members.to;
    for (cb_block **entry = members.list->items + members.from; entry < end; entry++) {
        if (cb_is_member(*entry)) {
            cb_recycle(core, *entry, size_of(core, *entry));
            *entry = NULL;
        }
    }
}

CB_INLINE void cb_suspect(cb_core *core, cb_block *block) {
    if (!(block->info & CB_QUIET)) {
        core->collector->suspect(core, block);
    }
}

/* A block moved, or lost a holder, in a way that PHP's own collectors never hear of. */
CB_INLINE void cb_disturb(cb_core *core, cb_block *block) {
    if (core->hears_everything) {
        cb_suspect(core, block);
    }
}

/* The end of an operation that allocates: the only point at which a paced collector works. */
CB_INLINE void cb_pace(cb_core *core) {
    if (CB_UNLIKELY(core->memory.bytes > core->pace_mark)) {
        core->collector->pace(core);
    }
}

/* Operations and steps that both models share. */

uint64_t cb_collect(cb_heap *heap);
void cb_enable_gc(cb_heap *heap, bool enabled);
void cb_get_status(const cb_heap *heap, cb_status *status);
void cb_each_buffered(cb_heap *heap, cb_node_visitor *visit, void *context);
void cb_describe_header(cb_core *core, const cb_block *block, cb_node_info *info);
cb_resource *cb_new_resource(cb_core *core, size_t size);

/* Starts a request. `build` makes the literals and defaults, outside every figure. */
void cb_begin_request(cb_core *core, void (*build)(cb_core *core));
/* Repeats `pass` until it unsets no global, or destructors have refilled as many as it has. */
void cb_repeat_over_globals(cb_core *core, bool (*pass)(cb_core *core));
/* Calls the destructor of every mortal object, in order of handle. */
void cb_destruct_remaining(cb_core *core);
void cb_discard_request(cb_core *core);

#endif
