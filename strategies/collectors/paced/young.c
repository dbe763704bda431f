/*
 * The young trial. Candidates wait for one batch, and are then tried in groups that are small
 * enough for one pause and for the cache. The survivors become old. While batches yield little,
 * new candidates are made old without a trial.
 */
#include "collectors/paced/sweep.h"
#include "core/trail.h"

#define REACH 4           /* a group may grow to so many slices, to finish a structure */
#define POOR_YIELD 8      /* fewer than one block in so many was dead */
#define LONGEST_TENURE 64 /* batches */

typedef struct group {
    cb_core *core;
    pc_state *self;
    uint64_t strangers; /* holders that are not on trial */
    uint32_t kinds;     /* the headers, or-ed */
    bool is_open;       /* it stopped somewhere, so a survivor may be in a larger dead cycle */
} group;

CB_INLINE void enlist(group *trial, cb_block *block, uint32_t again) {
    trial->kinds |= block->info;
    trial->strangers += block->count;
    pc_restate(block, CB_PINNED | again);
    cb_list_push(trial->core, &trial->self->group, block);
}

CB_INLINE void tally(void *walk, cb_block *child) {
    group *trial = walk;
    uint32_t info = child->info;
    if (info & PC_OLD) {
        trial->is_open = true;
        return;
    }
    if (info & CB_TRACKED) {
        pc_withdraw(trial->self, child);
        enlist(trial, child, PC_AGAIN);
    } else if (!(info & CB_PINNED)) {
        enlist(trial, child, 0);
    }
    child->info += PC_ONE_EDGE;
    trial->strangers--;
}

/* Lists ripe candidates and the young blocks that they reach, and tallies the edges. */
CB_INLINE void scan(group *trial) {
    pc_state *self = trial->self;
    size_t limit = self->slice < CB_FIELD_SPAN / REACH ? REACH * self->slice : CB_FIELD_SPAN - 1;
    size_t work = 0;
    size_t next = 0;
    for (pc_bag *ripe = &self->ripe; ripe->members && work < limit / REACH;) {
        enlist(trial, pc_bag_take(ripe), PC_AGAIN);
        for (; next < self->group.count; next++) {
            cb_block *block = self->group.items[next];
            pc_edges edges = pc_edges_of(block);
            size_t cost = 1 + edges.slot_count + pc_element_count(edges);
            if (CB_UNLIKELY(work + cost > limit)) {
                block->info |= PC_LIVE;
                trial->kinds |= PC_LIVE;
                trial->is_open = true;
                work++;
            } else {
                pc_visit_all(edges, tally, trial);
                work += cost;
            }
        }
    }
}

CB_INLINE bool is_dead(const cb_block *block) { return (block->info & PC_VERDICT) == CB_PINNED; }

CB_INLINE void spread_to(void *trail, cb_block *child) {
    if (is_dead(child)) {
        child->info |= PC_LIVE;
        cb_trail_push(trail, child);
    }
}

CB_INLINE void spread_from(cb_trail *trail, cb_block *live) {
    spread_to(trail, live);
    for (cb_block *block; (block = cb_trail_pop(trail, 0));) {
        pc_visit_all(pc_edges_of(block), spread_to, trail);
    }
}

/* Takes the live blocks off the list. Candidates among them stay so only if `again` says. */
static void release_live(cb_core *core, uint32_t generation, uint32_t again) {
    pc_state *self = pc_state_of(core);
    size_t kept = 0;
    for (size_t i = 0; i < self->group.count; i++) {
        cb_block *block = self->group.items[i];
        if (is_dead(block)) {
            self->group.items[kept++] = block;
        } else if (block->info & again) {
            pc_nominate_old(core, self, block);
        } else {
            pc_restate(block, generation);
        }
    }
    self->group.count = kept;
}

static void promote_survivors(cb_core *core, bool is_open) {
    const cb_list *list = &pc_state_of(core)->group;
    cb_trail trail = cb_trail_open(core);
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->count != cb_field_of(list->items[i])) {
            spread_from(&trail, list->items[i]);
        }
    }
    release_live(core, PC_OLD, is_open ? PC_AGAIN : 0);
}

/* Holds the dead objects that have destructors, and lets what they reach be young once more. */
static void spare_mortals(cb_core *core) {
    pc_state *self = pc_state_of(core);
    cb_trail trail = cb_trail_open(core);
    for (size_t i = 0; i < self->group.count; i++) {
        cb_block *block = self->group.items[i];
        if (block->info & CB_MORTAL) {
            cb_list_push(core, &self->mortals, block);
            block->count++;
            spread_from(&trail, block);
        }
    }
    release_live(core, 0, 0);
}

static void destruct_mortals(cb_core *core) {
    cb_list *mortals = &pc_state_of(core)->mortals;
    for (size_t i = 0; i < mortals->count; i++) {
        cb_block *object = mortals->items[i];
        if (object->info & CB_MORTAL) {
            p7_destruct(core, object);
        }
        object->count--;
        cb_suspect(core, object);
    }
    mortals->count = 0;
}

static uint64_t sweep(cb_core *core) {
    const cb_list *list = &pc_state_of(core)->group;
    pc_sweeper sweeper = {core, CB_PINNED, 0, 0};
    for (size_t i = 0; i < list->count; i++) {
        pc_sweep_block(&sweeper, list->items[i], SIZE_MAX);
    }
    return sweeper.found;
}

void pc_try_young(cb_core *core) {
    pc_state *self = pc_state_of(core);
    cb_trace(core, CB_EVENT_RUN_BEGAN, NULL, self->ripe.members);
    group trial = {core, self, 0, 0, false};
    self->group.count = 0;
    scan(&trial);
    self->batch_listed += self->group.count;
    if (trial.strangers || (trial.kinds & PC_LIVE)) {
        promote_survivors(core, trial.is_open);
    }
    self->batch_dead += self->group.count;
    if (trial.kinds & CB_MORTAL) {
        spare_mortals(core);
    }
    uint64_t found = sweep(core);
    destruct_mortals(core);
    core->runs++;
    core->collected += found;
    cb_trace(core, CB_EVENT_RUN_ENDED, NULL, found);
}

void pc_end_batch(cb_core *core) {
    pc_state *self = pc_state_of(core);
    if (self->batch_dead * POOR_YIELD < self->batch_listed) {
        self->tenuring = self->tenure_step * self->schedule.batch;
        self->tenure_step =
            self->tenure_step < LONGEST_TENURE / 2 ? 2 * self->tenure_step + 1 : LONGEST_TENURE;
    } else if (self->batch_listed) {
        self->tenuring = self->tenure_step = 0;
    }
    self->batch_listed = self->batch_dead = 0;
    pc_bag_clear(&self->ripe);
    pc_bag_trim(core, &self->ripe);
    pc_turn_over(&self->fresh, &self->fresh_bits, &self->ripe);
}
