/*
 * Reaches the verdict. The search's leader was picked for being fast, so its own times flatter it:
 * it meets the default again in fresh, interleaved runs, and only those count.
 */
#include "harness/tune/tuning.h"

#include <math.h>

#define CONFIRMATION_END 0.95

enum { FEWEST_ROUNDS = 3, MOST_ROUNDS = 9, MOST_CHALLENGERS = 4 };

static choice *fresh(tuning *state, const choice *searched) {
    choice *again = tuning_add(state, searched->trial.cell);
    again->seconds = searched->seconds;
    again->confirming = true;
    return again;
}

/* Rounds go on while the budget lasts, and end at once if the challenger cannot win. */
static void interleave(tuning *state, choice *standard, choice *challenger, int least, int most) {
    for (int round = 0; round < most && !tuning_stopped(state); round++) {
        double cost = challenger ? challenger->seconds : 0;
        if (round == 0 || trial_is_ok(&standard->trial))
            cost += standard->seconds;
        if (round >= least && tuning_spent(state) + cost / state->budget > CONFIRMATION_END)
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
    for (int attempt = 0; attempt < MOST_CHALLENGERS && !tuning_stopped(state); attempt++) {
        choice *leader = tuning_best_rule(state);
        if (attempt > 0 && (!leader || tuning_spent(state) > CONFIRMATION_END))
            break;
        state->standard = fresh(state, searched_standard);
        choice *challenger = leader ? fresh(state, leader) : NULL;
        interleave(state, state->standard, challenger, FEWEST_ROUNDS,
                   leader ? MOST_ROUNDS : FEWEST_ROUNDS);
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

static bool is_on_deciding_engine(const tuning *state, const choice *one) {
    return one->trial.cell.strategy == state->base.strategy &&
           one->trial.cell.root_buffer == state->base.root_buffer;
}

/* How many times over its worst limit a choice is. One that died is ranked after all that did
 * not, by how far it got. */
static double overshoot(const tuning *state, const choice *one) {
    const double died = 1e9;
    assessment found = choice_assess(state, one);
    if (found == FITS || found >= UNCONFIRMED)
        return INFINITY;
    if (!trial_is_ok(&one->trial))
        return died + 1 / ((double)one->trial.found->jobs_done + 1);
    return fmax(choice_peak(state, one) / state->usable,
                state->max_pause > 0 ? choice_pause(one) / state->max_pause : 0);
}

static choice *find_nearest_miss(tuning *state) {
    choice *nearest = state->standard;
    for (choice *one = state->choices; one < state->choices + state->count; one++)
        if (is_on_deciding_engine(state, one) && overshoot(state, one) < overshoot(state, nearest))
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

static choice *fastest_buffer(tuning *state) {
    choice *best = NULL;
    for (choice *one = state->choices; one < state->choices + state->count; one++)
        if (one->trial.cell.strategy && !choice_is_rule(one) && !one->confirming &&
            choice_assess(state, one) == FITS &&
            (!best || choice_seconds(one) < choice_seconds(best)))
            best = one;
    return best;
}

/* Another size is named only if it is still ahead of the default after a few more runs of both. */
static void choose_buffer(tuning *state) {
    choice *usual = state->model_standard, *best = fastest_buffer(state);
    if (best && best != usual)
        interleave(state, usual, best, 0, FEWEST_ROUNDS - 1);
    bool usual_fits = choice_assess(state, usual) == FITS;
    if (best && choice_assess(state, best) == FITS &&
        (!usual_fits || (usual->trial.found->figures[TOTAL_RUNS] > 0 &&
                         choice_seconds(best) * WORTHWHILE_SPEED_UP < choice_seconds(usual))))
        state->best_buffer = best;
    else if (usual_fits)
        state->best_buffer = usual;
}

static void predict(tuning *state) {
    state->model_challenger = fresh(state, state->challenger);
    state->model_challenger->trial.cell.strategy = state->model;
    interleave(state, state->model_standard, state->model_challenger, 0, FEWEST_ROUNDS - 1);
    if (!state->model_challenger->trial.found)
        tuning_remeasure(state, state->model_challenger, "running the model");
}

void tuning_confirm(tuning *state) {
    if (state->verdict != NO_VERDICT || tuning_stopped(state))
        return;
    if (state->model_standard && state->model->traits.collects_cycles)
        choose_buffer(state);
    confirm_best_rule(state);
    if (!tuning_stopped(state))
        reach_verdict(state);
    if (state->verdict == CHANGE && state->model_standard && !state->base.strategy)
        predict(state);
}
