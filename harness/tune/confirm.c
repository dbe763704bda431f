/*
 * Reaches the verdict. The search's leader was picked for being fast, so its own times flatter it:
 * it meets the default again in fresh, interleaved runs, and only those count.
 */
#include "harness/tune/tuning.h"

#include <math.h>

enum { FEWEST_ROUNDS = 3, MOST_ROUNDS = 9, MOST_CHALLENGERS = 4 };

static choice *fresh(tuning *state, const choice *searched) {
    choice *again = tuning_add(state, searched->trial.cell);
    again->seconds = searched->seconds;
    again->confirming = true;
    return again;
}

/* Rounds go on while the budget lasts, and end at once if the challenger cannot win. */
static void interleave(tuning *state, choice *standard, choice *challenger, int least, int most,
                       double end) {
    for (int round = 0; round < most && !tuning_stopped(state); round++) {
        double cost = challenger ? challenger->seconds : 0;
        if (round == 0 || trial_is_ok(&standard->trial))
            cost += standard->seconds;
        if (round >= least && tuning_spent(state) + cost / state->budget > end)
            return;
        tuning_remeasure(state, standard, "confirming");
        if (!challenger)
            continue;
        tuning_remeasure(state, challenger, "confirming");
        if (!trial_is_ok(&challenger->trial) ||
            (round + 1 >= FEWEST_ROUNDS && choice_assess(state, challenger) == OVER_PAUSE))
            return;
    }
}

static void confirm_best_rule(tuning *state) {
    const choice *searched_standard = state->standard;
    double end = state->model ? CONFIRMATION_END : MODEL_END;
    for (int attempt = 0; attempt < MOST_CHALLENGERS && !tuning_stopped(state); attempt++) {
        choice *leader = tuning_best_rule(state);
        if (attempt > 0 && (!leader || tuning_spent(state) > end))
            break;
        state->standard = fresh(state, searched_standard);
        choice *challenger = leader ? fresh(state, leader) : NULL;
        interleave(state, state->standard, challenger, FEWEST_ROUNDS,
                   leader ? MOST_ROUNDS : FEWEST_ROUNDS, end);
        if (!leader)
            return;
        if (choice_assess(state, challenger) == FITS) {
            state->challenger = challenger;
            return;
        }
        leader->withdrawn = true;
    }
    state->cut_short |= tuning_best_rule(state) != NULL;
}

/* A default that never runs the collector has no time to give up. */
static bool is_clear_gain(const choice *challenger, const choice *standard) {
    estimate gained = trial_estimate(&challenger->trial, WALL_SECONDS);
    estimate usual = trial_estimate(&standard->trial, WALL_SECONDS);
    return standard->trial.found->figures[TOTAL_RUNS] > 0 && gained.high < usual.low &&
           gained.median * WORTHWHILE_SPEED_UP < usual.median;
}

/* How many times over its worst limit a choice is. After those come the choices that do not
 * bound garbage, and then those that died, by how far they got. */
static double overshoot(const tuning *state, const choice *one) {
    const double unbounded = 1e6, died = 1e9;
    assessment found = choice_assess(state, one);
    if (found == FITS || found >= UNCONFIRMED)
        return INFINITY;
    if (!trial_is_ok(&one->trial))
        return died + 1 / ((double)one->trial.found->jobs_done + 1);
    if (found == UNBOUNDED)
        return unbounded + choice_peak(state, one) / state->usable;
    return fmax(choice_peak(state, one) / state->usable,
                state->max_pause > 0 ? fmin(choice_pause(one) / state->max_pause, unbounded) : 0);
}

static choice *find_nearest_miss(tuning *state) {
    choice *nearest = state->standard;
    for (choice *one = state->choices; one < state->choices + state->count; one++)
        if (overshoot(state, one) < overshoot(state, nearest))
            nearest = one;
    return nearest;
}

static void reach_verdict(tuning *state) {
    assessment usual = choice_assess(state, state->standard);
    if (usual >= TOO_SLOW) {
        state->failure = text_printf("%s", state->standard->trial.found->message);
    } else if (state->challenger &&
               (usual != FITS || is_clear_gain(state->challenger, state->standard))) {
        state->verdict = CHANGE;
    } else if (usual == FITS) {
        state->verdict = KEEP_DEFAULT;
    } else {
        state->verdict = INFEASIBLE;
        state->nearest_miss = find_nearest_miss(state);
    }
}

static choice *fastest_other_buffer(tuning *state) {
    choice *best = NULL;
    for (choice *one = state->choices; one < state->choices + state->count; one++)
        if (one->trial.cell.root_buffer != CB_DEFAULT_ROOT_BUFFER &&
            choice_assess(state, one) == FITS &&
            (!best || choice_seconds(one) < choice_seconds(best)))
            best = one;
    return best;
}

/* Timings alone do not name another size: it must also spend less time in the collector. */
static bool beats_default_buffer(const tuning *state, const choice *other) {
    const choice *usual = state->model_standard;
    if (choice_assess(state, usual) != FITS)
        return true;
    return choice_seconds(other) * WORTHWHILE_SPEED_UP < choice_seconds(usual) &&
           trial_estimate(&other->trial, GC_SECONDS).median <
               trial_estimate(&usual->trial, GC_SECONDS).median;
}

static void choose_buffer(tuning *state) {
    choice *other = fastest_other_buffer(state);
    if (other && beats_default_buffer(state, other))
        state->best_buffer = other;
    else if (choice_assess(state, state->model_standard) == FITS)
        state->best_buffer = state->model_standard;
}

static void predict(tuning *state) {
    state->model_challenger = fresh(state, state->challenger);
    state->model_challenger->trial.cell.strategy = state->model;
    state->model_challenger->trial.cell.php = NULL;
    tuning_remeasure(state, state->model_challenger, "running the model");
    interleave(state, state->model_standard, state->model_challenger, 0, FEWEST_ROUNDS - 1,
               MODEL_END);
}

void tuning_confirm_rule(tuning *state) {
    if (state->verdict != NO_VERDICT || tuning_stopped(state))
        return;
    confirm_best_rule(state);
    if (!tuning_stopped(state))
        reach_verdict(state);
}

void tuning_finish_on_model(tuning *state) {
    if (!state->model_standard || state->verdict == REACHABLE_GROWTH || tuning_stopped(state))
        return;
    if (state->verdict == CHANGE && !state->base.strategy)
        predict(state);
    if (!state->model->traits.leaks_cycles)
        choose_buffer(state);
}
