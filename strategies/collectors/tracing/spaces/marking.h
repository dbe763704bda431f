/*
 * Marking with an explicit stack and a prefetch queue, for any space of small blocks. The file that
 * includes this one first defines how that space keeps its marks:
 *
 *     bool is_small_marked(void *space, void *start);
 *     void mark_small(void *space, void *start, size_t size, bool is_block);
 *
 * An edge's target is stacked unseen. It then waits in a short queue while the processor fetches
 * it, and only at the far end is it tested and marked.
 */
#include "collectors/tracing/host.h"
#include "collectors/tracing/spaces/marker.h"

#define QUEUE_LENGTH 8
#define SLOTS_AT_ONCE 128

CB_INLINE bool is_marked(const cb_marker *marker, cb_block *block) {
    return (block->info & CB_LARGE) ? cb_large_is_marked(&marker->heap->large, block)
                                    : is_small_marked(marker->space, block);
}

CB_INLINE void mark_storage(cb_marker *marker, const cb_block *block) {
    cb_storage storage = host_storage_of(marker->heap, block);
    if (storage.size > marker->heap->large_block) {
        cb_large_mark(&marker->heap->large, storage.start);
    } else if (storage.start && !is_small_marked(marker->space, storage.start)) {
        mark_small(marker->space, storage.start, storage.size, false);
        marker->small_bytes += storage.size;
    }
}

/* Marks a white block and its storage. True if it has edges, which the caller must see to. */
CB_INLINE bool mark(cb_marker *marker, cb_block *block) {
    if (is_marked(marker, block)) {
        return false;
    }
    if (CB_UNLIKELY(block->info & CB_LARGE)) {
        cb_large_mark(&marker->heap->large, block);
    } else {
        size_t size = host_size_of(marker->heap, block);
        mark_small(marker->space, block, size, true);
        marker->small_bytes += size;
    }
    marker->containers += host_is_container(block);
    mark_storage(marker, block);
    host_tell_of(marker->heap, CB_EVENT_REACHED, block);
    return host_has_edges(block);
}

/* A cb_pointer_visitor that turns white to grey. */
static cb_block *shade(void *context, cb_block *block) {
    cb_marker *marker = context;
    if (mark(marker, block)) {
        cb_list_push(marker->heap->gc, &marker->grey, block);
    }
    return block;
}

static cb_block *if_marked(void *context, cb_block *block) {
    return is_marked(context, block) ? block : NULL;
}

/* The targets that are yet to be tested. It is a local value, so it lives in registers. */
typedef struct target_stack {
    cb_block **bottom;
    cb_block **top;
    cb_block **full; /* past this, there is no room for SLOTS_AT_ONCE more slots */
} target_stack;

static CB_APART target_stack make_room(cb_traced *heap, size_t depth) {
    size_t margin = CB_MOST_EDGES_PER_SLOT * SLOTS_AT_ONCE + 1;
    while (heap->gc->stack.capacity < depth + 2 * margin) {
        cb_list_grow(heap->gc, &heap->gc->stack);
    }
    cb_block **bottom = heap->gc->stack.items;
    return (target_stack){bottom, bottom + depth, bottom + heap->gc->stack.capacity - margin};
}

CB_INLINE cb_block *push_target(void *context, cb_block *target) {
    target_stack *stack = context;
    *stack->top++ = target;
    return target;
}

CB_INLINE void push_targets(cb_traced *heap, target_stack *stack, cb_block *block, size_t from,
                            size_t to) {
    if (CB_UNLIKELY(stack->top > stack->full)) {
        *stack = make_room(heap, (size_t)(stack->top - stack->bottom));
    }
    host_visit_edges(block, from, to, push_target, stack);
}

/* Visits some slots of a grey block, and returns the work done. */
CB_INLINE size_t scan_grey(cb_marker *marker, target_stack *stack, size_t most) {
    if (!marker->current) {
        marker->current = marker->grey.items[--marker->grey.count];
        marker->slots_left = host_slot_count(marker->current);
    }
    size_t slots = marker->slots_left < most ? marker->slots_left : most;
    marker->slots_left -= slots;
    push_targets(marker->heap, stack, marker->current, marker->slots_left,
                 marker->slots_left + slots);
    if (marker->slots_left == 0) {
        marker->current = NULL;
    }
    return slots ? slots : 1;
}

CB_INLINE bool has_grey(const cb_marker *marker) { return marker->current || marker->grey.count; }

/* Marks on from the grey blocks, through about `budget` slots. Returns what is left of that. */
static int64_t trace(cb_marker *marker, int64_t budget) {
    size_t most = budget < SLOTS_AT_ONCE ? (size_t)budget : SLOTS_AT_ONCE;
    target_stack stack = make_room(marker->heap, 0);
    cb_block *queue[QUEUE_LENGTH];
    size_t in = 0;
    size_t out = 0;
    while (budget > 0) {
        for (; stack.top != stack.bottom && in - out < QUEUE_LENGTH; in++) {
            __builtin_prefetch(queue[in % QUEUE_LENGTH] = *--stack.top);
        }
        if (in == out) {
            if (!has_grey(marker)) {
                break;
            }
            budget -= (int64_t)scan_grey(marker, &stack, most);
            continue;
        }
        cb_block *block = queue[out++ % QUEUE_LENGTH];
        if (!mark(marker, block)) {
            continue;
        }
        size_t slots = host_slot_count(block);
        if (CB_LIKELY(slots <= most)) {
            push_targets(marker->heap, &stack, block, 0, slots);
            budget -= (int64_t)slots + 1;
        } else {
            cb_list_push(marker->heap->gc, &marker->grey, block);
        }
    }
    while (out != in) {
        shade(marker, queue[out++ % QUEUE_LENGTH]);
    }
    while (stack.top != stack.bottom) {
        shade(marker, *--stack.top);
    }
    return budget;
}

/* Once all that the roots reach is black: does the same for objects that await their destructors.
 */
static void mark_finalizable(cb_marker *marker) {
    cb_weak_resurrect(marker->heap, CB_WHOLE_HEAP, if_marked, shade, marker);
    trace(marker, CB_UNLIMITED);
}
