/*
 * The two halves of a strategy, and what each asks of the other.
 *
 * A value model owns the layout of values, their counts and the operations. A collector owns the
 * upper bits of each block's header. The model calls the collector only when a flag in a header,
 * or `pace_mark`, asks it to; the collector calls the model once per phase or per dead block.
 */
#ifndef CYCLEBENCH_CORE_PARTS_H
#define CYCLEBENCH_CORE_PARTS_H

#include "core/list.h"
#include "cyclebench/heap.h"

/* Blocks `from` up to `to` of a list, which may move while destructors run. */
typedef struct cb_span {
    cb_list *list;
    size_t from;
    size_t to;
} cb_span;

/* An entry of a span may be a hole, which is NULL or odd. A member is garbage of the current run.
 */
CB_INLINE bool cb_is_entry(const cb_block *entry) { return entry && !((uintptr_t)entry & 1); }

CB_INLINE bool cb_is_member(const cb_block *entry) {
    return cb_is_entry(entry) && (entry->info & CB_PINNED);
}

/* Trial deletion over one model's layout; trial_phases.h documents and implements each. */
typedef struct cb_tracer {
    void (*mark)(cb_core *core, cb_span roots);
    void (*scan)(cb_core *core, cb_span roots);
    uint64_t (*gather)(cb_core *core, cb_span *members, bool *mortals);
    bool (*is_closed)(cb_core *core, cb_span members);
    bool (*restore)(cb_core *core, cb_span members);
    uint64_t (*set_aside)(cb_core *core, cb_block *object);
} cb_tracer;

typedef struct cb_model {
    size_t heap_size; /* of its own struct, which begins with a cb_core */
    const cb_operations *operations;
    const cb_tracer *tracer;
    void (*prepare)(cb_core *core); /* once, before the first request */
    /* Runs a mortal object's destructor. The caller holds the object. */
    void (*destruct)(cb_core *core, cb_block *object);
    /* Releases what the block holds, and frees it or leaves a husk. Its count must be 0, unless
     * it is pinned and every holder is about to go the same way. */
    void (*destroy)(cb_core *core, cb_block *block);
    void (*free_husks)(cb_core *core, cb_span members); /* and makes their entries NULL */
    /* The arrays and objects that temporaries hold. NULL in a model that roots them anyway. */
    void (*each_temporary)(cb_core *core, void (*visit)(cb_core *core, cb_block *block));
} cb_model;

typedef struct cb_collector {
    size_t state_size; /* zeroed, at core->collector_state */
    /* It hears every decrement, not only those on which PHP buffers a root, and every move of a
     * value within the heap. It hears of a death before the children are released. */
    bool hears_everything;
    void (*begin_request)(cb_core *core); /* it holds no block yet, or any more */
    /* A count fell and the block survives. It may run a collection, unless `hears_everything`. */
    void (*suspect)(cb_core *core, cb_block *block);
    void (*forget)(cb_core *core, cb_block *block); /* a tracked block is dying */
    uint64_t (*collect)(cb_core *core);
    void (*status)(const cb_core *core, cb_status *status); /* threshold and roots */
    void (*each_buffered)(cb_core *core, cb_node_visitor *visit, void *context);

    /* The rest may be NULL. */
    bool (*is_full)(const cb_core *core); /* `suspect` would collect; PHP 5 needs to know */
    void (*pace)(cb_core *core);          /* an operation ended with bytes above `pace_mark` */
    void (*reclaim)(cb_core *core);       /* mid-operation, at the limit: run no destructor */
    /* Elements of an array or property table moved towards its start, by `distance` at most. */
    void (*shifted)(cb_core *core, const cb_block *array, size_t distance);
    void (*describe)(cb_core *core, const cb_block *block, cb_node_info *info); /* the colour */
} cb_collector;

/* What cb_strategy.rules points to. */
typedef struct cb_parts {
    const void *model_rules;
    const cb_collector *collector;
    const void *collector_rules;
} cb_parts;

#endif
