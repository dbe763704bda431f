/*
 * What a tracing collector may ask of its host. The host's header, which the build names in
 * CB_HOST_HEADER, defines the inline functions, so a walk makes no call for an edge.
 *
 * A block starts with a cb_block, and has at least CB_SMALLEST_BLOCK bytes. It may own one piece
 * of storage, which has no header and to which nothing else points. Its edges are in slots, which
 * are numbered from 0 and may be in that storage. A slot's contents only ever move to a lower one.
 */
#ifndef CYCLEBENCH_COLLECTORS_TRACING_HOST_H
#define CYCLEBENCH_COLLECTORS_TRACING_HOST_H

#include "collectors/tracing/heap.h"

#define CB_SMALLEST_BLOCK 32
#define CB_SLOT_SIZE 16 /* at least */
#define CB_MOST_EDGES_PER_SLOT 2

typedef struct cb_storage {
    void *start; /* NULL if there is none */
    size_t size;
} cb_storage;

CB_INLINE cb_traced *host_traced_of(cb_gc *gc);

/* Without its storage. */
CB_INLINE size_t host_size_of(const cb_traced *heap, const cb_block *block);
CB_INLINE cb_storage host_storage_of(const cb_traced *heap, const cb_block *block);
CB_INLINE void host_set_storage(cb_block *block, void *start);

/* Whether gc_collect_cycles() counts it. */
CB_INLINE bool host_is_container(const cb_block *block);
CB_INLINE bool host_has_edges(const cb_block *block);
CB_INLINE size_t host_slot_count(const cb_block *block);

/* These store what `visit` returns back into each edge. `to` may be past the last slot. */
CB_INLINE void host_visit_edges(cb_block *block, size_t from, size_t to, cb_pointer_visitor *visit,
                                void *context);
CB_INLINE void host_visit_field(cb_field *field, cb_pointer_visitor *visit, void *context);
CB_INLINE void host_visit_roots(cb_traced *heap, cb_pointer_visitor *visit, void *context);
/* The host's pointers that keep nothing alive. `visit` returns NULL for a dead block. */
CB_INLINE void host_visit_weak_roots(cb_traced *heap, cb_pointer_visitor *visit, void *context);

/* Runs the object's destructor, which may use every operation. */
CB_INLINE void host_destruct(cb_traced *heap, cb_block *object);
/* Tells the listener, if there is one and it knows the block as a node. */
CB_INLINE void host_tell_of(cb_traced *heap, cb_event_kind kind, const cb_block *block);

/* Memory for the spaces. `space` may be NULL, and a failure does not return. */
CB_INLINE void *host_resize_space(cb_traced *heap, void *space, size_t size);
CB_INLINE void host_free_space(cb_traced *heap, void *space);

CB_INLINE uint64_t host_limit(const cb_traced *heap); /* as the user gave it; UINT64_MAX is none */
CB_INLINE _Noreturn void host_exhausted(cb_traced *heap, const char *detail);

#include CB_HOST_HEADER

#endif
