/* See disposal.h. */
#include "collectors/disposal.h"

void cb_try_roots(cb_core *core, cb_span roots) {
    core->model->tracer->mark(core, roots);
    cb_trace(core, CB_EVENT_MARKED, NULL, 0);
    core->model->tracer->scan(core, roots);
    cb_trace(core, CB_EVENT_SCANNED, NULL, 0);
}

static void add_to_counts(cb_span members, uint32_t amount) {
    for (size_t i = members.from; i < members.to; i++) {
        members.list->items[i]->count += amount;
    }
}

#define STILL_DEAD (1U << 11)

/* Hands every member back to the buffer. One that has no holder left can simply go. */
static void postpone(cb_core *core, cb_span members) {
    for (size_t i = members.from; i < members.to; i++) {
        cb_block *member = members.list->items[i];
        if (member) {
            member->count++;
        }
    }
    for (size_t i = members.from; i < members.to; i++) {
        cb_block *member = members.list->items[i];
        if (member) {
            members.list->items[i] = NULL;
            cb_acquit(member);
            if (--member->count == 0) {
                core->model->destroy(core, member);
            } else if (cb_kind_of(member) != CB_BLOCK_TABLE) {
                cb_suspect(core, member);
            }
        }
    }
}

/* A second trial, of the members alone. If new blocks have joined the dead, they all wait. */
static void spare_the_resurrected(cb_core *core, cb_span members) {
    const cb_tracer *tracer = core->model->tracer;
    tracer->mark(core, members);
    tracer->scan(core, members);
    for (size_t i = members.from; i < members.to; i++) {
        cb_block *member = members.list->items[i];
        member->info |= cb_has_colour(member, CB_WHITE) ? STILL_DEAD : 0;
    }
    bool has_strangers = tracer->restore(core, members);
    for (size_t i = members.from; i < members.to; i++) {
        cb_block *member = members.list->items[i];
        if (!(member->info & STILL_DEAD)) {
            cb_acquit(member);
            members.list->items[i] = NULL;
        }
    }
    if (has_strangers) {
        postpone(core, members);
    }
}

void cb_destruct_members(cb_core *core, cb_span members, bool is_nested) {
    add_to_counts(members, 1);
    for (size_t i = members.from; i < members.to; i++) {
        cb_block *member = members.list->items[i];
        if (member->info & CB_MORTAL) {
            core->model->destruct(core, member);
        }
    }
    add_to_counts(members, UINT32_MAX);
    if (is_nested || !core->model->tracer->is_closed(core, members)) {
        spare_the_resurrected(core, members);
    }
}

void cb_free_members(cb_core *core, cb_span members, bool deaf) {
    const cb_model *model = core->model;
    bool was_deaf = core->deaf;
    core->deaf = deaf;
    for (size_t i = members.from; i < members.to; i++) {
        cb_block *member = members.list->items[i];
        if (cb_is_member(member) && !(member->info & CB_HUSK)) {
            model->destroy(core, member);
        }
    }
    core->deaf = was_deaf;
    model->free_husks(core, members);
}

bool cb_release_newcomer(cb_core *core, cb_block *newcomer) {
    if (--newcomer->count == 0) {
        core->model->destroy(core, newcomer);
        return false;
    }
    return !(newcomer->info & CB_QUIET);
}
