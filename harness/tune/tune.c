/* `cyclebench tune`: its options, its engines, and the steps in order. */
#include "harness/tune/tune.h"

#include "harness/results/document.h"
#include "harness/run/engines.h"
#include "harness/run/progress.h"
#include "harness/tune/tuning.h"
#include "harness/util/clock.h"

enum { DEFAULT_BUDGET_SECONDS = 60 };

/* A model charges counted bytes, and real PHP whole chunks. */
#define USABLE_SHARE_ON_A_MODEL 0.75

typedef struct tune_options {
    cli_names workloads, parameters;
    const char *php_path;
    results_output output;
} tune_options;

static const char about[] =
    "Search root buffer sizes and between-job rules, confirm the fastest that meets the limits\n"
    "against the default, and print the PHP to paste.\n\n"
    "  cyclebench tune -w syntax-tree --memory-limit 128M\n"
    "  cyclebench tune -w worker.php --php php --memory-limit 256M --max-pause 20ms";

static void parse_options(tune_options *to, tuning *state, int argc, char **argv) {
    const cli_option options[] = {
        {"workload", 'w', "X|FILE.php", "the workload, or a script with a function job($n)",
         cli_name_list, .target = &to->workloads},
        {"strategy", 's', "STRATEGY", "the model (default the newest PHP, or the one like --php)",
         cli_strategy, .target = &state->model},
        {"php", 0, "PATH", "search and confirm on this real PHP, 7.3 or later", cli_text,
         .target = &to->php_path},
        {"memory-limit", 0, "SIZE", "PHP's memory_limit (default 2G)", cli_size,
         &state->base.memory_limit, .least = 1},
        {"max-pause", 0, "T", "the longest pause allowed (default any)", cli_seconds,
         .target = &state->max_pause},
        {"jobs", 'n', "N", "jobs that must fit (default the workload's own; 1000 for a script)",
         cli_count, &state->base.jobs, .least = 1},
        {"param", 'p', "NAME=VALUE", "a size or shape of the workload", cli_text_list,
         .target = &to->parameters},
        {"budget", 0, "T", "time for the whole tuning (default 60s)", cli_seconds,
         .target = &state->budget},
        RESULTS_OUTPUT_OPTIONS(&to->output),
        {0}};
    cli_parse(&(cli_command){"-w X|FILE.php [OPTION...]", about, options, 0}, argc, argv);
}

/* The first registered model of the newest PHP that is no newer than this one. */
static const cb_strategy *model_for(uint32_t version_id) {
    const cb_strategy *best = cb_strategy_at(0);
    for (size_t i = 1; i < cb_strategy_count(); i++) {
        const cb_strategy *next = cb_strategy_at(i);
        if (next->php_version / 100 <= version_id / 100 && next->php_version > best->php_version)
            best = next;
    }
    return best;
}

static void choose_engines(tuning *state, subject *chosen) {
    const real_php *php = state->base.php;
    state->no_model = subject_open(chosen);
    if (state->no_model && (state->model || !php))
        subject_refuse(state->no_model);
    if (!state->no_model && !state->model)
        state->model = model_for(php ? php->version_id : UINT32_MAX);
    if (php)
        subject_open_twin(chosen);
    state->base.subject = chosen;
    state->base.strategy = php ? NULL : state->model;
    state->usable = (double)state->base.memory_limit * (php ? 1 : USABLE_SHARE_ON_A_MODEL);
}

static int publish(const tuning *state, const results_output *output, int argc, char **argv) {
    if (state->failure) {
        cli_say("cannot tune %s: %s", state->base.subject->name, state->failure);
        return STATUS_FAILED;
    }
    if (process_interrupted())
        cli_say("interrupted before a verdict");
    json_t *document = tuning_document(state, argc, argv);
    int status = results_publish(document, output, tuning_print);
    json_decref(document);
    return status;
}

int tune_command(int argc, char **argv) {
    tune_options options = {0};
    tuning state = {
        .base = {.root_buffer = CB_DEFAULT_ROOT_BUFFER, .memory_limit = DEFAULT_MEMORY_LIMIT},
        .budget = DEFAULT_BUDGET_SECONDS,
        .began = clock_seconds()};
    parse_options(&options, &state, argc, argv);
    subjects chosen = subjects_choose(&options.workloads, &options.parameters);
    if (chosen.count != 1)
        cli_fail(
            "tune takes one workload: give -w with a name from `cyclebench list`, or FILE.php");
    results_check_output(&options.output, &options.workloads);
    real_php php;
    if (options.php_path) {
        php = real_php_open(options.php_path);
        state.base.php = &php;
    }
    choose_engines(&state, chosen.items);

    process_catch_interrupts();
    tuning_survey(&state);
    tuning_search_rules(&state);
    tuning_confirm_rule(&state);
    tuning_search_buffers(&state);
    tuning_finish_on_model(&state);
    progress_clear();
    int status = publish(&state, &options.output, argc, argv);

    tuning_forget_choices(&state);
    free(state.failure);
    free(state.no_model);
    subjects_free(&chosen);
    return status;
}
