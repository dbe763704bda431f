/*
 * What paced does while the program runs: it notes lost holders, deaths and moved elements. These
 * keep invariants 1 and 2 of state.h. None of them collects.
 */
#include "collectors/paced/edges.h"
#include "collectors/paced/paced.h"

uint64_t pc_candidate_count(pc_state *self) {
    return self->late.members + self->fresh.members + self->ripe.members;
}

static CB_APART void tell_buffered(cb_core *core, cb_event_kind kind, const cb_block *block) {
    cb_tell_of(core, kind, block, pc_candidate_count(pc_state_of(core)));
}

CB_INLINE void nominate_young(cb_core *core, pc_state *self, cb_block *block) {
    pc_nominate(core, &self->fresh, self->fresh_bits, block);
    if (self->fresh.members >= self->schedule.batch) {
        core->pace_mark = 0;
    }
}

CB_INLINE void nominate_old(cb_core *core, pc_state *self, cb_block *block) {
    bool is_young = !(block->info & PC_OLD);
    pc_nominate_old(core, self, block);
    self->tenuring -= is_young;
}

static CB_APART void suspect_slow(cb_core *core, cb_block *block) {
    if (block->info & CB_PINNED) {
        block->info |= PC_AGAIN | CB_QUIET;
        pc_enliven(core, block);
        return;
    }
    pc_state *self = pc_state_of(core);
    if ((block->info & PC_OLD) || self->tenuring) {
        nominate_old(core, self, block);
    } else {
        nominate_young(core, self, block);
    }
    if (core->tracing) {
        tell_buffered(core, CB_EVENT_BUFFERED, block);
    }
}

/* The usual case calls nothing, so it saves no registers. */
void pc_suspect(cb_core *core, cb_block *block) {
    pc_state *self = pc_state_of(core);
    if (CB_LIKELY(!(block->info & CB_PINNED) && !core->tracing)) {
        if (!(block->info & PC_OLD) && !self->tenuring) {
            if (CB_LIKELY(pc_has_room(&self->fresh))) {
                nominate_young(core, self, block);
                return;
            }
        } else if (CB_LIKELY(pc_has_room(&self->late))) {
            nominate_old(core, self, block);
            return;
        }
    }
    suspect_slow(core, block);
}

static void enliven_child(void *core, cb_block *child) {
    if (child->info & CB_PINNED) {
        pc_enliven(core, child);
    }
}

/*
 * The first report comes before the block lets go of its children. The trial may go on
 * meanwhile, so they must not pass for dead. After the second, only a husk is left.
 */
static CB_APART void died_on_trial(cb_core *core, cb_block *block) {
    pc_state *self = pc_state_of(core);
    if ((block->info & (PC_CHECKED | CB_QUIET | PC_AGAIN)) == (PC_CHECKED | CB_QUIET)) {
        int64_t size = (int64_t)p7_block_size(core, block);
        block->info &= ~CB_TRACKED;
        self->husk_bytes += size;
        cb_collector_charge(core, size);
        return;
    }
    pc_restate(block, CB_PINNED | CB_TRACKED | CB_QUIET | PC_OLD | PC_LIVE | PC_CHECKED);
    if (self->old.phase >= PC_SCAN && self->old.phase != PC_SWEEP) {
        pc_visit_all(pc_edges_of(block), enliven_child, core);
    }
    self->old.died_bytes += p7_block_size(core, block);
    pc_make_room_for_husk(core);
}

void pc_forget(cb_core *core, cb_block *block) {
    if (CB_UNLIKELY(block->info & CB_PINNED)) {
        died_on_trial(core, block);
        return;
    }
    pc_withdraw(pc_state_of(core), block);
    pc_restate(block, CB_QUIET);
    if (CB_UNLIKELY(core->tracing)) {
        tell_buffered(core, CB_EVENT_UNBUFFERED, block);
    }
}

/* Life must reach every element, so it steps back. A tally must count none twice, so it stays. */
void pc_shifted(cb_core *core, const cb_block *array, size_t distance) {
    pc_old_trial *old = &pc_state_of(core)->old;
    pc_cursor *cursor = &old->cursor;
    if (cursor->block && old->phase != PC_SCAN && !(cursor->block->info & CB_HUSK) &&
        (const cb_block *)pc_edges_of(cursor->block).elements == array) {
        cursor->position = cursor->position > distance ? cursor->position - distance : 0;
    }
}

static void begin_request(cb_core *core) {
    pc_state *self = pc_state_of(core);
    pc_bag_clear(&self->fresh);
    pc_bag_clear(&self->ripe);
    pc_bag_clear(&self->late);
    pc_bag_clear(&self->list);
    self->old.spreading.count = self->old.doomed.count = 0;
    self->old.phase = PC_IDLE;
    self->old.cursor.block = NULL;
    self->fresh_bits = 0;
    self->late_bits = PC_OLD;
    self->tenuring = self->batch_listed = self->batch_dead = 0;
    self->tenure_step = 0;
    cb_collector_charge(core, -self->husk_bytes);
    self->husk_bytes = 0;
    pc_reset_schedule(core);
}

static void status(const cb_core *core, cb_status *out) {
    out->threshold = pc_state_of(core)->schedule.batch;
    out->roots = pc_candidate_count(pc_state_of(core));
}

static void each_buffered(cb_core *core, cb_node_visitor *visit, void *context) {
    pc_state *self = pc_state_of(core);
    const pc_bag *bags[] = {&self->late, &self->ripe, &self->fresh};
    for (size_t i = 0; i < sizeof bags / sizeof bags[0]; i++) {
        for (size_t position = 0; position < bags[i]->count; position++) {
            const cb_block *entry = *pc_bag_at(bags[i], position);
            if (!pc_is_hole(entry)) {
                visit(context, cb_node_of(entry));
            }
        }
    }
}

static void describe(cb_core *core, const cb_block *block, cb_node_info *info) {
    const pc_state *self = pc_state_of(core);
    info->colour = (block->info & (CB_TRACKED | CB_PINNED)) == CB_TRACKED ? CB_PURPLE : CB_BLACK;
    if ((block->info & (CB_PINNED | PC_LIVE)) == CB_PINNED) {
        info->colour = (block->info & PC_OLD) && self->old.phase < PC_SPARE ? CB_GREY : CB_WHITE;
    }
}

const cb_collector cb_paced_collector = {.state_size = sizeof(pc_state),
                                         .hears_everything = true,
                                         .begin_request = begin_request,
                                         .suspect = pc_suspect,
                                         .forget = pc_forget,
                                         .collect = pc_collect,
                                         .status = status,
                                         .each_buffered = each_buffered,
                                         .pace = pc_pace,
                                         .reclaim = pc_reclaim,
                                         .shifted = pc_shifted,
                                         .describe = describe};
