/*
 * paced: generational, incremental trial deletion over the PHP 7 layout. It never changes a count
 * to find garbage. A trial lists some blocks and tallies, in each header, the edges that come from
 * listed blocks. Whatever has more holders than that is live, with all that it reaches; the rest
 * is dead. A trial may stop at any block and still be right, which is what makes it cheap.
 *
 * An array, object or reference is young or old, and is in one of three states:
 * - plain;
 * - a candidate: it has lost a holder. It is tracked and quiet, and in one of the bags;
 * - on trial: it is pinned, and listed by the young trial or the old one.
 *
 * Invariants:
 * 1. Nothing is lost: each dead cycle that no other garbage holds has a block that is a candidate,
 *    or is on trial and will be found dead or made a candidate again. So has a dead block with
 *    count 0.
 * 2. Nothing live is freed: a block on trial that loses a holder is live for this trial. Counts
 *    of the others only rise, so each edge that was tallied for them still exists.
 * 3. Counts are exact between slices. A dead block gives up its edges when it is swept, and is
 *    freed once its dead holders have too.
 * 4. A young trial begins and ends within one pause, and never enters an old block.
 */
#ifndef CYCLEBENCH_PACED_STATE_H
#define CYCLEBENCH_PACED_STATE_H

#include "collectors/paced/bag.h"
#include "hosts/php7/arrays.h"

#define PC_SIDE (1U << 8) /* a candidate: which of its generation's two bags it is in */
#define PC_OLD (1U << 9)
/* On trial: */
#define PC_CHECKED PC_SIDE /* the check has passed it; in a husk, the collector knows it died */
#define PC_LIVE (1U << 10)
#define PC_AGAIN (1U << 11)   /* a candidate again, if it survives */
#define PC_TALLIED (1U << 12) /* it has tallied edges, along which life has yet to spread */
#define PC_ONE_EDGE (1U << CB_FIELD_SHIFT)

typedef enum pc_phase {
    PC_IDLE,
    PC_ADMIT,    /* the candidates go on trial */
    PC_ACQUIT,   /* those near the variables are shown live */
    PC_SCAN,     /* all that they reach joins them, and edges are tallied */
    PC_CHECK,    /* life spreads from the blocks that have other holders */
    PC_SPARE,    /* dead objects with destructors are listed */
    PC_DESTRUCT, /* what they reach is spared, and then their destructors run */
    PC_SWEEP
} pc_phase;

/* A block whose elements are too many for one slice, and the next of them. */
typedef struct pc_cursor {
    cb_block *block;
    size_t position;
} pc_cursor;

typedef struct pc_old_trial {
    pc_phase phase;
    size_t next;     /* in its list */
    size_t admitted; /* the part of the list that the scan starts from */
    size_t suspects; /* where the list goes on past the blocks that were live before the scan */
    pc_cursor cursor;
    size_t patience; /* of the acquittal, with the cursor's array and with young blocks */
    size_t young_patience;
    pc_bag spreading; /* blocks whose edges have yet to be followed, in any phase */
    pc_bag doomed;    /* dead objects whose destructors have yet to run */
    cb_list carries;  /* a block for each time that its tally overflowed the header */
    uint32_t kinds;   /* the headers of the listed blocks, or-ed */
    uint64_t candidates;
    uint64_t listed;
    uint64_t work;
    uint64_t swept; /* blocks */
    uint64_t found; /* arrays and objects */
    uint64_t destructed;
    uint64_t died_bytes; /* of listed blocks whose counts reached 0 */
    bool is_narrated;    /* it runs in one pause, so the listener can follow its phases */
} pc_old_trial;

/* When to work. Marks are values of the heap's `bytes`. */
typedef struct pc_schedule {
    size_t batch; /* young candidates */
    uint64_t young_mark;
    uint64_t floor;      /* the least seen since the last old trial */
    uint64_t allowance;  /* growth from there that starts the next */
    uint64_t last_start; /* of an old trial */
    uint64_t churn;      /* freed by young trials since the last old one */
    uint64_t slice_mark;
    uint64_t spacing;    /* growth between slices */
    uint64_t headroom;   /* growth within which an old trial should end */
    uint64_t hurry_mark; /* past it, slices come at every chance and double */
    uint64_t expected_work;
    size_t haste;
    uint64_t husk_mark; /* of `died_bytes`: past it, a death brings a slice */
    bool is_rerun;
} pc_schedule;

typedef struct pc_state {
    pc_bag fresh;        /* young candidates of this batch */
    pc_bag ripe;         /* and of the last */
    pc_bag late;         /* old candidates that wait for the next old trial */
    pc_bag list;         /* the old trial's */
    uint32_t fresh_bits; /* PC_SIDE and PC_OLD, as the members of these two bags have them */
    uint32_t late_bits;
    size_t tenuring;    /* the next so many young candidates are made old untried */
    size_t tenure_step; /* batches to treat so, after the next one that yields little */
    uint64_t batch_listed;
    uint64_t batch_dead;
    size_t slice;
    bool is_busy;
    cb_list group;   /* the young trial's list */
    cb_list mortals; /* and the objects whose destructors it is to run */
    pc_old_trial old;
    pc_schedule schedule;
    int64_t husk_bytes;
} pc_state;

CB_INLINE pc_state *pc_state_of(const cb_core *core) { return core->collector_state; }

CB_INLINE void pc_restate(cb_block *block, uint32_t state) {
    block->info = (block->info & CB_IDENTITY_MASK) | state;
}

CB_INLINE bool pc_has_room(const pc_bag *bag) { return pc_bag_is_near(bag, pc_bag_vacancy(bag)); }

CB_INLINE void pc_nominate(cb_core *core, pc_bag *bag, uint32_t bits, cb_block *block) {
    if (CB_UNLIKELY(!pc_has_room(bag))) {
        pc_bag_approach(core, bag);
    }
    pc_restate(block, CB_TRACKED | CB_QUIET | bits | cb_field_bits(pc_bag_insert(bag, block)));
}

CB_INLINE void pc_nominate_old(cb_core *core, pc_state *self, cb_block *block) {
    pc_nominate(core, &self->late, self->late_bits, block);
}

/* Takes a candidate out of its bag. Branches, unlike an index, let the processor run ahead. */
CB_INLINE void pc_withdraw(pc_state *self, const cb_block *block) {
    uint32_t bits = block->info & (PC_SIDE | PC_OLD);
    if (bits == self->fresh_bits) {
        pc_bag_remove(&self->fresh, block);
    } else if (bits == self->late_bits) {
        pc_bag_remove(&self->late, block);
    } else if (CB_LIKELY(!(bits & PC_OLD))) {
        pc_bag_remove(&self->ripe, block);
    } else {
        pc_bag_remove(&self->list, block);
    }
}

/* The members of `bag` move to the empty `other`, and later ones get the other side's bit. */
CB_INLINE void pc_turn_over(pc_bag *bag, uint32_t *bits, pc_bag *other) {
    pc_bag empty = *other;
    *other = *bag;
    *bag = empty;
    *bits ^= PC_SIDE;
}

/* candidates.c: what the value model reports. */
void pc_suspect(cb_core *core, cb_block *block);
void pc_forget(cb_core *core, cb_block *block);
void pc_shifted(cb_core *core, const cb_block *array, size_t distance);
uint64_t pc_candidate_count(pc_state *self);

/* young.c: tries a slice's worth of the ripe candidates. */
void pc_try_young(cb_core *core);
/* The ripe bag is empty: the fresh candidates become ripe. */
void pc_end_batch(cb_core *core);

/* old.c */
void pc_begin_old(cb_core *core);
/* Does about `budget` edges of work; true if that ended the trial. */
bool pc_advance_old(cb_core *core, size_t budget, bool may_destruct);
/* A block on the old trial is live, and life is to spread from it. */
void pc_enliven(cb_core *core, cb_block *block);

/* schedule.c */
void pc_reset_schedule(cb_core *core);
void pc_pace(cb_core *core);
uint64_t pc_collect(cb_core *core);
void pc_reclaim(cb_core *core);
/* A block on trial is dying. Does a slice if many have, since only the trial's end frees them. */
void pc_make_room_for_husk(cb_core *core);

#endif
