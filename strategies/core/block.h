/*
 * The eight-byte header of every counted block, and the 16-byte slot that may point to one.
 *
 * `count` is the number of holders. `info` packs the kind, five flags, five bits of collector
 * state and a 19-bit field in which a collector keeps the block's position in its buffer.
 */
#ifndef CYCLEBENCH_CORE_BLOCK_H
#define CYCLEBENCH_CORE_BLOCK_H

#include "cyclebench/inspect.h"

#define CB_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define CB_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define CB_APART __attribute__((noinline)) /* a slow path, kept out of its fast caller */
#define CB_COLD __attribute__((cold))
#define CB_INLINE static inline __attribute__((always_inline))

typedef struct cb_block {
    uint32_t count;
    uint32_t info;
} cb_block;

typedef enum cb_block_kind {
    CB_BLOCK_CONSTANT, /* an interned string or the immutable []: never counted, never freed */
    CB_BLOCK_STRING,
    CB_BLOCK_RESOURCE,
    CB_BLOCK_REFERENCE,
    CB_BLOCK_ARRAY,
    CB_BLOCK_OBJECT,
    CB_BLOCK_TABLE, /* PHP 7: an object's dynamic properties, shown as part of the object */
    CB_BLOCK_CELL
} cb_block_kind;

#define CB_KIND_MASK 0x07U
#define CB_MORTAL 0x08U  /* an object whose destructor has yet to run */
#define CB_HUSK 0x10U    /* dying or dead: it has no edges that anyone may follow */
#define CB_QUIET 0x20U   /* the collector need not hear of a decrement */
#define CB_TRACKED 0x40U /* the collector must hear of its death */
#define CB_PINNED 0x80U  /* a collector's list points here, so death leaves a husk */
#define CB_STATE_SHIFT 8
#define CB_COLOUR_MASK (3U << CB_STATE_SHIFT)
#define CB_FIELD_SHIFT 13
#define CB_FIELD_SPAN (1U << (32 - CB_FIELD_SHIFT))

/* What stays of `info` when a collector lets go of a block. */
#define CB_IDENTITY_MASK (CB_KIND_MASK | CB_MORTAL | CB_HUSK)

/* Holders stop here, which leaves room for the holds that a run or a destructor adds. */
#define CB_COUNT_LIMIT (UINT32_MAX - 0xFFFFU)

CB_INLINE cb_block_kind cb_kind_of(const cb_block *block) {
    return (cb_block_kind)(block->info & CB_KIND_MASK);
}

CB_INLINE cb_colour cb_colour_of(const cb_block *block) {
    return (cb_colour)((block->info & CB_COLOUR_MASK) >> CB_STATE_SHIFT);
}

CB_INLINE uint32_t cb_colour_bits(cb_colour colour) { return (uint32_t)colour << CB_STATE_SHIFT; }

CB_INLINE bool cb_has_colour(const cb_block *block, cb_colour colour) {
    return (block->info & CB_COLOUR_MASK) == cb_colour_bits(colour);
}

CB_INLINE void cb_paint(cb_block *block, cb_colour colour) {
    block->info = (block->info & ~CB_COLOUR_MASK) | cb_colour_bits(colour);
}

CB_INLINE uint32_t cb_field_of(const cb_block *block) { return block->info >> CB_FIELD_SHIFT; }

/* The field keeps a position modulo CB_FIELD_SPAN; see cb_find_position(). */
CB_INLINE uint32_t cb_field_bits(size_t position) { return (uint32_t)position << CB_FIELD_SHIFT; }

CB_INLINE cb_node cb_node_of(const void *block) { return (cb_node){(uintptr_t)block}; }

CB_INLINE cb_block *cb_block_of(cb_node node) {
    return (cb_block *)node.id; // NOLINT(performance-no-int-to-ptr): ids are addresses
}

/* A variable, temporary or literal; in PHP 7 also an element or property. All zeroes is empty. */
typedef struct cb_slot {
    union {
        int64_t integer;
        double real;
        cb_block *block;
        struct p5_cell *cell;
        struct p7_string *string;
        struct p7_array *array;
        struct p7_object *object;
        struct p7_reference *reference;
        struct cb_resource *resource;
    };
    uint32_t type;
    uint32_t extra; /* belongs to the place, not to the value */
} cb_slot;

/* An open memory stream. Nothing can be done with it but hold it. */
typedef struct cb_resource {
    cb_block head;
    int64_t number;
} cb_resource;

#endif
