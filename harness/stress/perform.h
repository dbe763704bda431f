/*
 * What each statement does to the heap: the calls through the vtable that a PHP compiler would
 * make of it. The functions mirror those of meaning.h, and follow them once they have committed.
 */
#ifndef CYCLEBENCH_HARNESS_STRESS_PERFORM_H
#define CYCLEBENCH_HARNESS_STRESS_PERFORM_H

#include "harness/stress/ledger.h"
#include "harness/stress/meaning.h"

enum { STRESS_TEMPS = STRESS_MAX_OPERANDS + 3 + 2 * STRESS_MAX_STEPS + STRESS_MAX_LOOPS };

typedef struct stress_performer {
    cb_heap *heap;
    ledger *book;
    stress_totals *totals;
    uint32_t depth;       /* the heap's frames, which lag behind the shadow's */
    uint32_t destructors; /* that are running */
    uint64_t runs;        /* the collector's, begun or ended */
} stress_performer;

/* Counts one operation and names it: STRESS_OPERATION(performer, collect)(heap). */
#define STRESS_OPERATION(performer, name)                                                          \
    (stress_count_operation((performer), STRESS_OPERATION_INDEX(name))->name)

static inline const cb_operations *stress_count_operation(stress_performer *performer,
                                                          size_t index) {
    performer->totals->operations++;
    performer->totals->calls[index]++;
    return performer->heap->ops;
}

/* One statement on its way through the heap. */
typedef struct stress_action {
    stress_performer *performer;
    const stress_statement *statement;
    shadow_outcome outcome;
    uint64_t runs_before;
    uint32_t loop_level;
} stress_action;

void stress_perform(stress_action *action);
void stress_perform_enter(stress_action *action);
void stress_perform_leave(stress_action *action);
void stress_perform_begin_loop(stress_action *action);
bool stress_perform_next(stress_action *action);
void stress_perform_end_loop(stress_action *action);

#endif
