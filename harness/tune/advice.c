/* Turns a finished tuning into its results file: the entries, the verdict and its sentences. */
#include "harness/tune/tuning.h"

#include "harness/results/document.h"

#include <math.h>

static const char *const verdict_names[] = {[NO_VERDICT] = "",
                                            [CHANGE] = "change",
                                            [KEEP_DEFAULT] = "keep-default",
                                            [INFEASIBLE] = "infeasible",
                                            [REACHABLE_GROWTH] = "reachable-growth"};

static const char *const assessment_names[] = {
    [FITS] = "fits",           [OVER_MEMORY] = "over-memory", [OVER_PAUSE] = "over-pause",
    [UNBOUNDED] = "unbounded", [UNCONFIRMED] = "unconfirmed", [TOO_SLOW] = "too-slow",
    [FAILED] = "failed"};

static json_t *entry_of(const tuning *state, const choice *one) {
    if (!one || !one->trial.found)
        return json_null();
    json_t *entry = trial_entry(&one->trial);
    assessment found = one->withdrawn ? UNCONFIRMED : choice_assess(state, one);
    json_object_set_new(entry, "assessment", json_string(assessment_names[found]));
    return entry;
}

static char *describe_choice(const choice *one) {
    const policy *rule = &one->trial.cell.policy;
    if (!choice_is_rule(one))
        return text_printf("the default");
    const char *start = rule->gc_off ? "gc_disable() and a collection" : "an extra collection";
    if (rule->growth)
        return text_printf("%s whenever the heap has grown by %s", start,
                           format_size_option(rule->growth).text);
    if (rule->roots)
        return text_printf("%s at %s roots", start, format_count((double)rule->roots).text);
    if (rule->every == 1)
        return text_printf("%s after every job", start);
    return text_printf("%s every %s jobs", start, format_count((double)rule->every).text);
}

/* What is wrong with a choice that does not fit, to follow "which". */
static char *describe_miss(const tuning *state, const choice *one) {
    const measurement *found = one->trial.found;
    assessment fault = choice_assess(state, one);
    if (!trial_is_ok(&one->trial))
        return text_printf("runs out of memory at job %s",
                           format_count((double)found->jobs_done).text);
    if (fault == OVER_MEMORY)
        return text_printf("needs %s of the %s allowed", format_bytes(choice_peak(state, one)).text,
                           format_bytes(state->usable).text);
    if (fault == OVER_PAUSE)
        return text_printf("pauses for %s where %s is allowed",
                           format_seconds(choice_pause(one)).text,
                           format_seconds(state->max_pause).text);
    if (found->figures[LEAKED_BYTES] > 0)
        return text_printf("leaks %s in %s jobs", format_bytes(found->figures[LEAKED_BYTES]).text,
                           format_count((double)found->jobs_done).text);
    return text_printf("would pass the memory allowed before its first collection");
}

/* "LEAD A, which MISS.": `missed` is the choice that does not fit. */
static char *summary_with_miss(const tuning *state, const char *lead, const choice *missed) {
    char *name = describe_choice(missed), *miss = describe_miss(state, missed);
    char *summary = text_printf("%s %s, which %s.", lead, name, miss);
    free(name);
    free(miss);
    return summary;
}

static char *summary_of_change(const tuning *state) {
    char *rule = describe_choice(state->challenger), *summary;
    char *lead = text_printf("Use %s: it meets the limits, unlike", rule);
    if (choice_assess(state, state->standard) != FITS)
        summary = summary_with_miss(state, lead, state->standard);
    else
        summary =
            text_printf("Use %s: %.2f times as fast as the default, with a peak of %s "
                        "against %s.",
                        rule, choice_seconds(state->standard) / choice_seconds(state->challenger),
                        format_bytes(choice_peak(state, state->challenger)).text,
                        format_bytes(choice_peak(state, state->standard)).text);
    free(lead);
    free(rule);
    return summary;
}

static const char *why_keep(const tuning *state) {
    if (state->standard->trial.found->figures[TOTAL_RUNS] == 0)
        return "the collector never runs, so there is nothing to gain";
    if (!state->challenger)
        return "it meets the limits, and no rule that was tried does so as quickly";
    if (choice_seconds(state->challenger) >= choice_seconds(state->standard))
        return "no rule that meets the limits is faster";
    return "the best rule's gain is within the noise, or under 5%";
}

static char *summary_of(const tuning *state) {
    switch (state->verdict) {
    case CHANGE:
        return summary_of_change(state);
    case KEEP_DEFAULT:
        return text_printf("Keep the default: %s.", why_keep(state));
    case INFEASIBLE:
        return summary_with_miss(state, "No choice meets these limits. The nearest miss is",
                                 state->nearest_miss);
    default:
        return text_printf("No GC setting will help: reachable bytes alone come to %s within %s "
                           "jobs, and the limit is %s.",
                           format_bytes(reachable_at(state, state->survey.asked)).text,
                           format_count((double)state->survey.asked).text,
                           format_bytes((double)state->base.memory_limit).text);
    }
}

static double limit_at_job(const tuning *state) {
    const survey *known = &state->survey;
    if (!(known->growth > 0))
        return NAN;
    double room = (double)state->base.memory_limit - known->live;
    return fmax(floor((double)known->probed + room / known->growth), 0);
}

static void PRINTF_LIKE(2, 3) add_note(json_t *notes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *note = text_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(notes, results_text(note));
    free(note);
}

static void note_growth(json_t *notes, const tuning *state) {
    const survey *known = &state->survey;
    if (known->growth > 0)
        add_note(notes,
                 "Reachable growth: %s a job, which reaches the limit at about job %s. No "
                 "collector frees it: drop the references, or recycle the worker before then.",
                 format_bytes(known->growth).text, format_count(limit_at_job(state)).text);
    else if (known->growth == 0)
        add_note(notes, "Reachable growth: none. Reachable bytes stay at %s.",
                 format_bytes(known->live).text);
    else
        add_note(notes, "Reachable growth: unknown, as too few jobs finished.");
}

static void note_buffer(json_t *notes, const tuning *state) {
    if (state->no_model)
        add_note(notes,
                 "No model runs this script (%s), so there is no prediction and no best "
                 "root buffer.",
                 state->no_model);
    if (!state->model_standard || state->verdict == REACHABLE_GROWTH ||
        state->model->traits.leaks_cycles)
        return;
    const choice *best = state->best_buffer, *usual = state->model_standard;
    if (!best) {
        add_note(notes, "Best root buffer: no size that was tried meets the limits on %s.",
                 state->model->name);
        return;
    }
    uint64_t size = best->trial.cell.root_buffer,
             largest = state->model->traits.largest_root_buffer;
    char *gain = best == usual || !trial_is_ok(&usual->trial)
                     ? text_printf("%s", best == usual ? ", the default," : "")
                     : text_printf(", %.2f times as fast as the default,",
                                   choice_seconds(usual) / choice_seconds(best));
    add_note(
        notes, "Best root buffer: %s roots%s on the model %s. That is a compile-time choice%s.",
        format_count((double)size).text, gain, state->model->name,
        largest && size > largest ? ", and hypothetical: the real engine cannot be compiled with it"
                                  : "");
    free(gain);
}

static void note_method(json_t *notes, const tuning *state) {
    figure_text asked = format_count((double)state->survey.asked);
    figure_text run = format_count((double)state->base.jobs);
    if (state->base.jobs > state->survey.asked)
        add_note(notes,
                 "Runs were lengthened from %s to %s jobs, so that rare rules collect three times.",
                 asked.text, run.text);
    if (state->base.jobs < state->survey.asked)
        add_note(notes,
                 "Runs were shortened from %s to %s jobs to fit the budget, and peaks allow for "
                 "what is reachable later; raise --budget to run them all.",
                 asked.text, run.text);
    if (state->verdict == CHANGE &&
        state->challenger->trial.found->figures[POLICY_COLLECTIONS] < CONFIRMING_COLLECTIONS)
        add_note(notes, "The heap does not grow, so no length of run makes this rule collect. It "
                        "bounds any garbage that does appear.");
    if (state->verdict == KEEP_DEFAULT && state->challenger &&
        state->standard->trial.found->figures[TOTAL_RUNS] > 0 &&
        choice_seconds(state->challenger) * WORTHWHILE_SPEED_UP < choice_seconds(state->standard))
        add_note(notes, "The best rule led, but the intervals overlap; a larger --budget or a "
                        "quieter machine may settle it.");
    if (state->cut_short)
        add_note(notes, "The budget ended the search early; a larger --budget tries more choices.");
    if (state->base.strategy && state->verdict != REACHABLE_GROWTH)
        add_note(notes, "25%% of the memory limit was kept spare, since real PHP charges whole "
                        "chunks; add --php PATH to measure on your own binary.");
}

static json_t *notes_of(const tuning *state) {
    json_t *notes = json_array();
    note_growth(notes, state);
    note_buffer(notes, state);
    note_method(notes, state);
    return notes;
}

static json_t *own_text(char *text) {
    json_t *value = text ? results_text(text) : json_null();
    free(text);
    return value;
}

static json_t *prediction_of(const tuning *state) {
    if (state->base.strategy || !state->model_standard)
        return json_null();
    return json_pack("{so so}", "default", entry_of(state, state->model_standard), "recommended",
                     entry_of(state, state->verdict == KEEP_DEFAULT ? state->model_standard
                                                                    : state->model_challenger));
}

static void add_verdict(json_t *document, const tuning *state) {
    const choice *advised = state->verdict == CHANGE         ? state->challenger
                            : state->verdict == KEEP_DEFAULT ? state->standard
                                                             : NULL;
    json_t *fields = json_pack(
        "{ss so so so s{so so so} s{so so} so so so so so so}", "verdict",
        verdict_names[state->verdict], "summary", own_text(summary_of(state)), "notes",
        notes_of(state), "php",
        own_text(state->verdict == CHANGE ? policy_snippet(&advised->trial.cell.policy) : NULL),
        "limits", "memory_limit", results_number((double)state->base.memory_limit), "usable_bytes",
        results_number(state->usable), "max_pause_seconds",
        results_number(state->max_pause > 0 ? state->max_pause : (double)NAN), "reachable_growth",
        "bytes_per_job", results_number(round(state->survey.growth * 100) / 100), "limit_at_job",
        results_number(limit_at_job(state)), "default", entry_of(state, state->standard),
        "recommended", entry_of(state, advised), "best_rule", entry_of(state, state->challenger),
        "nearest_miss", entry_of(state, state->nearest_miss), "best_root_buffer",
        entry_of(state, state->best_buffer), "prediction", prediction_of(state));
    json_object_update_new(document, must(fields));
}

json_t *tuning_document(const tuning *state, int argc, char **argv) {
    json_t *document = results_create(argc, argv);
    if (!tuning_stopped(state))
        add_verdict(document, state);
    for (const choice *one = state->choices; one < state->choices + state->count; one++)
        if (one->trial.found && !one->confirming)
            json_array_append_new(json_object_get(document, "results"), entry_of(state, one));
    return document;
}
