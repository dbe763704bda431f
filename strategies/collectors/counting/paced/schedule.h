/*
 * When paced works. Every decision follows from counts and bytes, never from a clock, so a run
 * repeats exactly. Each trigger waits for an amount of the program's work that is in proportion to
 * the work that it starts, so the collector's is bounded by a multiple of the program's.
 *
 * schedule.c paces the slices, emergency.c the full collections, and hooks.c hears the host.
 */
#ifndef CYCLEBENCH_PACED_SCHEDULE_H
#define CYCLEBENCH_PACED_SCHEDULE_H

#include "collectors/amounts.h"
#include "collectors/counting/paced/paced.h"

#define PACED_LEAST_ROOM 64 /* one part in so many of the heap */

enum { PACED_GROWTH }; /* the collector's options */

CB_INLINE paced_schedule *schedule_of(cb_gc *gc) { return &paced_of(gc)->schedule; }

CB_INLINE uint64_t exact_room(cb_gc *gc) {
    return cb_excess(host_limit(gc), schedule_of(gc)->base);
}

/* It is never taken as nil, or a heap at its limit would be searched at every step. */
CB_INLINE uint64_t room(cb_gc *gc) {
    return cb_max(exact_room(gc), schedule_of(gc)->base / PACED_LEAST_ROOM);
}

CB_INLINE bool is_limit_near(cb_gc *gc) { return room(gc) <= schedule_of(gc)->base / 8; }

/* schedule.c */

size_t paced_batch_size(cb_gc *gc);
void paced_begin_batch(cb_gc *gc);
bool paced_is_building(cb_gc *gc);
uint64_t paced_many_losses(cb_gc *gc);
bool paced_samples_agree(cb_gc *gc);
/* Also follows a full collection. `freed` is in bytes, and `work` in slots. */
void paced_after_search(cb_gc *gc, uint64_t freed, uint64_t work);
/* Those that are due. Returns how many arrays and objects they freed. */
uint64_t paced_take_slices(cb_gc *gc);
/* The size of the heap past which a slice is due. */
uint64_t paced_slice_mark(cb_gc *gc);

/* emergency.c */

uint64_t paced_emergency_mark(cb_gc *gc);
bool paced_is_emergency(cb_gc *gc);
bool paced_is_almost_full(cb_gc *gc);
/* Counts the heap's growth since the last pause. Each pause begins with it. */
void paced_pay_debt(cb_gc *gc);
uint64_t paced_collect_everything(cb_gc *gc, cb_cause cause);

#endif
