/*
 * Three first runs: one that finds what stays reachable, one of the default, and one that never
 * collects, for the rates at which the heap and the root buffer fill. From them comes the number
 * of jobs on which the choices are compared.
 */
#include "harness/tune/tuning.h"

#include <math.h>

/* Shares of the budget that the jobs of one run may take. */
#define PROBE_SHARE (1.0 / 10)
#define RUN_SHARE (1.0 / 20)
#define LENGTHENED_SHARE (1.0 / 24)

/* The probe may pass the limit by this much, to show by how much reachable bytes do. */
#define PROBE_HEADROOM (UINT64_C(512) << 20)

/* Changes this small are the driver's own buffer, not the workload. */
#define REACHABLE_JITTER_BYTES 1024
#define HEAP_JITTER_BYTES 8192

enum { SMALLEST_GUARD_BYTES = 1 << 20, MOST_LENGTHENING = 10 };

/* Anything but running out of memory ends the tuning. */
static choice take(tuning *state, cell settings, double share) {
    choice run = {.trial.cell = settings};
    run.trial.cell.duration = state->budget * share;
    tuning_measure(state, &run, "surveying the workload", state->budget);
    const measurement *found = run.trial.found;
    if (found && found->outcome == OUTCOME_TIMEOUT)
        state->failure = text_printf("one run does not fit in the budget of %s; raise --budget",
                                     format_seconds(state->budget).text);
    else if (found && found->outcome > OUTCOME_OUT_OF_MEMORY)
        state->failure = text_printf("%s", found->message);
    else if (found && found->single_job)
        cli_fail("%s has no function job($n); tune chooses what to do between jobs, so move the "
                 "repeated work into one",
                 settings.subject->name);
    return run;
}

static void note_reachable(survey *known, const measurement *found) {
    const growth *samples = &found->reachable;
    known->samples = *samples;
    if (found->exited)
        known->asked = found->jobs_done;
    point points[SERIES_MOST_POINTS];
    size_t count = series_outline(&samples->samples, points);
    for (size_t i = 0; i < count; i++) {
        known->probed = points[i].job;
        known->live = (double)points[i].value;
        known->most_live = fmax(known->most_live, known->live);
    }
    known->growth = growth_per_job(samples);
    if (known->growth * (double)known->probed < REACHABLE_JITTER_BYTES)
        known->growth = 0;
}

static void survey_reachable(tuning *state) {
    cell settings = state->base;
    settings.probe = true;
    settings.memory_limit += PROBE_HEADROOM;
    settings.policy =
        (policy){.gc_off = !settings.strategy || !settings.strategy->traits.loses_roots,
                 .growth = (uint64_t)fmin(fmax(state->usable / 8, SMALLEST_GUARD_BYTES),
                                          (double)PROBE_HEADROOM / 8)};
    choice run = take(state, settings, PROBE_SHARE);
    if (!tuning_stopped(state) && !trial_is_ok(&run.trial) && run.trial.found->jobs_done > 1) {
        settings.jobs = run.trial.found->jobs_done * 3 / 4;
        trial_free(&run.trial);
        run = take(state, settings, PROBE_SHARE);
    }
    if (trial_is_ok(&run.trial))
        note_reachable(&state->survey, run.trial.found);
    trial_free(&run.trial);
}

/* How far the heap's high-water mark rose over the second half of the jobs. */
static double heap_rate(const measurement *found) {
    point points[SERIES_MOST_POINTS];
    size_t count = series_outline(&found->timeline, points);
    double halfway = 0, highest = 0;
    uint64_t halfway_job = 0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, (double)points[i].value);
        if (points[i].job <= found->jobs_done / 2) {
            halfway = highest;
            halfway_job = points[i].job;
        }
    }
    if (highest - halfway < HEAP_JITTER_BYTES)
        return 0;
    return (highest - halfway) / fmax((double)(found->jobs_done - halfway_job), 1);
}

static void probe_rates(tuning *state) {
    cell settings = state->base;
    settings.policy.gc_off = true;
    choice run = take(state, settings, RUN_SHARE);
    const measurement *found = run.trial.found;
    if (!tuning_stopped(state)) {
        state->survey.heap_per_job = heap_rate(found);
        state->survey.roots_per_job = found->figures[ROOTS] / fmax((double)found->jobs_done, 1);
    }
    trial_free(&run.trial);
}

/*
 * Enough jobs for the rarest rule that the memory allows to collect three times, as far as the
 * budget goes. A heap that keeps growing is not let grow far, or the limits would be held against
 * a larger program than the one asked about.
 */
static uint64_t lengthened(const tuning *state, const measurement *standard) {
    const survey *known = &state->survey;
    double jobs = (double)known->affordable, live = reachable_at(state, known->asked);
    double room = state->usable - live;
    if (known->affordable < known->asked || !(known->heap_per_job > 0) || !(room > 0) ||
        !(standard->wall_seconds > 0))
        return known->affordable;
    double wanted = fmin((CONFIRMING_COLLECTIONS + 0.5) * room / known->heap_per_job,
                         state->budget * LENGTHENED_SHARE * (double)standard->jobs_done /
                             standard->wall_seconds);
    if (standard->figures[TOTAL_RUNS] >= CONFIRMING_COLLECTIONS)
        wanted = fmin(wanted, MOST_LENGTHENING * jobs);
    if (known->growth > 0)
        wanted = fmin(wanted, jobs + fmin(room / 4, live / (state->max_pause > 0 ? 10 : 2)) /
                                         known->growth);
    if (wanted <= jobs)
        return known->affordable;
    double step = pow(10, fmax(floor(log10(wanted)) - 1, 0));
    return (uint64_t)fmax(floor(wanted / step) * step, jobs);
}

void tuning_survey(tuning *state) {
    survey *known = &state->survey;
    state->base.jobs = cell_job_bound(&state->base);
    *known = (survey){.asked = state->base.jobs, .live = NAN, .most_live = NAN, .growth = NAN};
    survey_reachable(state);
    if (reachable_at(state, known->asked) > (double)state->base.memory_limit)
        state->verdict = REACHABLE_GROWTH;

    state->base.jobs = known->asked;
    choice standard = take(state, state->base, RUN_SHARE);
    if (!tuning_stopped(state)) {
        const measurement *found = standard.trial.found;
        known->affordable = trial_is_ok(&standard.trial) ? found->jobs_done : known->asked;
        if (!trial_is_ok(&standard.trial) && known->probed && state->verdict == NO_VERDICT)
            known->affordable = known->probed;
        state->base.jobs = known->affordable;
    }
    if (state->verdict == NO_VERDICT)
        probe_rates(state);
    if (state->verdict == NO_VERDICT && !tuning_stopped(state) && tuning_can_collect(state))
        state->base.jobs = lengthened(state, standard.trial.found);
    trial_free(&standard.trial);
}
