/* See trial_deletion.h. Each phase is a loop over a stack, and a visitor for one edge. */
#include "collectors/counting/trial_deletion.h"

#include "collectors/stack.h"

typedef struct walk {
    cb_stack stack;
    bool leaves;
    uint32_t boundary; /* the bits of blocks that are not entered */
} walk;

CB_INLINE walk open_walk(cb_gc *gc, const cb_trial *trial, bool stops_at_old) {
    return (walk){cb_stack_open(gc), trial->visits_leaves, stops_at_old ? CB_OLD : 0};
}

CB_INLINE void paint_and_push(walk *self, cb_block *block, cb_colour colour) {
    cb_paint(block, colour);
    cb_stack_push(&self->stack, block);
}

CB_INLINE void grey_child(void *context, cb_block *child) {
    walk *self = context;
    if (!(child->info & self->boundary)) {
        child->count--;
        if (!cb_has_colour(child, CB_GREY)) {
            paint_and_push(self, child, CB_GREY);
        }
    }
}

/* Turns all that the roots reach grey, and takes 1 from the target of every edge. */
CB_INLINE void mark(walk self, cb_span roots) {
    for (size_t i = roots.from; i < roots.to; i++) {
        cb_block *root = roots.list->items[i];
        if (!cb_has_colour(root, CB_GREY)) {
            cb_paint(root, CB_GREY);
            for (cb_block *block = root; block; block = cb_stack_pop(&self.stack, 0)) {
                host_each_edge(block, self.leaves, grey_child, &self);
            }
        }
    }
}

CB_INLINE void blacken_child(void *context, cb_block *child) {
    walk *self = context;
    if (!(child->info & self->boundary)) {
        child->count++;
        if (!cb_has_colour(child, CB_BLACK)) {
            paint_and_push(self, child, CB_BLACK);
        }
    }
}

/* Returns how many blocks turned black. */
CB_INLINE uint64_t blacken(walk *self, cb_block *live, cb_list *survivors) {
    size_t floor = self->stack.depth;
    uint64_t total = 0;
    cb_paint(live, CB_BLACK);
    for (cb_block *block = live; block; block = cb_stack_pop(&self->stack, floor), total++) {
        if (survivors && host_may_be_root(block)) {
            cb_list_push(self->stack.gc, survivors, block);
        }
        host_each_edge(block, self->leaves, blacken_child, self);
    }
    return total;
}

CB_INLINE void whiten_child(void *context, cb_block *child) {
    if (cb_has_colour(child, CB_GREY)) {
        paint_and_push(context, child, CB_WHITE);
    }
}

/* A grey block with a count left is held from outside: it and all it reaches turn black. */
CB_INLINE uint64_t scan(walk self, cb_span roots, cb_list *survivors) {
    uint64_t live = 0;
    for (size_t i = roots.from; i < roots.to; i++) {
        whiten_child(&self, roots.list->items[i]);
        for (cb_block *block; (block = cb_stack_pop(&self.stack, 0));) {
            if (!cb_has_colour(block, CB_WHITE)) {
                continue;
            }
            if (block->count > 0) {
                live += blacken(&self, block, survivors);
            } else {
                host_each_edge(block, self.leaves, whiten_child, &self);
            }
        }
    }
    return live;
}

static void tell_phase(cb_gc *gc, const cb_trial *trial, cb_event_kind phase) {
    if (!trial->is_silent) {
        cb_tell_of(gc, phase, NULL);
    }
}

CB_INLINE void mark_and_scan(cb_gc *gc, cb_trial *trial, cb_span roots, bool stops_at_old,
                             cb_list *survivors) {
    mark(open_walk(gc, trial, stops_at_old), roots);
    tell_phase(gc, trial, CB_EVENT_MARKED);
    trial->live += scan(open_walk(gc, trial, stops_at_old), roots, survivors);
    tell_phase(gc, trial, CB_EVENT_SCANNED);
}

/* Compiled twice, so that a collector with no generations pays nothing for them. */
void cb_mark_and_scan(cb_gc *gc, cb_trial *trial, cb_span roots) {
    if (trial->stops_at_old || trial->survivors) {
        mark_and_scan(gc, trial, roots, trial->stops_at_old, trial->survivors);
    } else {
        mark_and_scan(gc, trial, roots, false, NULL);
    }
}

CB_INLINE void gather_child(void *context, cb_block *child) {
    walk *self = context;
    if (!(child->info & self->boundary)) {
        child->count++;
        if (cb_has_colour(child, CB_WHITE)) {
            paint_and_push(self, child, CB_BLACK);
        }
    }
}

uint64_t cb_gather(cb_gc *gc, cb_trial *trial, cb_span *garbage) {
    walk self = open_walk(gc, trial, trial->stops_at_old);
    const bool counts_scalars = trial->counts_scalars;
    bool has_destructors = false;
    uint64_t total = 0;
    for (size_t i = garbage->from; i < garbage->to; i++) {
        cb_block *root = garbage->list->items[i];
        if (!cb_has_colour(root, CB_WHITE)) {
            continue;
        }
        cb_paint(root, CB_BLACK);
        for (cb_block *block = root; block; block = cb_stack_pop(&self.stack, 0)) {
            total += host_weight(block, counts_scalars);
            has_destructors |= host_has_destructor(block);
            if (!(block->info & CB_GARBAGE) && host_is_container(block)) {
                cb_set_bits(block, CB_GARBAGE);
                cb_list_push(gc, garbage->list, block);
            }
            host_each_edge(block, self.leaves, gather_child, &self);
        }
    }
    garbage->to = garbage->list->count;
    trial->has_destructors = has_destructors;
    tell_phase(gc, trial, CB_EVENT_GATHERED);
    return total;
}

bool cb_restore(cb_gc *gc, const cb_trial *trial, cb_span roots) {
    walk self = open_walk(gc, trial, trial->stops_at_old);
    bool has_unlisted = false;
    for (size_t i = roots.from; i < roots.to; i++) {
        cb_block *root = roots.list->items[i];
        if (cb_has_colour(root, CB_WHITE)) {
            cb_paint(root, CB_BLACK);
            for (cb_block *block = root; block; block = cb_stack_pop(&self.stack, 0)) {
                has_unlisted |= host_is_container(block) && !(block->info & CB_GARBAGE);
                host_each_edge(block, self.leaves, gather_child, &self);
            }
        }
    }
    return has_unlisted;
}

void cb_describe_colour(const cb_block *block, cb_node_info *info) {
    info->colour = (cb_colour)((block->info & CB_COLOUR_MASK) >> CB_COLOUR_SHIFT);
    info->is_buffered = block->info >> CB_ROOT_SHIFT && !(block->info & (CB_OLD | CB_GARBAGE));
}
