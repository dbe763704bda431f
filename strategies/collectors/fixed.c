/*
 * The collector of PHP 5.3 and 7.0: a fixed array of 32-byte entries, of which those in use form
 * a doubly linked list, newest first. A root that finds the array full starts a run, or is lost.
 *
 * Invariant: a block is tracked exactly while an entry points to it. A run empties the buffer
 * before any destructor is called, so a destructor may fill it and start a run inside the run.
 */
#include "collectors/collectors.h"
#include "collectors/disposal.h"

typedef struct entry {
    cb_block *block; /* NULL if unused */
    struct entry *next;
    struct entry *previous;
    size_t padding; /* PHP's fourth word */
} entry;

typedef struct buffer {
    entry *entries;
    entry ring;
    entry *unused; /* last in, first out */
    size_t fresh;
    size_t roots;
    size_t lap;
    unsigned depth;  /* of runs */
    cb_list members; /* of every open run, outermost first */
} buffer;

static buffer *buffer_of(const cb_core *core) { return core->collector_state; }
static const cb_fixed_rules *rules_of(const cb_core *core) { return core->collector_rules; }

static void empty_buffer(buffer *self) {
    self->ring.next = self->ring.previous = &self->ring;
    self->unused = NULL;
    self->fresh = self->roots = self->lap = 0;
}

static void begin_request(cb_core *core) {
    buffer *self = buffer_of(core);
    if (!self->entries) {
        self->entries = cb_collector_resize(core, NULL, core->config.root_buffer * sizeof(entry));
    }
    empty_buffer(self);
}

static bool has_room(const cb_core *core) {
    return buffer_of(core)->roots < core->config.root_buffer;
}

static bool is_full(const cb_core *core) { return !has_room(core) && core->gc_enabled; }

static void add(cb_core *core, cb_block *block) {
    buffer *self = buffer_of(core);
    entry *place = self->unused;
    if (place) {
        self->unused = place->next;
    } else {
        place = &self->entries[self->fresh++];
    }
    place->block = block;
    place->previous = &self->ring;
    place->next = self->ring.next;
    self->ring.next->previous = place;
    self->ring.next = place;
    block->info |= CB_BUFFERED_BITS | cb_field_bits((size_t)(place - self->entries));
    self->roots++;
    cb_trace(core, CB_EVENT_BUFFERED, block, self->roots);
}

static const cb_block *block_at(const void *entries, size_t position) {
    return ((const entry *)entries)[position].block;
}

static void forget(cb_core *core, cb_block *block) {
    buffer *self = buffer_of(core);
    entry *place =
        &self->entries[cb_find_position(self->entries, self->fresh, &self->lap, block, block_at)];
    place->previous->next = place->next;
    place->next->previous = place->previous;
    place->block = NULL;
    place->next = self->unused;
    self->unused = place;
    self->roots--;
    cb_acquit(block);
    cb_trace(core, CB_EVENT_UNBUFFERED, block, self->roots);
}

/* Empties the buffer, tries its roots, and leaves the white ones at the end of `members`. */
static cb_span find_white_roots(cb_core *core) {
    buffer *self = buffer_of(core);
    cb_list *list = &self->members;
    size_t from = list->count;
    for (const entry *root = self->ring.next; root != &self->ring; root = root->next) {
        cb_list_push(core, list, root->block);
    }
    size_t end = list->count;
    cb_try_roots(core, (cb_span){list, from, end});
    empty_buffer(self);
    list->count = from;
    for (size_t i = from; i < end; i++) {
        cb_block *root = list->items[i];
        if (cb_has_colour(root, CB_WHITE)) {
            cb_enlist(root);
            list->items[list->count++] = root;
        } else {
            cb_acquit(root);
        }
    }
    return (cb_span){list, from, list->count};
}

static void reverse(cb_block **items, size_t from, size_t to) {
    for (; from + 1 < to; from++, to--) {
        cb_block *first = items[from];
        items[from] = items[to - 1];
        items[to - 1] = first;
    }
}

/* 5.3 takes the oldest root first. 7.0 takes the other garbage first, then the newest root. */
static void order_for_destructors(const cb_core *core, cb_span members, size_t white_roots) {
    if (!rules_of(core)->destructs_oldest_first) {
        reverse(members.list->items, members.from, members.from + white_roots);
        reverse(members.list->items, members.from, members.to);
    } else {
        reverse(members.list->items, members.from, members.from + white_roots);
        reverse(members.list->items, members.from + white_roots, members.to);
    }
}

static uint64_t run(cb_core *core, const cb_block *newcomer) {
    buffer *self = buffer_of(core);
    if (self->roots == 0) {
        return 0;
    }
    cb_begin_pause(core);
    cb_trace(core, CB_EVENT_RUN_BEGAN, newcomer, self->roots);
    core->runs++;
    self->depth++;
    cb_span members = find_white_roots(core);
    size_t white_roots = members.to - members.from;
    bool has_mortals = false;
    uint64_t count = core->model->tracer->gather(core, &members, &has_mortals);
    cb_trace(core, CB_EVENT_GATHERED, NULL, 0);
    if (has_mortals) {
        order_for_destructors(core, members, white_roots);
        cb_destruct_members(core, members, self->depth > 1);
    }
    cb_free_members(core, members, rules_of(core)->frees_deaf && !has_mortals);
    self->members.count = members.from;
    self->depth--;
    core->collected += count;
    cb_trace(core, CB_EVENT_RUN_ENDED, NULL, count);
    cb_end_pause(core);
    return count;
}

static void lose(cb_core *core, cb_block *block) {
    if (rules_of(core)->lost_objects_stay_purple && cb_kind_of(block) == CB_BLOCK_OBJECT) {
        block->info |= CB_QUIET;
        cb_paint(block, CB_PURPLE);
    }
    cb_trace(core, CB_EVENT_ROOT_LOST, block, 0);
}

static CB_APART void suspect_when_full(cb_core *core, cb_block *block) {
    if (!core->gc_enabled) {
        lose(core, block);
        return;
    }
    block->count++;
    run(core, block);
    if (!cb_release_newcomer(core, block)) {
        return;
    }
    if (has_room(core)) {
        add(core, block);
    } else {
        lose(core, block);
    }
}

static void suspect(cb_core *core, cb_block *block) {
    if (core->deaf) {
        return;
    }
    if (CB_LIKELY(has_room(core))) {
        add(core, block);
    } else {
        suspect_when_full(core, block);
    }
}

static uint64_t collect(cb_core *core) { return run(core, NULL); }

static void status(const cb_core *core, cb_status *out) {
    out->threshold = core->config.root_buffer;
    out->roots = buffer_of(core)->roots;
}

static void each_buffered(cb_core *core, cb_node_visitor *visit, void *context) {
    buffer *self = buffer_of(core);
    for (const entry *root = self->ring.previous; root != &self->ring; root = root->previous) {
        visit(context, cb_node_of(root->block));
    }
}

const cb_collector cb_fixed_collector = {.state_size = sizeof(buffer),
                                         .begin_request = begin_request,
                                         .suspect = suspect,
                                         .forget = forget,
                                         .collect = collect,
                                         .status = status,
                                         .each_buffered = each_buffered,
                                         .is_full = is_full};
