/*
 * Showing candidates live by a walk forward from the variables, before the old trial scans.
 *
 * A program's containers and registries are a few steps from its variables, and most of its heap
 * points back to them. So a small breadth-first walk first makes those blocks live: the anchors.
 * From them, a second walk follows candidates and young blocks for as long as that pays, and takes
 * an array from its end, where the new elements are. The scan enters none of these blocks.
 *
 * This is only a saving. What the walks miss is scanned, and no candidate is lost by a stale step:
 * a block that has lost a holder since the trial began stays a candidate whatever is found here.
 */
#include "collectors/paced/old.h"

#define MOST_ANCHORS 256
#define WORK_PER_ANCHOR 8
#define MOST_VARIABLES 512
#define MOST_EDGES 32 /* of one anchor, in the first walk */
#define PATIENCE 256  /* elements of an array, or young blocks, that may be tried in vain */
#define REWARD 16     /* more of them for each candidate */
#define PC_WALKED PC_CHECKED

typedef struct anchors {
    cb_block *blocks[MOST_ANCHORS];
    size_t count;
    size_t limit;
} anchors;

static size_t at_most(size_t count, size_t limit) { return count < limit ? count : limit; }

CB_INLINE bool is_walked(const cb_block *block) {
    return (block->info & (CB_PINNED | PC_WALKED)) == (CB_PINNED | PC_WALKED);
}

CB_INLINE void acquit(cb_core *core, pc_state *self, cb_block *block) {
    if (block->info & CB_PINNED) {
        pc_bag_push(core, &self->old.spreading, block);
    } else {
        pc_summon(core, self, block);
        pc_bag_push(core, &self->list, block);
    }
    block->info |= PC_LIVE | PC_WALKED;
}

static void note(void *walk, cb_block *block) {
    anchors *found = walk;
    if (found->count < found->limit && !is_walked(block)) {
        found->blocks[found->count++] = block;
    }
}

static void note_slots(anchors *found, cb_slot *slots, size_t count, size_t limit) {
    pc_visit_slots((pc_edges){slots, at_most(count, limit), NULL}, note, found);
}

void pc_anchor(cb_core *core) {
    anchors found = {.limit = at_most(pc_state_of(core)->slice / WORK_PER_ANCHOR, MOST_ANCHORS)};
    const cb_program *program = core->program;
    note_slots(&found, cb_slot_of(core, cb_global(0)), program->global_count, MOST_VARIABLES);
    note_slots(&found, cb_slot_of(core, cb_global(program->global_count)), program->static_count,
               MOST_VARIABLES);
    note_slots(&found, core->stack, (size_t)(core->frame->end - core->stack), MOST_VARIABLES);
    for (size_t i = 0; i < found.count; i++) {
        if (!is_walked(found.blocks[i])) {
            acquit(core, pc_state_of(core), found.blocks[i]);
            pc_edges edges = pc_edges_of(found.blocks[i]);
            note_slots(&found, edges.slots, edges.slot_count, MOST_EDGES);
            pc_visit_elements(edges, 0, at_most(pc_element_count(edges), MOST_EDGES), note, &found);
        }
    }
    pc_state_of(core)->old.young_patience = PATIENCE;
}

typedef struct walk {
    cb_core *core;
    pc_state *self;
    size_t patience;
    size_t young_patience;
} walk;

CB_INLINE void follow(void *walker, cb_block *child) {
    walk *now = walker;
    if (is_walked(child)) {
        return;
    }
    if (child->info & CB_TRACKED) {
        now->patience += REWARD;
        now->young_patience += REWARD;
    } else if ((child->info & PC_OLD) || now->young_patience == 0) {
        return;
    } else {
        now->young_patience--;
    }
    acquit(now->core, now->self, child);
}

/* Follows elements down from `position`, and leaves the cursor if it runs out of `room`. */
CB_INLINE size_t follow_elements(walk *now, cb_block *block, size_t position, size_t room) {
    pc_edges edges = pc_edges_of(block);
    size_t from = at_most(position, pc_element_count(edges));
    size_t end = from - at_most(from, room);
    for (position = from; position > end && now->patience; now->patience--) {
        position--;
        pc_visit_elements(edges, position, position + 1, follow, now);
    }
    if (position && now->patience) {
        now->self->old.cursor = (pc_cursor){block, position};
    }
    return from - position;
}

bool pc_acquit(pc_slice *slice) {
    cb_core *core = slice->core;
    size_t budget = slice->budget;
    pc_state *self = pc_state_of(core);
    pc_old_trial *old = &self->old;
    walk now = {core, self, at_most(old->patience, (size_t)REWARD * PATIENCE), old->young_patience};
    size_t work = slice->work;
    pc_cursor cursor = old->cursor;
    old->cursor.block = NULL;
    if (cursor.block && !(cursor.block->info & CB_HUSK)) {
        work += follow_elements(&now, cursor.block, cursor.position, budget - work);
    }
    while (old->spreading.count && work < budget) {
        cb_block *block = pc_bag_pop(&old->spreading);
        pc_edges edges = (block->info & CB_HUSK) ? (pc_edges){0} : pc_edges_of(block);
        pc_visit_slots(edges, follow, &now);
        work += 1 + edges.slot_count;
        if (edges.elements) {
            now.patience = PATIENCE;
            work += follow_elements(&now, block, SIZE_MAX, work < budget ? budget - work : 1);
        }
    }
    old->patience = now.patience;
    old->young_patience = now.young_patience;
    slice->work = work;
    return !old->spreading.count && !old->cursor.block;
}
