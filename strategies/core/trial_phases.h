/*
 * Bacon and Rajan's synchronous trial deletion, written once and compiled once for each value
 * model, so that no edge costs an indirect call. The file that includes this one defines:
 *
 *   TRACER                           the name of the cb_tracer to define
 *   each_child(trail, block, visit)  calls visit(trail, child) for every traced edge
 *   weight(core, block)              what a white block adds to the run's return value
 *   is_container(block)              whether garbage must be listed to be freed
 *   link_target(block)               what a mere link (a reference, an object's cell) holds
 *
 * Invariant: a count lacks exactly the edges that come from grey and white blocks. So counts are
 * exact before `mark`, and again after `gather` or `restore`.
 *
 * A "member" is a listed piece of garbage. It is pinned and quiet until the run is over.
 */
#ifndef CYCLEBENCH_CORE_TRIAL_PHASES_H
#define CYCLEBENCH_CORE_TRIAL_PHASES_H

#include "core/trail.h"

CB_INLINE void grey_child(cb_trail *trail, cb_block *child) {
    child->count--;
    if (!cb_has_colour(child, CB_GREY)) {
        cb_paint(child, CB_GREY);
        cb_trail_push(trail, child);
    }
}

/* Turns all that the roots reach grey, and takes 1 from the target of every edge. */
static void mark(cb_core *core, cb_span roots) {
    cb_trail trail = cb_trail_open(core);
    for (size_t i = roots.from; i < roots.to; i++) {
        cb_block *root = roots.list->items[i];
        if (!cb_has_colour(root, CB_GREY)) {
            cb_paint(root, CB_GREY);
            for (cb_block *block = root; block; block = cb_trail_pop(&trail, 0)) {
                each_child(&trail, block, grey_child);
            }
        }
    }
}

CB_INLINE void blacken_child(cb_trail *trail, cb_block *child) {
    child->count++;
    if (!cb_has_colour(child, CB_BLACK)) {
        cb_paint(child, CB_BLACK);
        cb_trail_push(trail, child);
    }
}

CB_INLINE void blacken(cb_trail *trail, cb_block *live) {
    size_t floor = trail->depth;
    cb_paint(live, CB_BLACK);
    for (cb_block *block = live; block; block = cb_trail_pop(trail, floor)) {
        each_child(trail, block, blacken_child);
    }
}

CB_INLINE void whiten_child(cb_trail *trail, cb_block *child) {
    if (cb_has_colour(child, CB_GREY)) {
        cb_paint(child, CB_WHITE);
        cb_trail_push(trail, child);
    }
}

/* A grey block with a count left is held from outside: it and all it reaches turn black. */
static void scan(cb_core *core, cb_span roots) {
    cb_trail trail = cb_trail_open(core);
    for (size_t i = roots.from; i < roots.to; i++) {
        whiten_child(&trail, roots.list->items[i]);
        for (cb_block *block; (block = cb_trail_pop(&trail, 0));) {
            if (!cb_has_colour(block, CB_WHITE)) {
                continue;
            }
            if (block->count > 0) {
                blacken(&trail, block);
            } else {
                each_child(&trail, block, whiten_child);
            }
        }
    }
}

CB_INLINE void gather_child(cb_trail *trail, cb_block *child) {
    child->count++;
    if (cb_has_colour(child, CB_WHITE)) {
        cb_paint(child, CB_BLACK);
        cb_trail_push(trail, child);
    }
}

/*
 * `members` starts as the white roots, which end its list and are already pinned. Adds the other
 * white containers, gives every count back, and returns what the run is to report.
 */
static uint64_t gather(cb_core *core, cb_span *members, bool *mortals) {
    cb_trail trail = cb_trail_open(core);
    uint64_t total = 0;
    uint32_t flags = 0;
    for (size_t i = members->from; i < members->to; i++) {
        cb_block *root = members->list->items[i];
        if (!cb_has_colour(root, CB_WHITE)) {
            continue;
        }
        cb_paint(root, CB_BLACK);
        for (cb_block *block = root; block; block = cb_trail_pop(&trail, 0)) {
            total += weight(core, block);
            if (is_container(block)) {
                flags |= block->info;
                if (!(block->info & CB_PINNED)) {
                    block->info |= CB_PINNED | CB_QUIET;
                    cb_list_push(core, members->list, block);
                }
            }
            each_child(&trail, block, gather_child);
        }
    }
    members->to = members->list->count;
    *mortals = flags & CB_MORTAL;
    return total;
}

CB_INLINE bool leads_to_member(const cb_block *block) {
    const cb_block *target = link_target(block);
    return target && (target->info & CB_PINNED);
}

/* Takes each edge between members off the tally; a link to a member joins in when first met. */
CB_INLINE void tally_child(cb_trail *trail, cb_block *child) {
    if (child->info & CB_PINNED) {
        trail->tally--;
    } else if (leads_to_member(child)) {
        trail->tally--;
        if (!cb_has_colour(child, CB_GREY)) {
            cb_paint(child, CB_GREY);
            cb_trail_push(trail, child);
            trail->tally += child->count - 1;
        }
    }
}

/* Whether the members hold each other and nothing else holds them. It walks only them. */
static bool is_closed(cb_core *core, cb_span members) {
    cb_trail trail = cb_trail_open(core);
    for (size_t i = members.from; i < members.to; i++) {
        cb_block *member = members.list->items[i];
        trail.tally += member->count;
        each_child(&trail, member, tally_child);
    }
    for (cb_block *link; (link = cb_trail_pop(&trail, 0));) {
        cb_paint(link, CB_BLACK);
    }
    return trail.tally == 0;
}

/* Gives the counts back after `scan`. True if it met a white container that is no member. */
static bool restore(cb_core *core, cb_span members) {
    cb_trail trail = cb_trail_open(core);
    bool strangers = false;
    for (size_t i = members.from; i < members.to; i++) {
        cb_block *member = members.list->items[i];
        if (cb_has_colour(member, CB_WHITE)) {
            cb_paint(member, CB_BLACK);
            for (cb_block *block = member; block; block = cb_trail_pop(&trail, 0)) {
                strangers |= is_container(block) && !(block->info & CB_PINNED);
                each_child(&trail, block, gather_child);
            }
        }
    }
    return strangers;
}

CB_INLINE void set_child_aside(cb_trail *trail, cb_block *child) {
    cb_block *target = link_target(child);
    cb_block *block = target ? target : child;
    if ((block->info & (CB_PINNED | CB_MORTAL)) == CB_PINNED) {
        block->info &= CB_IDENTITY_MASK;
        trail->tally += weight(trail->core, block);
        cb_trail_push(trail, block);
    }
}

/* The members that a mortal member reaches, mortals apart, stop being members. Their weight? */
static uint64_t set_aside(cb_core *core, cb_block *object) {
    cb_trail trail = cb_trail_open(core);
    for (cb_block *block = object; block; block = cb_trail_pop(&trail, 0)) {
        each_child(&trail, block, set_child_aside);
    }
    return trail.tally;
}

const cb_tracer TRACER = {mark, scan, gather, is_closed, restore, set_aside};

#endif
