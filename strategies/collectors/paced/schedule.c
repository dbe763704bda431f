/*
 * When paced works, and how much. Every decision follows from counts and bytes, never from a
 * clock, so a run repeats exactly. Automatic work happens only at the end of an operation.
 *
 * - Young candidates are tried when a batch is full, or the heap has grown by a nursery's worth.
 * - An old trial starts when there are old candidates and the heap has grown by the allowance,
 *   which is large only if the last trial spent much on live blocks. In a heap that does not grow,
 *   it starts once young trials have freed several times the heap.
 * - Its slices are spaced to end within an eighth of the allowance. Past that they hurry.
 * - Near the memory limit, and at it, everything is collected at once.
 */
#include "collectors/paced/state.h"

#define DEFAULT_SLICE 2048
#define ROOTS_PER_CANDIDATE 20 /* of the configured root buffer, for each one in a batch */
#define NURSERY_PER_CANDIDATE 256
#define ALLOWANCE_PER_ROOT 80
#define ALLOWANCE_PER_WASTED_EDGE 32
#define LARGEST_ALLOWANCE 7 /* one part in so many of the heap */
#define CHURN 4             /* times the heap */
#define REGROWTH 3          /* allowances, at most */
#define HEADROOM 8          /* one part in so many of the allowance */
#define WORK_PER_CANDIDATE 8
#define WORK_PER_HUSK_BYTE 2
#define GREATEST_HASTE (1U << 20)

static uint64_t least(uint64_t one, uint64_t other) { return one < other ? one : other; }
static uint64_t most(uint64_t one, uint64_t other) { return one > other ? one : other; }

static uint64_t nursery(const pc_schedule *schedule) {
    return schedule->batch * NURSERY_PER_CANDIDATE;
}

static uint64_t room_above(const cb_core *core, uint64_t bytes) {
    return core->memory.limit > bytes ? core->memory.limit - bytes : 0;
}

/* A heap that has shrunk may grow further, back to where the last trial began: no new peak. */
static uint64_t old_mark(const cb_core *core, const pc_schedule *schedule) {
    uint64_t regrowth = schedule->last_start - least(schedule->last_start, schedule->floor);
    uint64_t growth = most(schedule->allowance, least(regrowth, REGROWTH * schedule->allowance));
    return schedule->floor + least(growth, room_above(core, schedule->floor) / 4);
}

static uint64_t emergency_mark(const cb_core *core, const pc_schedule *schedule) {
    return schedule->floor + room_above(core, schedule->floor) / 4 * 3;
}

static bool has_old_candidates(pc_state *self) { return self->late.members > 0; }

static bool is_young_due(const cb_core *core, pc_state *self) {
    return self->fresh.members >= self->schedule.batch ||
           core->memory.bytes > self->schedule.young_mark;
}

static bool is_old_due(const cb_core *core, pc_state *self) {
    const pc_schedule *schedule = &self->schedule;
    if (self->old.phase != PC_IDLE) {
        return core->memory.bytes >= schedule->slice_mark;
    }
    return has_old_candidates(self) &&
           (schedule->is_rerun || core->memory.bytes > old_mark(core, schedule) ||
            schedule->churn > CHURN * most(schedule->floor, schedule->allowance));
}

/* Brings the marks down after memory was freed, and sets the nearest as the model's. */
static void set_pace_mark(cb_core *core) {
    pc_state *self = pc_state_of(core);
    pc_schedule *schedule = &self->schedule;
    uint64_t bytes = core->memory.bytes;
    schedule->floor = least(schedule->floor, bytes);
    schedule->young_mark = least(schedule->young_mark, bytes + nursery(schedule));
    schedule->slice_mark = least(schedule->slice_mark, bytes + schedule->spacing);
    uint64_t mark = least(schedule->young_mark, most(bytes, emergency_mark(core, schedule)));
    if (is_young_due(core, self) || is_old_due(core, self)) {
        mark = 0;
    } else if (self->old.phase != PC_IDLE) {
        mark = least(mark, schedule->slice_mark);
    } else if (has_old_candidates(self)) {
        mark = least(mark, old_mark(core, schedule));
    }
    core->pace_mark = core->gc_enabled ? mark : UINT64_MAX;
}

void pc_reset_schedule(cb_core *core) {
    pc_state *self = pc_state_of(core);
    uint64_t roots = core->config.root_buffer;
    self->slice = core->config.slice_work ? core->config.slice_work : DEFAULT_SLICE;
    self->schedule = (pc_schedule){.batch = most(1, roots / ROOTS_PER_CANDIDATE),
                                   .young_mark = UINT64_MAX,
                                   .allowance = roots * ALLOWANCE_PER_ROOT};
    set_pace_mark(core);
}

static void begin_old_trial(cb_core *core) {
    pc_state *self = pc_state_of(core);
    pc_schedule *schedule = &self->schedule;
    uint64_t last_work = self->old.work;
    pc_begin_old(core);
    schedule->expected_work = most(last_work, WORK_PER_CANDIDATE * self->old.candidates);
    uint64_t mark = old_mark(core, schedule);
    schedule->last_start = least(mark, core->memory.bytes);
    schedule->headroom = least(mark - schedule->floor, schedule->allowance) / HEADROOM;
    schedule->hurry_mark = core->memory.bytes + schedule->headroom;
    schedule->spacing = schedule->headroom / (2 + 2 * schedule->expected_work / self->slice);
    schedule->haste = 1;
    schedule->churn = 0;
    schedule->husk_mark = schedule->headroom;
}

static void after_old_trial(cb_core *core) {
    pc_state *self = pc_state_of(core);
    pc_schedule *schedule = &self->schedule;
    const pc_old_trial *old = &self->old;
    double live_share = 1 - (double)old->swept / (double)most(old->listed, 1);
    uint64_t earned = (uint64_t)(live_share * (double)old->work) * ALLOWANCE_PER_WASTED_EDGE;
    schedule->floor = core->memory.bytes;
    schedule->allowance = most((uint64_t)core->config.root_buffer * ALLOWANCE_PER_ROOT,
                               least(earned, schedule->floor / LARGEST_ALLOWANCE));
    /* What destructors leave dead is worth one more trial at once, as in PHP. */
    schedule->is_rerun = old->destructed && !schedule->is_rerun;
}

static void old_slice(cb_core *core) {
    pc_state *self = pc_state_of(core);
    pc_schedule *schedule = &self->schedule;
    if (self->old.phase == PC_IDLE) {
        begin_old_trial(core);
    }
    if (core->memory.bytes > schedule->hurry_mark) {
        schedule->haste = schedule->spacing ? 1 : least(2 * schedule->haste, GREATEST_HASTE);
        schedule->haste = core->config.slice_work ? 1 : schedule->haste;
        schedule->spacing = 0;
        schedule->hurry_mark = core->memory.bytes + schedule->headroom;
    }
    if (pc_advance_old(core, self->slice * schedule->haste, true)) {
        after_old_trial(core);
    } else if (self->old.work > schedule->expected_work) {
        schedule->expected_work *= 2;
        schedule->spacing /= 4;
    }
    schedule->slice_mark = core->memory.bytes + schedule->spacing;
}

static void begin_work(cb_core *core) {
    pc_state_of(core)->is_busy = true;
    cb_begin_pause(core);
}

static void end_work(cb_core *core) {
    cb_end_pause(core);
    pc_state_of(core)->is_busy = false;
}

static void make_old(cb_core *core, pc_bag *young) {
    pc_state *self = pc_state_of(core);
    while (young->members) {
        pc_nominate_old(core, self, pc_bag_take(young));
    }
    pc_bag_clear(young);
    pc_bag_trim(core, young);
}

static void try_everything(cb_core *core, bool may_destruct) {
    pc_state *self = pc_state_of(core);
    cb_trace(core, CB_EVENT_RUN_BEGAN, NULL, pc_candidate_count(self));
    make_old(core, &self->ripe);
    make_old(core, &self->fresh);
    pc_begin_old(core);
    self->old.is_narrated = true;
    pc_advance_old(core, SIZE_MAX, may_destruct);
}

/* Destructors may make garbage for ever, so it goes on only while fewer of them are left. */
static uint64_t collect_everything(cb_core *core, bool may_destruct) {
    pc_state *self = pc_state_of(core);
    uint64_t before = core->collected;
    if (self->is_busy || (self->old.phase == PC_IDLE && !pc_candidate_count(self))) {
        return 0;
    }
    begin_work(core);
    pc_advance_old(core, SIZE_MAX, may_destruct);
    for (uint64_t mortals = UINT64_MAX; pc_candidate_count(self);) {
        try_everything(core, may_destruct);
        if (!self->old.destructed || core->mortals >= mortals) {
            break;
        }
        mortals = core->mortals;
    }
    after_old_trial(core);
    self->schedule.is_rerun = false;
    end_work(core);
    set_pace_mark(core);
    return core->collected - before;
}

uint64_t pc_collect(cb_core *core) { return collect_everything(core, true); }

void pc_reclaim(cb_core *core) {
    if (core->gc_enabled) {
        collect_everything(core, false);
    }
}

void pc_make_room_for_husk(cb_core *core) {
    pc_state *self = pc_state_of(core);
    if (self->old.died_bytes > self->schedule.husk_mark && !self->is_busy && core->gc_enabled) {
        self->schedule.husk_mark = self->old.died_bytes + self->slice / WORK_PER_HUSK_BYTE;
        begin_work(core);
        old_slice(core);
        end_work(core);
        core->pace_mark = 0;
    }
}

/* What it frees was allocated, so it brings the next old slice nearer as growth would. */
static void young_slice(cb_core *core) {
    pc_schedule *schedule = &pc_state_of(core)->schedule;
    uint64_t before = core->memory.bytes;
    pc_try_young(core);
    uint64_t freed = before - least(before, core->memory.bytes);
    schedule->churn += freed;
    schedule->slice_mark -= least(freed, schedule->slice_mark);
}

static void work_one_slice(cb_core *core) {
    pc_state *self = pc_state_of(core);
    bool young = is_young_due(core, self);
    bool old = is_old_due(core, self);
    if (old || (young && self->ripe.members)) {
        begin_work(core);
        if (young && self->ripe.members) {
            young_slice(core);
        }
        if (old) {
            old_slice(core);
        }
        end_work(core);
    }
    if (young && !self->ripe.members) {
        pc_end_batch(core);
        self->schedule.young_mark = UINT64_MAX;
    }
}

void pc_pace(cb_core *core) {
    pc_state *self = pc_state_of(core);
    if (self->is_busy || !core->gc_enabled) {
        core->pace_mark = UINT64_MAX;
        return;
    }
    if (core->memory.bytes > emergency_mark(core, &self->schedule)) {
        pc_collect(core);
        self->schedule.floor = core->memory.bytes;
    } else {
        work_one_slice(core);
    }
    set_pace_mark(core);
}
