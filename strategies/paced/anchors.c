/*
 * The start of an old trial's scan. A program's containers and registries are a few steps from its
 * variables, and most of its heap points back to them. Showing them live first keeps the scan from
 * passing through them into everything else.
 *
 * The walk is breadth first and of a fixed size. What it misses is merely scanned.
 */
#include "paced/old.h"

#define MOST_ANCHORS 256
#define MOST_VARIABLES 512
#define MOST_EDGES 32 /* of one block */

typedef struct anchors {
    cb_block *blocks[MOST_ANCHORS];
    size_t count;
} anchors;

static void note(void *walk, cb_block *block) {
    anchors *found = walk;
    bool is_known = (block->info & (CB_PINNED | PC_LIVE | CB_QUIET)) == (CB_PINNED | PC_LIVE);
    if (found->count < MOST_ANCHORS && !is_known) {
        found->blocks[found->count++] = block;
    }
}

static size_t at_most(size_t count, size_t limit) { return count < limit ? count : limit; }

static void note_slots(anchors *found, cb_slot *slots, size_t count, size_t limit) {
    pc_visit_slots((pc_edges){slots, at_most(count, limit), NULL}, note, found);
}

void pc_anchor(cb_core *core) {
    anchors found = {.count = 0};
    const cb_program *program = core->program;
    note_slots(&found, cb_slot_of(core, cb_global(0)), program->global_count, MOST_VARIABLES);
    note_slots(&found, cb_slot_of(core, cb_global(program->global_count)), program->static_count,
               MOST_VARIABLES);
    note_slots(&found, core->stack, (size_t)(core->frame->end - core->stack), MOST_VARIABLES);
    for (size_t i = 0; i < found.count; i++) {
        cb_block *block = found.blocks[i];
        if (pc_summon(core, pc_state_of(core), block)) {
            block->info |= PC_LIVE;
        }
        pc_edges edges = pc_edges_of(block);
        note_slots(&found, edges.slots, edges.slot_count, MOST_EDGES);
        pc_visit_elements(edges, 0, at_most(pc_element_count(edges), MOST_EDGES), note, &found);
    }
}
