/* Measures choices within the budget, and holds them against the limits. */
#include "harness/tune/tuning.h"

#include "harness/run/progress.h"
#include "harness/util/clock.h"

#include <assert.h>
#include <math.h>

/* Times this close are a tie, which the smaller heap wins. */
#define AS_FAST 1.03

/* Less than this can be a one-off of set-up. */
#define SMALLEST_LEAK_BYTES 1024

bool tuning_stopped(const tuning *state) { return state->failure || process_interrupted(); }

bool tuning_can_collect(const tuning *state) {
    return !state->base.strategy || !state->base.strategy->traits.leaks_cycles;
}

double tuning_spent(const tuning *state) {
    return (clock_seconds() - state->began) / state->budget;
}

cell tuning_model_cell(const tuning *state) {
    cell settings = state->base;
    settings.strategy = state->model;
    settings.php = NULL;
    return settings;
}

choice *tuning_add(tuning *state, cell settings) {
    assert(state->count < MOST_CHOICES);
    choice *added = &state->choices[state->count++];
    *added = (choice){.trial.cell = settings};
    return added;
}

void tuning_measure(const tuning *state, choice *one, const char *step, double timeout) {
    if (tuning_stopped(state) || (one->trial.found && !trial_is_ok(&one->trial)))
        return;
    double began = clock_seconds();
    progress_set(tuning_spent(state), "%s", step);
    one->trial.cell.timeout = timeout;
    trial_measure(&one->trial);
    one->seconds = clock_seconds() - began;
}

void tuning_remeasure(const tuning *state, choice *one, const char *step) {
    tuning_measure(state, one, step, 4 * one->seconds + state->budget / 10);
}

void tuning_forget_choices(tuning *state) {
    while (state->count > 0)
        trial_free(&state->choices[--state->count].trial);
}

double reachable_at(const tuning *state, uint64_t job) {
    const survey *known = &state->survey;
    return fmax(known->most_live,
                known->live + fmax(known->growth, 0) * ((double)job - (double)known->probed));
}

double choice_seconds(const choice *one) {
    return trial_estimate(&one->trial, WALL_SECONDS).median;
}

/* From the probe's samples; before the first, on a line from nothing, which errs on the low side.
 */
static double reachable_by(const survey *known, double job) {
    double jobs = 0, bytes = 0;
    point points[SERIES_MOST_POINTS];
    size_t count = series_outline(&known->samples.samples, points);
    for (size_t i = 0; i < count; i++) {
        double next_jobs = (double)points[i].job, next_bytes = (double)points[i].value;
        if (job < next_jobs)
            return bytes + (next_bytes - bytes) * (job - jobs) / (next_jobs - jobs);
        jobs = next_jobs;
        bytes = next_bytes;
    }
    return bytes + fmax(known->growth, 0) * (job - jobs);
}

/* A run that is shorter than the jobs asked for is charged the reachable bytes that it missed. */
double choice_peak(const tuning *state, const choice *one) {
    if (!trial_is_ok(&one->trial))
        return NAN;
    const measurement *found = one->trial.found;
    const survey *known = &state->survey;
    double missed =
        found->jobs_done < known->asked
            ? reachable_at(state, known->asked) - reachable_by(known, (double)found->jobs_done)
            : 0;
    return found->figures[PEAK_BYTES] + fmax(missed, 0);
}

double choice_pause(const choice *one) {
    double pause = trial_estimate(&one->trial, PAUSE_MAX).median;
    return isnan(pause) ? trial_estimate(&one->trial, JOB_MAX).median : pause;
}

bool choice_is_rule(const choice *one) {
    const policy *rule = &one->trial.cell.policy;
    return rule->every || rule->roots || rule->growth;
}

/* A heap that never grows gives a growth rule nothing to collect, however long the run. */
static assessment assess_rule(const tuning *state, const choice *one) {
    uint64_t allowed = one->trial.cell.policy.growth;
    if (one->trial.found->figures[POLICY_COLLECTIONS] >= CONFIRMING_COLLECTIONS)
        return FITS;
    return allowed && state->survey.heap_per_job == 0 &&
                   choice_peak(state, one) + (double)allowed <= state->usable
               ? FITS
               : UNCONFIRMED;
}

/* A buffer that has not filled yet will hold its threshold's worth of garbage before it does. */
static assessment assess_buffer(const tuning *state, const choice *one) {
    const survey *known = &state->survey;
    const double *figures = one->trial.found->figures;
    double garbage_per_job = known->heap_per_job - fmax(known->growth, 0);
    if (figures[TOTAL_RUNS] == 0 && garbage_per_job > 0 && known->roots_per_job > 0 &&
        known->live + garbage_per_job * figures[THRESHOLD] / known->roots_per_job > state->usable)
        return UNBOUNDED;
    bool enlarged = one->trial.cell.root_buffer > CB_DEFAULT_ROOT_BUFFER;
    return enlarged && figures[TOTAL_RUNS] < CONFIRMING_COLLECTIONS ? UNCONFIRMED : FITS;
}

assessment choice_assess(const tuning *state, const choice *one) {
    const measurement *found = one->trial.found;
    if (!found)
        return FAILED;
    if (found->outcome == OUTCOME_OUT_OF_MEMORY)
        return OVER_MEMORY;
    if (found->outcome != OUTCOME_OK)
        return found->outcome == OUTCOME_TIMEOUT ? TOO_SLOW : FAILED;
    if (found->figures[LEAKED_BYTES] > fmax(SMALLEST_LEAK_BYTES, (double)found->jobs_done))
        return UNBOUNDED;
    if (choice_peak(state, one) > state->usable)
        return OVER_MEMORY;
    assessment bound = choice_is_rule(one) ? assess_rule(state, one) : assess_buffer(state, one);
    if (bound == FITS && state->max_pause > 0 && choice_pause(one) > state->max_pause)
        return OVER_PAUSE;
    return bound;
}

static bool is_contender(const tuning *state, const choice *one) {
    return choice_is_rule(one) && !one->confirming && !one->withdrawn &&
           choice_assess(state, one) == FITS;
}

choice *tuning_best_rule(tuning *state) {
    double fastest = INFINITY;
    for (size_t i = 0; i < state->count; i++)
        if (is_contender(state, &state->choices[i]))
            fastest = fmin(fastest, choice_seconds(&state->choices[i]));
    choice *best = NULL;
    for (size_t i = 0; i < state->count; i++) {
        choice *one = &state->choices[i];
        if (is_contender(state, one) && choice_seconds(one) <= fastest * AS_FAST &&
            (!best || choice_peak(state, one) < choice_peak(state, best)))
            best = one;
    }
    return best;
}
