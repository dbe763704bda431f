/*
 * The state that a host with no counts shares with its tracing collector, and the host's ways in:
 * allocation, the write barrier and safe points.
 *
 * Invariants:
 * - Collectors work only at safe points, where every pointer to a block is a root or an edge.
 *   Allocation and the barrier neither move nor free a block that anything points to.
 * - `bytes` is every block and piece of storage that no collection has yet found dead, and as much
 *   again for those that the next one may have to copy. It never passes `limit`.
 * - The barrier hears of every edge that is stored outside the unwatched range, apart from those
 *   that fill in a new block.
 */
#ifndef CYCLEBENCH_COLLECTORS_TRACING_HEAP_H
#define CYCLEBENCH_COLLECTORS_TRACING_HEAP_H

#include "collectors/collector.h"
#include "collectors/tracing/spaces/large.h"
#include "collectors/tracing/spaces/pages.h"
#include "collectors/tracing/weak.h"

/* In the order of CB_TRACING(). */
enum { CB_HEAP_FACTOR, CB_LEAST_GROWTH, CB_LARGE_BLOCK, CB_NURSERY };

/* The place of one edge, in a form that only the host reads. */
typedef struct cb_field cb_field;

typedef struct cb_tracing_collector {
    cb_collector common;                    /* see CB_TRACING() */
    size_t state_size;                      /* zeroed at first, at cb_traced.state */
    void (*begin_request)(cb_traced *heap); /* drop every pointer into the heap */
    /* Allocates and charges a small block for which the host's region has no room. */
    void *(*refill)(cb_traced *heap, size_t size);
    void (*collect)(cb_traced *heap); /* the whole heap, as it is now */

    /* The rest may be NULL. */
    void (*step)(cb_traced *heap); /* `bytes` has passed `trigger`; the default is `collect` */
    void (*stored)(cb_traced *heap, cb_field *field, cb_block *target);
    /* The block has new storage, or its slots have moved. */
    void (*reshaped)(cb_traced *heap, cb_block *block);
    /* The block was allocated outside the host's region, and is not filled in yet. */
    void (*born)(cb_traced *heap, cb_block *block);
    uint64_t (*reserve)(const cb_traced *heap); /* the part of `bytes` kept for copying into */
} cb_tracing_collector;

struct cb_traced {
    /* Set by the collector. Small blocks come from regions[size / CB_WORD & region_mask]. */
    cb_region *regions;
    size_t region_mask;
    size_t charge_factor; /* 2 if the regions' blocks will be copied, or else 1 */
    uintptr_t unwatched_start;
    size_t unwatched_size;
    uint64_t trigger;

    uint64_t bytes;
    uint64_t limit;
    uint64_t poll;       /* a safe point has nothing to do until `bytes` passes this */
    uint64_t containers; /* that no collection has yet found dead */
    size_t large_block;  /* larger ones are in `large` */

    uint64_t finalizing;      /* bytes that the last whole marking kept only for destructors */
    size_t largest;           /* see cb_traced_expect() */
    uint64_t ceiling;         /* the limit, less what is set aside for destructors */
    uint64_t peak;            /* as of the last pause; the host may clear this and the next */
    uint64_t peak_real_bytes; /* of the pages and large blocks */
    bool has_destructors;     /* the host sets it, if the program has any */
    const char *cause;
    cb_gc *gc;
    const cb_tracing_collector *collector;
    void *state;
    cb_pages pages;
    cb_large large;
    cb_weak weak;
};

/* For the host. */

void cb_traced_open(cb_traced *heap, cb_gc *gc); /* zeroed; cb_gc_reset() gives every block back */
void cb_traced_begin_request(cb_traced *heap);   /* with no limit yet */
/* Collects outside any pause, so that `bytes` is just what the request's constants hold. */
void cb_traced_drop_build_garbage(cb_traced *heap);
void cb_traced_set_limit(cb_traced *heap, uint64_t limit);
void cb_traced_update_poll(cb_traced *heap); /* after the collector is turned on or off */
/* Near the limit, `poll` leaves room for a few times the largest block or storage so far. This
 * announces a larger one that an operation may allocate with no smaller one before it. */
void cb_traced_expect(cb_traced *heap, size_t size);

/* A safe point, before an operation that allocates what costs at most `need` bytes. */
void cb_traced_safe_point(cb_traced *heap, uint64_t need);
uint64_t cb_traced_collect(cb_traced *heap); /* gc_collect_cycles() */

void *cb_traced_new_storage_slow(cb_traced *heap, size_t size);
void *cb_traced_new_block_slow(cb_traced *heap, size_t size, cb_block header);
/* For a large block with no edges, to which only the caller points. */
void *cb_traced_grow_large(cb_traced *heap, cb_block *block, size_t old_size, size_t size);

CB_INLINE cb_region *cb_traced_region(const cb_traced *heap, size_t size) {
    return &heap->regions[size / CB_WORD & heap->region_mask];
}

CB_INLINE bool cb_traced_has_room(const cb_traced *heap, size_t size) {
    return size <= heap->large_block && cb_region_fits(cb_traced_region(heap, size), size) &&
           heap->bytes + size * heap->charge_factor <= heap->limit;
}

CB_INLINE void *cb_traced_take(cb_traced *heap, size_t size) {
    heap->bytes += size * heap->charge_factor;
    return cb_region_take(cb_traced_region(heap, size), size);
}

/* What a new block or piece of storage adds to `bytes`. */
CB_INLINE uint64_t cb_traced_cost(const cb_traced *heap, size_t size) {
    return size > heap->large_block ? size : size * heap->charge_factor;
}

CB_INLINE uint64_t cb_traced_peak(const cb_traced *heap) {
    return heap->bytes > heap->peak ? heap->bytes : heap->peak;
}

CB_INLINE uint64_t cb_traced_reserve(const cb_traced *heap) {
    return heap->collector->reserve && heap->bytes ? heap->collector->reserve(heap) : 0;
}

CB_INLINE bool cb_traced_watches(const cb_traced *heap, const void *address) {
    return (uintptr_t)address - heap->unwatched_start >= heap->unwatched_size;
}

/* For collectors. */

/* Raises if that passes the limit. */
void cb_traced_charge(cb_traced *heap, size_t size, size_t factor);
void cb_traced_note_real_bytes(cb_traced *heap); /* after a space has grown */
/* How far the limit lets the heap grow. */
uint64_t cb_traced_room(const cb_traced *heap);
/* How far `heap-factor` and the limit let the heap grow, just after a whole marking. Were the
 * `finalizing` bytes taken as live, garbage with destructors would make each growth larger. */
uint64_t cb_traced_growth(const cb_traced *heap);

/* `cause` is for the listener. NULL stands for whatever led to the call of `collect` or `step`. */
void cb_traced_begin_run(cb_traced *heap, const char *cause);
/* Says what the run has left in the heap. */
void cb_traced_end_run(cb_traced *heap, uint64_t bytes, uint64_t containers);

void cb_traced_reset(cb_gc *gc);
void cb_traced_each_buffered(cb_gc *gc, cb_node_visitor *visit, void *context);

/* A collector's `common` part. The argument is one more option, or {0}. */
// clang-format off
#define CB_TRACING(...)                                                                            \
    {.each_root = cb_traced_each_buffered, .reset = cb_traced_reset, .options = {                  \
        {"heap-factor", "the heap grows to this many times its live bytes", 2, 1.01, 1000, false}, \
        {"least-growth", "but by this many bytes at least", 1 << 20, 0, 1e12, true},               \
        {"large-block", "blocks of more bytes are allocated singly, and never move",               \
         CB_LARGEST_SMALL, 64, CB_LARGEST_SMALL, true},                                            \
        __VA_ARGS__}}
// clang-format on

#endif
