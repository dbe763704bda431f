/* The phases of the old trial that tell the live blocks from the dead. They change no count. */
#include "collectors/paced/old.h"

/* Visits elements from `position` while the budget lasts, and leaves the cursor on any others. */
CB_INLINE void walk_elements(pc_slice *now, cb_block *block, size_t position, pc_visitor *visit) {
    pc_edges edges = pc_edges_of(block);
    size_t count = pc_element_count(edges);
    if (position < count) {
        size_t room = pc_has_budget(now) ? now->budget - now->work : 1;
        size_t end = count - position > room ? position + room : count;
        pc_visit_elements(edges, position, end, visit, now);
        now->work += end - position;
        now->old->cursor = (pc_cursor){end < count ? block : NULL, end};
    }
}

CB_INLINE void walk(pc_slice *now, cb_block *block, pc_visitor *visit) {
    pc_edges edges = pc_edges_of(block);
    pc_visit_slots(edges, visit, now);
    now->work += edges.slot_count;
    if (edges.elements) {
        walk_elements(now, block, 0, visit);
    }
}

/* Goes on with the cursor's block, unless that has any of the flags `given_up` by now. */
CB_INLINE void resume(pc_slice *now, uint32_t given_up, pc_visitor *visit) {
    pc_cursor cursor = now->old->cursor;
    now->old->cursor.block = NULL;
    if (cursor.block && !(cursor.block->info & given_up)) {
        walk_elements(now, cursor.block, cursor.position, visit);
    }
}

/* It turns the set of candidates into a list. */
CB_INLINE bool admit(pc_slice *now) {
    while (pc_has_listed(now) && pc_has_budget(now)) {
        cb_block *candidate = pc_next_listed(now);
        if (!pc_is_hole(candidate)) {
            pc_restate(candidate, PC_ON_OLD_TRIAL);
            *pc_bag_at(now->list, now->old->admitted++) = candidate;
        }
    }
    if (pc_has_listed(now)) {
        return false;
    }
    pc_bag_clear(now->list);
    now->list->count = now->old->admitted;
    return true;
}

/* It stops at an old block that has lost a holder since the trial began: the next starts there. */
CB_INLINE void tally(void *walker, cb_block *child) {
    pc_slice *now = walker;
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
CB_INLINE void put_aside(pc_slice *now, cb_block *block) {
    cb_block **first_suspect = pc_bag_at(now->list, now->old->suspects++);
    *pc_bag_at(now->list, now->next - 1) = *first_suspect;
    *first_suspect = block;
}

/*
 * A block that is known to be live is not entered: its children have a holder to spare. The walk is
 * depth first, so that blocks are freed, and later reused, in about the order of their addresses.
 */
CB_INLINE bool scan(pc_slice *now) {
    resume(now, PC_LIVE, tally);
    pc_bag *summoned = &now->old->spreading;
    while (pc_has_budget(now)) {
        cb_block *block = NULL;
        if (summoned->count) {
            block = pc_bag_pop(summoned);
            pc_bag_push(now->core, now->list, block);
            now->work++;
        } else if (now->next < now->old->admitted) {
            block = pc_next_listed(now);
            if (block->info & PC_LIVE) {
                put_aside(now, block);
            }
        } else {
            return true;
        }
        if (!(block->info & PC_LIVE)) {
            now->old->kinds |= block->info;
            now->has_tallied = false;
            walk(now, block, tally);
            block->info |= now->has_tallied || now->old->cursor.block ? PC_TALLIED : 0;
        }
    }
    return false;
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
    pc_slice *now = walker;
    if ((child->info & (CB_PINNED | PC_LIVE)) == CB_PINNED) {
        enliven(now->core, now->old, child);
    }
}

CB_INLINE bool has_spread(const pc_slice *now) {
    return !now->old->spreading.count && !now->old->cursor.block;
}

CB_INLINE bool spread(pc_slice *now) {
    resume(now, CB_HUSK, spread_to);
    while (now->old->spreading.count && pc_has_budget(now)) {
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

CB_INLINE bool check(pc_slice *now) {
    while (pc_has_listed(now) && pc_has_budget(now) && !now->old->cursor.block) {
        cb_block *block = pc_next_listed(now);
        block->info |= PC_CHECKED;
        if ((block->info & PC_LIVE) || has_other_holders(now->old, block)) {
            bool spreads = block->info & PC_TALLIED;
            block->info = (block->info | PC_LIVE) & ~PC_TALLIED;
            if (spreads) {
                walk(now, block, spread_to);
            }
        }
    }
    return pc_has_budget(now) && spread(now) && !pc_has_listed(now);
}

bool pc_admit(pc_slice *slice) { return pc_run_phase(slice, admit); }
bool pc_scan(pc_slice *slice) { return pc_run_phase(slice, scan); }
bool pc_check(pc_slice *slice) { return pc_run_phase(slice, check); }
bool pc_spread(pc_slice *slice) { return pc_run_phase(slice, spread); }
