/*
 * What the phases of the old trial share. Each is one pass over the trial's list, cut into slices.
 * A block with many elements is walked across slices by the cursor, so the program may run between
 * any two edges.
 */
#ifndef CYCLEBENCH_PACED_OLD_H
#define CYCLEBENCH_PACED_OLD_H

#include "collectors/paced/edges.h"

/* It is not quiet, so that the trial hears when it loses a holder. */
#define PC_ON_OLD_TRIAL (CB_PINNED | CB_TRACKED | PC_OLD)

/*
 * Puts a plain block or a candidate on trial, as the next to be walked; the caller is to list it. A
 * candidate will be one again if it survives.
 */
CB_INLINE void pc_summon(cb_core *core, pc_state *self, cb_block *block) {
    uint32_t info = block->info;
    if (info & CB_TRACKED) {
        pc_withdraw(self, block);
    }
    pc_restate(block, PC_ON_OLD_TRIAL | ((info & CB_TRACKED) ? PC_AGAIN : 0));
    pc_bag_push(core, &self->old.spreading, block);
}

#define PC_LOOK_AHEAD 64

typedef struct pc_slice {
    cb_core *core;
    pc_state *self;
    pc_old_trial *old;
    pc_bag *list;
    size_t next; /* the trial's, kept here while the slice lasts */
    size_t work;
    size_t budget;
    bool has_tallied;
    bool may_destruct;
} pc_slice;

CB_INLINE bool pc_has_budget(const pc_slice *now) { return now->work < now->budget; }

CB_INLINE cb_block *pc_next_listed(pc_slice *now) {
    size_t position = now->next++;
    if (position + PC_LOOK_AHEAD < now->list->count) {
        __builtin_prefetch(*pc_bag_at(now->list, position + PC_LOOK_AHEAD), 1);
    }
    now->work++;
    return *pc_bag_at(now->list, position);
}

CB_INLINE bool pc_has_listed(const pc_slice *now) { return now->next < now->list->count; }

/* Runs a phase on a copy of the slice, which the compiler can then keep in registers. */
CB_INLINE bool pc_run_phase(pc_slice *shared, bool (*phase)(pc_slice *now)) {
    pc_slice own = *shared;
    bool is_complete = phase(&own);
    shared->next = own.next;
    shared->work = own.work;
    return is_complete;
}

/* Each phase works until the budget is spent, and returns whether it is complete. */

/* acquittal.c */
void pc_anchor(cb_core *core);
bool pc_acquit(pc_slice *slice);

/* verdict.c */
bool pc_admit(pc_slice *slice);
bool pc_scan(pc_slice *slice);
bool pc_check(pc_slice *slice);
bool pc_spread(pc_slice *slice);

/* sentence.c */
bool pc_spare(pc_slice *slice);
bool pc_destruct(pc_slice *slice);
bool pc_sweep(pc_slice *slice);

#endif
