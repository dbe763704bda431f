/*
 * The collector of PHP 7.3 and later: a growing array of roots, and a threshold that rises while
 * runs find little garbage.
 *
 * Slots are numbered from 1. A slot holds a block, or is a hole: NULL, or odd if it links the
 * list of slots to recycle. During a run the same array also lists the garbage, as in PHP.
 *
 * Invariant: a block is tracked exactly while it is one of the `roots`, and its header then holds
 * its slot. Runs do not nest: during one, a full buffer grows.
 */
#include "collectors/collectors.h"
#include "collectors/disposal.h"

#define FIRST_SLOT 1
#define FIRST_CAPACITY 16384
#define THRESHOLD_STEP 10000
#define THRESHOLD_CAP 1000000000
#define USEFUL_RUN 100     /* a run that counts fewer has not paid for itself */
#define PENDING (1U << 10) /* a root whose destructor this run is to call */

typedef struct buffer {
    cb_list slots;
    size_t recycled; /* 0 if none */
    size_t roots;
    size_t threshold;
    size_t lap;
    bool running;
} buffer;

static buffer *buffer_of(const cb_core *core) { return core->collector_state; }
static const cb_adaptive_rules *rules_of(const cb_core *core) { return core->collector_rules; }

static void begin_request(cb_core *core) {
    buffer *self = buffer_of(core);
    cb_list_reserve(core, &self->slots, FIRST_CAPACITY);
    *self = (buffer){.slots = self->slots, .threshold = core->config.root_buffer + FIRST_SLOT};
    self->slots.count = FIRST_SLOT;
}

CB_INLINE void place(buffer *self, size_t slot, cb_block *block) {
    self->slots.items[slot] = block;
    block->info = (block->info & CB_IDENTITY_MASK) | CB_BUFFERED_BITS | cb_field_bits(slot);
}

CB_INLINE void add(cb_core *core, cb_block *block) {
    buffer *self = buffer_of(core);
    size_t slot = self->recycled;
    if (slot) {
        self->recycled = cb_node_of(self->slots.items[slot]).id >> 1;
    } else {
        slot = self->slots.count;
        cb_list_push(core, &self->slots, block);
    }
    place(self, slot, block);
    self->roots++;
    cb_trace(core, CB_EVENT_BUFFERED, block, self->roots);
}

static const cb_block *block_at(const void *items, size_t slot) {
    return slot ? ((cb_block *const *)items)[slot] : NULL;
}

CB_INLINE void take_out(cb_core *core, cb_block *block) {
    buffer *self = buffer_of(core);
    size_t slot =
        cb_find_position(self->slots.items, self->slots.count, &self->lap, block, block_at);
    self->slots.items[slot] = cb_block_of((cb_node){self->recycled << 1 | 1});
    self->recycled = slot;
    self->roots--;
    cb_acquit(block);
}

static void forget(cb_core *core, cb_block *block) {
    take_out(core, block);
    cb_trace(core, CB_EVENT_UNBUFFERED, block, buffer_of(core)->roots);
}

/* Leaves `kept` entries and no hole, by moving the highest entry to the lowest hole. */
static void pack(buffer *self, size_t kept) {
    cb_block **items = self->slots.items;
    size_t end = FIRST_SLOT + kept;
    size_t hole = FIRST_SLOT;
    for (size_t high = self->slots.count; kept && high-- > end;) {
        if (cb_is_entry(items[high])) {
            while (cb_is_entry(items[hole])) {
                hole++;
            }
            items[hole] = items[high];
            if (items[hole]->info & CB_TRACKED) {
                place(self, hole, items[hole]);
            }
        }
    }
    self->slots.count = end;
    self->recycled = 0;
}

/* Tries the roots, and leaves only the white ones in the array, as members. */
static cb_span find_white_roots(cb_core *core) {
    buffer *self = buffer_of(core);
    pack(self, self->roots);
    cb_try_roots(core, (cb_span){&self->slots, FIRST_SLOT, self->slots.count});
    size_t white = 0;
    for (size_t slot = FIRST_SLOT; slot < self->slots.count; slot++) {
        cb_block *root = self->slots.items[slot];
        if (cb_has_colour(root, CB_WHITE)) {
            cb_enlist(root);
            white++;
        } else {
            cb_acquit(root);
            self->slots.items[slot] = NULL;
        }
    }
    self->roots = 0;
    pack(self, white);
    return (cb_span){&self->slots, FIRST_SLOT, self->slots.count};
}

/* Mortal members become roots again, and what they reach is let go. Returns their weight. */
static uint64_t set_mortals_aside(cb_core *core, cb_span members) {
    buffer *self = buffer_of(core);
    cb_block **items = self->slots.items;
    uint64_t weight = 0;
    for (size_t slot = members.from; slot < members.to; slot++) {
        if (items[slot]->info & CB_MORTAL) {
            weight += 1 + core->model->tracer->set_aside(core, items[slot]);
        }
    }
    for (size_t slot = members.from; slot < members.to; slot++) {
        if (items[slot]->info & CB_MORTAL) {
            place(self, slot, items[slot]);
            items[slot]->info |= PENDING;
            self->roots++;
        } else if (!cb_is_member(items[slot])) {
            items[slot] = NULL;
        }
    }
    return weight;
}

/* An object whose destructor cuts its last holder stays a root, for the next run to free. */
static void destruct_pending(cb_core *core, cb_span members) {
    for (size_t slot = members.from; slot < members.to; slot++) {
        cb_block *root = members.list->items[slot];
        if (cb_is_entry(root) && (root->info & PENDING)) {
            root->info &= ~PENDING;
            if (root->info & CB_MORTAL) {
                root->count++;
                core->model->destruct(core, root);
                root->count--;
            }
        }
    }
}

/* One of gc_status()'s runs. Returns whether it left garbage with destructors for another. */
static bool run_once(cb_core *core, const cb_block *newcomer, uint64_t *total) {
    buffer *self = buffer_of(core);
    bool reruns = rules_of(core)->reruns_after_destructors;
    cb_trace(core, CB_EVENT_RUN_BEGAN, newcomer, self->roots);
    core->runs++;
    cb_span members = find_white_roots(core);
    bool has_mortals = false;
    uint64_t count = core->model->tracer->gather(core, &members, &has_mortals);
    cb_trace(core, CB_EVENT_GATHERED, NULL, 0);
    if (has_mortals && reruns) {
        count -= set_mortals_aside(core, members);
        destruct_pending(core, members);
    } else if (has_mortals) {
        cb_destruct_members(core, members, false);
    }
    cb_free_members(core, members, !reruns && !has_mortals);
    pack(self, self->roots);
    core->collected += count;
    *total += count;
    cb_trace(core, CB_EVENT_RUN_ENDED, NULL, count);
    return has_mortals && reruns;
}

static void skip_temporary(cb_core *core, cb_block *block) {
    if (block->info & CB_TRACKED) {
        take_out(core, block);
    }
}

static void root_temporary(cb_core *core, cb_block *block) { cb_suspect(core, block); }

static uint64_t run(cb_core *core, const cb_block *newcomer) {
    buffer *self = buffer_of(core);
    if (self->running) {
        return 0;
    }
    uint64_t total = 0;
    self->running = true;
    if (self->roots && rules_of(core)->skips_temporaries) {
        core->model->each_temporary(core, skip_temporary);
    }
    if (self->roots) {
        cb_begin_pause(core);
        if (run_once(core, newcomer, &total) && self->roots) {
            run_once(core, newcomer, &total);
        }
        cb_end_pause(core);
    }
    pack(self, self->roots);
    if (rules_of(core)->roots_temporaries) {
        core->model->each_temporary(core, root_temporary);
    }
    self->running = false;
    return total;
}

static void adapt(cb_core *core, uint64_t count) {
    buffer *self = buffer_of(core);
    size_t previous = self->threshold;
    size_t floor = core->config.root_buffer + (rules_of(core)->floor_is_one_lower ? 0 : FIRST_SLOT);
    bool still_full = rules_of(core)->rises_when_still_full && self->roots >= previous;
    const char *reason = "the run counted 100 or more";
    if (count < USEFUL_RUN || still_full) {
        reason =
            count < USEFUL_RUN ? "the run counted fewer than 100" : "the run left the buffer full";
        self->threshold =
            previous + THRESHOLD_STEP < THRESHOLD_CAP ? previous + THRESHOLD_STEP : THRESHOLD_CAP;
        cb_list_reserve(core, &self->slots, self->threshold);
    } else {
        self->threshold = previous > floor + THRESHOLD_STEP ? previous - THRESHOLD_STEP : floor;
    }
    if (self->threshold != previous) {
        cb_tell(core, (cb_event){.kind = CB_EVENT_THRESHOLD,
                                 .amount = self->threshold,
                                 .previous = previous,
                                 .reason = reason});
    }
}

static CB_APART void suspect_when_full(cb_core *core, cb_block *block) {
    if (core->gc_enabled && !buffer_of(core)->running) {
        block->count++;
        adapt(core, run(core, block));
        if (!cb_release_newcomer(core, block)) {
            return;
        }
    }
    add(core, block);
}

static void suspect(cb_core *core, cb_block *block) {
    const buffer *self = buffer_of(core);
    if (core->deaf) {
        return;
    }
    if (CB_LIKELY(self->recycled || self->slots.count < self->threshold)) {
        add(core, block);
    } else {
        suspect_when_full(core, block);
    }
}

static uint64_t collect(cb_core *core) { return run(core, NULL); }

static void status(const cb_core *core, cb_status *out) {
    out->threshold = buffer_of(core)->threshold;
    out->roots = buffer_of(core)->roots;
}

static void each_buffered(cb_core *core, cb_node_visitor *visit, void *context) {
    const cb_list *slots = &buffer_of(core)->slots;
    for (size_t slot = FIRST_SLOT; slot < slots->count; slot++) {
        if (cb_is_entry(slots->items[slot]) && (slots->items[slot]->info & CB_TRACKED)) {
            visit(context, cb_node_of(slots->items[slot]));
        }
    }
}

const cb_collector cb_adaptive_collector = {.state_size = sizeof(buffer),
                                            .begin_request = begin_request,
                                            .suspect = suspect,
                                            .forget = forget,
                                            .collect = collect,
                                            .status = status,
                                            .each_buffered = each_buffered};
