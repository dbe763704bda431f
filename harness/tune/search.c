/*
 * Tries the choices. Each rule has a ladder that starts at the rarest collection that the memory
 * and the run's length allow, and goes down until collecting more often only costs time. The
 * ladders take turns, so a short budget sees the top of each. Root buffers are tried on the model.
 */
#include "harness/tune/tuning.h"

#include <math.h>

/* Extra collector time, as a share of a ladder's best wall time, that puts a rung past the best. */
#define CLEARLY_DEARER 0.15
#define PAUSE_STILL_FALLING 0.8
#define LEAP_MARGIN 0.8
#define LONGEST_LEAP (1.0 / 64)

enum { MOST_RUNGS = 12, FINALIST_REPEATS = 3, FINALIST_TURNS = 10 };
enum { SMALLEST_GROWTH = 16 << 10, IDLE_GROWTH = 16 << 20, FIRST_VERSION_WITH_STATUS = 70300 };

typedef enum rule_kind { BY_GROWTH, BY_ROOTS, BY_JOBS, BY_JOBS_WITH_GC_ON } rule_kind;

typedef struct best_so_far {
    double wall, in_gc;
} best_so_far;

typedef struct ladder {
    rule_kind kind;
    double amount; /* of the next rung, before rounding; 0 once the ladder has ended */
    best_so_far best;
    double pause;
} ladder;

/* 4,321 gives 4,000. */
static uint64_t round_count(double count) {
    double step = pow(10, floor(log10(count)));
    return (uint64_t)(floor(count / step) * step);
}

/* Down to a power of two, or to one and a half times one. */
static uint64_t round_size(double bytes) {
    double step = exp2(floor(log2(bytes)) - 1);
    return (uint64_t)(floor(bytes / step) * step);
}

static policy rung_of(const ladder *steps) {
    policy rule = {.gc_off = steps->kind != BY_JOBS_WITH_GC_ON};
    if (steps->kind == BY_GROWTH)
        rule.growth = round_size(steps->amount);
    else if (steps->kind == BY_ROOTS)
        rule.roots = round_count(steps->amount);
    else
        rule.every = round_count(steps->amount);
    return rule;
}

static ladder ladder_of(const tuning *state, rule_kind kind) {
    const survey *known = &state->survey;
    const cb_strategy *model = state->base.strategy;
    double room = fmax(state->usable - fmax(reachable_at(state, state->base.jobs), 0), 0);
    double jobs = (double)state->base.jobs / CONFIRMING_COLLECTIONS;
    if (known->heap_per_job > 0)
        jobs = fmin(jobs, room / known->heap_per_job);
    ladder steps = {kind, fmax(jobs, 1), {INFINITY, INFINITY}, INFINITY};
    if (kind == BY_GROWTH)
        steps.amount = known->heap_per_job > 0 ? fmax(jobs * known->heap_per_job, SMALLEST_GROWTH)
                                               : fmin(room / 2, IDLE_GROWTH);
    if (kind == BY_ROOTS)
        steps.amount *=
            !model || model->php_version >= FIRST_VERSION_WITH_STATUS ? known->roots_per_job : 0;
    return steps;
}

static bool has_rung(const ladder *steps) {
    return steps->amount >= (steps->kind == BY_GROWTH ? SMALLEST_GROWTH : 1);
}

/* Judged by time in the collector where that is known, as it is far steadier than wall time. */
static bool is_past_the_best(best_so_far *best, const choice *one) {
    double wall = choice_seconds(one), in_gc = trial_estimate(&one->trial, GC_SECONDS).median;
    *best = (best_so_far){fmin(best->wall, wall), fmin(best->in_gc, in_gc)};
    return (isnan(in_gc) ? wall - best->wall : in_gc - best->in_gc) > best->wall * CLEARLY_DEARER;
}

static bool has_nothing_to_gain(const tuning *state, const choice *standard) {
    return choice_assess(state, standard) == FITS &&
           standard->trial.found->figures[TOTAL_RUNS] == 0;
}

/* Whether collecting more often than this rung does could still be better. */
static bool leads_on(const tuning *state, ladder *steps, const choice *rung) {
    assessment found = choice_assess(state, rung);
    if (found >= TOO_SLOW || has_nothing_to_gain(state, state->standard))
        return false;
    if (steps->kind == BY_GROWTH && state->survey.heap_per_job == 0)
        return false;
    if (found == OVER_PAUSE) {
        bool falling = choice_pause(rung) < steps->pause * PAUSE_STILL_FALLING;
        steps->pause = choice_pause(rung);
        return falling;
    }
    return found != FITS || !is_past_the_best(&steps->best, rung);
}

/* A rung that misses by far shows how far down to go: its pause is too long by so much, or a full
 * buffer lost all but so much of its garbage. */
static double share_that_may_fit(const tuning *state, const choice *rung) {
    assessment found = choice_assess(state, rung);
    double share = 1;
    if (found == OVER_PAUSE)
        share = state->max_pause / choice_pause(rung);
    if (found == UNBOUNDED)
        share = 1 - rung->trial.found->figures[LEAKED_BYTES] /
                        (state->survey.heap_per_job * (double)state->base.jobs);
    return fmax(share * LEAP_MARGIN, LONGEST_LEAP);
}

/* Much slower than a default that fits is of no use. */
static void try_choice(const tuning *state, choice *one, const choice *standard, const char *step) {
    double patience = choice_assess(state, standard) == FITS ? 0 : state->budget / 15;
    tuning_measure(state, one, step, fmax(2 * standard->seconds + state->budget / 60, patience));
}

static void climb_down(tuning *state, ladder *ladders, size_t count) {
    for (int rung = 0; rung < MOST_RUNGS; rung++) {
        for (ladder *steps = ladders; steps < ladders + count; steps++) {
            if (!has_rung(steps) || tuning_stopped(state))
                continue;
            if (tuning_spent(state) > RULES_END && state->count > 1) {
                state->cut_short = true;
                return;
            }
            cell settings = state->base;
            settings.policy = rung_of(steps);
            choice *one = tuning_add(state, settings);
            try_choice(state, one, state->standard, "trying rules");
            double next =
                steps->amount * fmin(rung < 2 ? 0.5 : 0.25, share_that_may_fit(state, one));
            if (steps->kind != BY_GROWTH && steps->amount >= 2) /* the last rung is 1 */
                next = fmax(next, 1);
            steps->amount = leads_on(state, steps, one) ? next : 0;
        }
    }
}

static void try_rules(tuning *state) {
    state->standard = tuning_add(state, state->base);
    tuning_measure(state, state->standard, "measuring the default", state->budget);
    if (state->verdict != NO_VERDICT || !tuning_can_collect(state))
        return;
    ladder ladders[] = {ladder_of(state, BY_GROWTH), ladder_of(state, BY_ROOTS),
                        ladder_of(state, BY_JOBS)};
    climb_down(state, ladders, COUNT_OF(ladders));
    /* One job may make more garbage, or more roots, than there is room for with the collector off.
     */
    ladder with_gc_on = ladder_of(state, BY_JOBS_WITH_GC_ON);
    if (!tuning_best_rule(state) && choice_assess(state, state->standard) != FITS)
        climb_down(state, &with_gc_on, 1);
}

/* Whether, in a job beyond those asked for, the script failed or quit, or its reachable growth
 * left no choice within the memory limit. */
static bool ran_too_long(tuning *state) {
    if (state->base.jobs <= state->survey.affordable || tuning_stopped(state))
        return false;
    if (state->survey.growth > 0 && choice_assess(state, state->standard) == OVER_MEMORY &&
        state->standard->trial.found->jobs_done >= state->survey.affordable &&
        !tuning_best_rule(state))
        return true;
    for (size_t i = 0; i < state->count; i++) {
        const measurement *found = state->choices[i].trial.found;
        if (found && found->jobs_done >= state->survey.affordable &&
            (found->exited || found->outcome >= OUTCOME_CRASHED))
            return true;
    }
    return false;
}

/* A rule can lead by luck, so the leader is measured again until one keeps its lead. */
static void settle_finalists(tuning *state) {
    for (int turn = 0; turn < FINALIST_TURNS && tuning_spent(state) < FINALISTS_END; turn++) {
        choice *leader = tuning_best_rule(state);
        if (!leader || leader->trial.repeats >= FINALIST_REPEATS)
            return;
        tuning_remeasure(state, leader, "comparing the best rules");
    }
}

/* Goes through sizes that lead away from the default, until they get worse. */
static void try_sizes(tuning *state, const uint64_t *sizes) {
    best_so_far best = {INFINITY, INFINITY};
    if (choice_assess(state, state->model_standard) == FITS)
        is_past_the_best(&best, state->model_standard);
    for (; *sizes && !tuning_stopped(state); sizes++) {
        if (tuning_spent(state) + state->model_standard->seconds / state->budget > BUFFERS_END) {
            state->cut_short = true;
            return;
        }
        cell settings = tuning_model_cell(state);
        settings.root_buffer = *sizes;
        choice *one = tuning_add(state, settings);
        try_choice(state, one, state->model_standard, "trying root buffers");
        assessment found = choice_assess(state, one);
        bool larger = *sizes > CB_DEFAULT_ROOT_BUFFER;
        if (found == TOO_SLOW || (larger && found != FITS) ||
            (found == FITS && is_past_the_best(&best, one)) ||
            has_nothing_to_gain(state, state->model_standard))
            return;
    }
}

void tuning_search_buffers(tuning *state) {
    if (!state->model || tuning_stopped(state))
        return;
    state->model_standard = &state->choices[0]; /* the default, as the search measured it */
    if (!state->base.strategy) {
        state->model_standard = tuning_add(state, tuning_model_cell(state));
        tuning_measure(state, state->model_standard, "running the model",
                       4 * state->standard->seconds + state->budget / 30);
    }
    if (tuning_stopped(state))
        return;
    if (!state->base.strategy && choice_assess(state, state->model_standard) >= TOO_SLOW) {
        state->no_model = text_printf("%s", state->model_standard->trial.found->message);
        trial_free(&state->choices[--state->count].trial);
        state->model_standard = NULL;
    } else if (state->verdict != REACHABLE_GROWTH && !state->model->traits.leaks_cycles) {
        try_sizes(state, (const uint64_t[]){30000, 100000, 300000, 1000000, 3000000, 0});
        try_sizes(state, (const uint64_t[]){3000, 1000, 300, 100, 30, 10, 0});
    }
}

void tuning_search_rules(tuning *state) {
    if (tuning_stopped(state))
        return;
    try_rules(state);
    if (ran_too_long(state)) {
        tuning_forget_choices(state);
        state->base.jobs = state->survey.affordable;
        try_rules(state);
    }
    if (!tuning_stopped(state) && choice_assess(state, state->standard) >= TOO_SLOW)
        state->failure = text_printf("%s", state->standard->trial.found->message);
    settle_finalists(state);
}
