/*
 * The old trial, in slices. Each phase is one pass over the list, and a block with many elements
 * is walked across slices by the cursor. The program runs between any two edges.
 */
#include "paced/old.h"
#include "paced/sweep.h"

#define DESTRUCTOR_WORK 16
#define LOOK_AHEAD 8

typedef struct slice {
    cb_core *core;
    pc_state *self;
    pc_old_trial *old;
    pc_bag *list;
    size_t next; /* the trial's, kept here while the slice lasts */
    size_t work;
    size_t budget;
    bool has_tallied;
} slice;

void pc_begin_old(cb_core *core) {
    pc_state *self = pc_state_of(core);
    pc_old_trial *old = &self->old;
    *old = (pc_old_trial){.phase = PC_ADMIT,
                          .spreading = old->spreading,
                          .doomed = old->doomed,
                          .carries = old->carries,
                          .candidates = self->late.members};
    old->carries.count = 0;
    pc_turn_over(&self->late, &self->late_bits, &self->list);
}

CB_INLINE bool has_budget(const slice *now) { return now->work < now->budget; }

CB_INLINE cb_block *next_listed(slice *now) {
    size_t position = now->next++;
    if (position + LOOK_AHEAD < now->list->count) {
        __builtin_prefetch(*pc_bag_at(now->list, position + LOOK_AHEAD), 1);
    }
    now->work++;
    return *pc_bag_at(now->list, position);
}

CB_INLINE bool has_listed(const slice *now) { return now->next < now->list->count; }

/* Visits elements from `position` while the budget lasts, and leaves the cursor on any others. */
CB_INLINE void walk_elements(slice *now, cb_block *block, size_t position, pc_visitor *visit) {
    pc_edges edges = pc_edges_of(block);
    size_t count = pc_element_count(edges);
    if (position < count) {
        size_t room = has_budget(now) ? now->budget - now->work : 1;
        size_t end = count - position > room ? position + room : count;
        pc_visit_elements(edges, position, end, visit, now);
        now->work += end - position;
        now->old->cursor = (pc_cursor){end < count ? block : NULL, end};
    }
}

CB_INLINE void walk(slice *now, cb_block *block, pc_visitor *visit) {
    pc_edges edges = pc_edges_of(block);
    pc_visit_slots(edges, visit, now);
    now->work += edges.slot_count;
    if (edges.elements) {
        walk_elements(now, block, 0, visit);
    }
}

/* Goes on with the cursor's block, unless that has any of the flags `given_up` by now. */
CB_INLINE void resume(slice *now, uint32_t given_up, pc_visitor *visit) {
    pc_cursor cursor = now->old->cursor;
    now->old->cursor.block = NULL;
    if (cursor.block && !(cursor.block->info & given_up)) {
        walk_elements(now, cursor.block, cursor.position, visit);
    }
}

/* Each phase works until the budget is spent, and returns whether it is complete. */

/* It turns the set of candidates into a list. */
CB_INLINE bool admit(slice *now) {
    while (has_listed(now) && has_budget(now)) {
        cb_block *candidate = next_listed(now);
        if (!pc_is_hole(candidate)) {
            pc_restate(candidate, PC_ON_OLD_TRIAL);
            *pc_bag_at(now->list, now->old->admitted++) = candidate;
        }
    }
    if (has_listed(now)) {
        return false;
    }
    pc_bag_clear(now->list);
    now->list->count = now->old->admitted;
    return true;
}

/* It stops at an old block that has lost a holder since the trial began: the next starts there. */
CB_INLINE void tally(void *walker, cb_block *child) {
    slice *now = walker;
    if (!(child->info & CB_PINNED)) {
        if ((child->info & (CB_TRACKED | PC_OLD)) == (CB_TRACKED | PC_OLD)) {
            return;
        }
        pc_summon(now->core, now->self, child);
    } else if (child->info & PC_LIVE) {
        return;
    }
    now->has_tallied = true;
    if (CB_UNLIKELY(__builtin_add_overflow(child->info, PC_ONE_EDGE, &child->info))) {
        cb_list_push(now->core, &now->old->carries, child);
    }
}

/* Moves the block that was last taken from the list to where the check will not look. */
CB_INLINE void put_aside(slice *now, cb_block *block) {
    cb_block **first_suspect = pc_bag_at(now->list, now->old->suspects++);
    *pc_bag_at(now->list, now->next - 1) = *first_suspect;
    *first_suspect = block;
}

/* A block that is known to be live is not entered: its children have a holder to spare. */
CB_INLINE bool scan(slice *now) {
    resume(now, PC_LIVE, tally);
    while (has_listed(now) && has_budget(now)) {
        cb_block *block = next_listed(now);
        if (block->info & PC_LIVE) {
            put_aside(now, block);
        } else {
            now->old->kinds |= block->info;
            now->has_tallied = false;
            walk(now, block, tally);
            block->info |= now->has_tallied || now->old->cursor.block ? PC_TALLIED : 0;
        }
    }
    return !has_listed(now) && !now->old->cursor.block;
}

/* A block that the check has yet to reach needs no place in the queue. */
CB_INLINE void enliven(cb_core *core, pc_old_trial *old, cb_block *block) {
    block->info |= PC_LIVE;
    if ((block->info & (PC_CHECKED | PC_TALLIED)) == (PC_CHECKED | PC_TALLIED)) {
        block->info &= ~PC_TALLIED;
        pc_bag_push(core, &old->spreading, block);
    }
}

void pc_enliven(cb_core *core, cb_block *block) { enliven(core, &pc_state_of(core)->old, block); }

CB_INLINE void spread_to(void *walker, cb_block *child) {
    slice *now = walker;
    if ((child->info & (CB_PINNED | PC_LIVE)) == CB_PINNED) {
        enliven(now->core, now->old, child);
    }
}

CB_INLINE bool has_spread(const slice *now) {
    return !now->old->spreading.count && !now->old->cursor.block;
}

CB_INLINE bool spread(slice *now) {
    resume(now, CB_HUSK, spread_to);
    while (now->old->spreading.count && has_budget(now)) {
        cb_block *block = pc_bag_pop(&now->old->spreading);
        now->work++;
        if (!(block->info & CB_HUSK)) {
            walk(now, block, spread_to);
        }
    }
    return has_spread(now);
}

static uint64_t large_tally(const pc_old_trial *old, const cb_block *block) {
    uint64_t total = cb_field_of(block);
    for (size_t i = 0; i < old->carries.count; i++) {
        total += old->carries.items[i] == block ? CB_FIELD_SPAN : 0;
    }
    return total;
}

CB_INLINE bool has_other_holders(const pc_old_trial *old, const cb_block *block) {
    return block->count !=
           (CB_LIKELY(block->count < CB_FIELD_SPAN) ? cb_field_of(block) : large_tally(old, block));
}

CB_INLINE bool check(slice *now) {
    while (has_listed(now) && has_budget(now) && !now->old->cursor.block) {
        cb_block *block = next_listed(now);
        block->info |= PC_CHECKED;
        if ((block->info & PC_LIVE) || has_other_holders(now->old, block)) {
            bool spreads = block->info & PC_TALLIED;
            block->info = (block->info | PC_LIVE) & ~PC_TALLIED;
            if (spreads) {
                walk(now, block, spread_to);
            }
        }
    }
    return has_budget(now) && spread(now) && !has_listed(now);
}

static bool spare(slice *now) {
    while (has_listed(now) && has_budget(now)) {
        cb_block *block = next_listed(now);
        if ((block->info & (CB_MORTAL | PC_LIVE)) == CB_MORTAL) {
            pc_bag_push(now->core, &now->old->doomed, block);
            pc_suspect(now->core, block);
        }
    }
    return !has_listed(now);
}

/* The spared objects are candidates again, so a destructor that is not run now is run later. */
static bool destruct(slice *now, bool may_destruct) {
    pc_bag *doomed = &now->old->doomed;
    while (spread(now) && doomed->count && has_budget(now)) {
        cb_block *object = pc_bag_pop(doomed);
        now->work += DESTRUCTOR_WORK;
        if (may_destruct && (object->info & CB_MORTAL)) {
            object->count++;
            p7_destruct(now->core, object);
            object->count--;
            now->old->destructed++;
        }
    }
    return has_spread(now) && !doomed->count;
}

/* A husk that is still tracked is dying yet, further up the stack, and will be freed there. */
static void release_husk(cb_core *core, cb_block *husk) {
    if (husk->info & CB_TRACKED) {
        pc_restate(husk, CB_QUIET);
        return;
    }
    size_t size = p7_block_size(core, husk);
    pc_state_of(core)->husk_bytes -= (int64_t)size;
    cb_collector_charge(core, -(int64_t)size);
    cb_recycle(core, husk, size);
}

CB_INLINE void release_live(slice *now, cb_block *block) {
    if (block->info & CB_HUSK) {
        release_husk(now->core, block);
    } else if (block->info & PC_AGAIN) {
        pc_nominate_old(now->core, now->self, block);
    } else {
        pc_restate(block, PC_OLD);
    }
}

CB_INLINE bool sweep(slice *now) {
    pc_bag *list = now->list;
    pc_sweeper sweeper = {now->core, CB_PINNED | PC_OLD, now->work, 0};
    while (list->count && sweeper.work < now->budget) {
        if (list->count > LOOK_AHEAD) {
            __builtin_prefetch(*pc_bag_at(list, list->count - 1 - LOOK_AHEAD), 1);
        }
        cb_block *block = pc_bag_pop(list);
        if (block->info & PC_LIVE) {
            release_live(now, block);
            sweeper.work++;
        } else if (pc_sweep_block(&sweeper, block, now->budget - sweeper.work)) {
            now->old->swept++;
        } else {
            list->count++;
        }
    }
    now->work = sweeper.work;
    now->old->found += sweeper.found;
    now->core->collected += sweeper.found;
    pc_bag_trim(now->core, list);
    return !list->count;
}

static void narrate(cb_core *core, cb_event_kind kind) {
    if (pc_state_of(core)->old.is_narrated) {
        cb_trace(core, kind, NULL, 0);
    }
}

static void end_phase(cb_core *core) {
    pc_state *self = pc_state_of(core);
    pc_old_trial *old = &self->old;
    pc_phase ended = old->phase;
    old->phase = ended == PC_SWEEP ? PC_IDLE : ended + 1;
    if (ended == PC_ADMIT && !old->is_narrated) {
        pc_anchor(core);
    } else if (ended == PC_SCAN) {
        old->listed = self->list.count;
        narrate(core, CB_EVENT_MARKED);
    } else if (ended == PC_CHECK) {
        old->phase = (old->kinds & CB_MORTAL) ? PC_SPARE : PC_SWEEP;
        narrate(core, CB_EVENT_SCANNED);
        narrate(core, CB_EVENT_GATHERED);
    } else if (ended == PC_SWEEP) {
        pc_bag_trim(core, &old->spreading);
        pc_bag_trim(core, &old->doomed);
        core->runs++;
        if (!old->is_narrated) {
            cb_trace(core, CB_EVENT_RUN_BEGAN, NULL, old->candidates);
        }
        cb_trace(core, CB_EVENT_RUN_ENDED, NULL, old->found);
    }
}

/* The phases for which a trial seldom has much to do are kept out of the others' way. */
static bool advance_mortals(slice *now, bool may_destruct) {
    slice own = *now;
    bool is_complete = own.old->phase == PC_SPARE ? spare(&own) : destruct(&own, may_destruct);
    now->next = own.next;
    now->work = own.work;
    return is_complete;
}

bool pc_advance_old(cb_core *core, size_t budget, bool may_destruct) {
    pc_state *self = pc_state_of(core);
    pc_old_trial *old = &self->old;
    slice now = {core, self, old, &self->list, old->next, 0, budget, false};
    while (old->phase != PC_IDLE && has_budget(&now)) {
        bool is_complete = false;
        switch (old->phase) {
        case PC_ADMIT:
            is_complete = admit(&now);
            break;
        case PC_ACQUIT: {
            size_t work = now.work;
            is_complete = pc_acquit(core, budget, &work);
            now.work = work;
            break;
        }
        case PC_SCAN:
            is_complete = scan(&now);
            break;
        case PC_CHECK:
            is_complete = check(&now);
            break;
        case PC_SWEEP:
            is_complete = sweep(&now);
            break;
        default:
            is_complete = advance_mortals(&now, may_destruct);
        }
        if (is_complete) {
            end_phase(core);
            now.next = old->suspects;
        }
    }
    old->next = now.next;
    old->work += now.work;
    return old->phase == PC_IDLE;
}
