/* `cyclebench run`: options, a plan of cells, interleaved measurements, a results file. */
#include "harness/run/commands.h"

#include "harness/results/document.h"
#include "harness/results/table.h"
#include "harness/run/engines.h"
#include "harness/run/progress.h"
#include "harness/run/trial.h"

#include <string.h>

enum {
    DEFAULT_REPEATS = 5,
    DEFAULT_TIMEOUT_SECONDS = 120,
    MOST_CELLS = 5000,
    MOST_JOBS_PERCENT = 1000000
};
enum { ON, OFF };

/* The options that take lists. The root buffer is last, since real PHP cannot vary it. */
enum sweep { GC, EVERY, ROOTS_HELD, GROWTH, REQUEST_JOBS, RECORDERS, ROOT_BUFFER, SWEEP_COUNT };

typedef struct run_options {
    cli_strategies strategies;
    cli_names workloads, parameters;
    cli_numbers sweeps[SWEEP_COUNT];
    cell common;
    const char *php_path;
    uint64_t repeats;
    uint64_t jobs_percent; /* of each workload's own; 0 is not in use */
    results_output output;
} run_options;

typedef struct plan {
    size_t count;
    trial *trials;
} plan;

static const char about[] =
    "Measure every strategy on every workload, each time in a process of its own.\n"
    "Options shown with ,... take lists, and every combination is measured.\n\n"
    "  cyclebench run -s php52,php53,php70 -w self-array,daemon --root-buffer 1k,10k,100k\n"
    "  cyclebench run -w worker.php --php php --gc off --collect-growth 8M,32M";

static void read_jobs(const cli_option *option, char *text) {
    run_options *to = option->target;
    char *percent = strchr(text, '%');
    cli_option number = {option->name, .target = &to->common.jobs, .least = 1};
    to->common.jobs = to->jobs_percent = 0;
    if (percent && percent > text && !percent[1]) {
        *percent = '\0';
        number.target = &to->jobs_percent;
        number.most = MOST_JOBS_PERCENT;
    }
    cli_count(&number, text);
}

static void parse_options(run_options *to, int argc, char **argv) {
    cell *common = &to->common;
    cli_numbers *sweeps = to->sweeps;
    const cli_option options[] = {
        {"strategy", 's', "A,...", "strategies (default all, or none with --php)",
         cli_strategy_list, .target = &to->strategies},
        {"workload", 'w', "X,...", "workloads or PHP scripts (default all that are built in)",
         cli_name_list, .target = &to->workloads},
        {"jobs", 'n', "N|N%", "jobs to run (default the workload's own; 1000 for a script)",
         read_jobs, .target = to},
        {"duration", 0, "T", "run jobs for this long instead", cli_seconds,
         .target = &common->duration},
        {"param", 'p', "NAME=VALUE", "a size or shape, for each workload that has it",
         cli_text_list, .target = &to->parameters},
        {"root-buffer", 0, "N,...", "roots held before a run (default 10k)", cli_count_list,
         &sweeps[ROOT_BUFFER], 1, CB_MAX_ROOT_BUFFER},
        {"gc", 0, "on|off,...", "off is gc_disable() (default on)", cli_choice_list,
         .target = &sweeps[GC]},
        {"collect-every", 0, "N,...", "gc_collect_cycles() after every N jobs; 0 is never",
         cli_count_list, .target = &sweeps[EVERY]},
        {"collect-roots", 0, "N,...", "the same, after a job that leaves N roots in the buffer",
         cli_count_list, .target = &sweeps[ROOTS_HELD]},
        {"collect-growth", 0, "SIZE,...",
         "the same, once the heap has grown by SIZE since the last", cli_size_list,
         .target = &sweeps[GROWTH]},
        {"request-jobs", 0, "N,...", "end the request and set up again after every N jobs",
         cli_count_list, .target = &sweeps[REQUEST_JOBS]},
        {"memory-limit", 0, "SIZE", "PHP's memory_limit (default 2G)", cli_size,
         &common->memory_limit, .least = 1},
        {"slice", 0, "N", "edges in one slice of an incremental collector", cli_count,
         &common->slice, 1, 1000000000},
        {"php", 0, "PATH", "also run on this real PHP, 7.3 or later", cli_text,
         .target = &to->php_path},
        {"repeat", 0, "N", "measurements of each cell (default 5)", cli_count, &to->repeats, 1,
         MOST_REPEATS},
        {"timeout", 0, "T", "bound on each measurement (default 120s, plus any --duration)",
         cli_seconds, .target = &common->timeout},
        {"recorders", 0, "on|off,...", "off times nothing but the whole (default on)",
         cli_choice_list, .target = &sweeps[RECORDERS]},
        RESULTS_OUTPUT_OPTIONS(&to->output),
        {0}};
    cli_parse(&(cli_command){"[-s A,B] [-w X,Y|FILE.php] [OPTION...]", about, options, 0}, argc,
              argv);
}

static void fill_in_defaults(run_options *options) {
    cell *common = &options->common;
    if ((common->jobs || options->jobs_percent) && common->duration > 0)
        cli_fail("--jobs and --duration both say when to stop; give one of them");
    if (options->php_path && !options->strategies.count && options->sweeps[ROOT_BUFFER].count)
        cli_fail("--root-buffer cannot change a real PHP, whose size is compiled in; add -s to "
                 "try it on a model");
    if (!options->php_path)
        cli_default_strategies(&options->strategies);
    for (size_t i = 0; i < SWEEP_COUNT; i++)
        if (options->sweeps[i].count == 0)
            options->sweeps[i] = (cli_numbers){1, {i == ROOT_BUFFER ? CB_DEFAULT_ROOT_BUFFER : 0}};
    if (common->timeout == 0)
        common->timeout = DEFAULT_TIMEOUT_SECONDS + common->duration;
}

static void open_subjects(subjects *chosen, const run_options *options) {
    for (size_t i = 0; i < chosen->count; i++) {
        char *refusal = options->strategies.count ? subject_open(&chosen->items[i]) : NULL;
        if (refusal)
            subject_refuse(refusal);
        if (options->php_path)
            subject_open_twin(&chosen->items[i]);
        uint64_t *jobs = &chosen->items[i].default_jobs;
        if (options->jobs_percent)
            *jobs = (*jobs * options->jobs_percent + 99) / 100;
    }
}

/* Adds a cell for every combination of the swept options, counting as an odometer does. */
static void plan_sweeps(plan *cells, const run_options *options, cell next) {
    size_t swept = next.strategy ? SWEEP_COUNT : ROOT_BUFFER, at[SWEEP_COUNT] = {0};
    for (size_t wheel = 1; wheel > 0;) {
        uint64_t value[SWEEP_COUNT];
        for (size_t i = 0; i < SWEEP_COUNT; i++)
            value[i] = options->sweeps[i].items[at[i]];
        next.policy = (policy){value[GC] == OFF, value[EVERY], value[ROOTS_HELD], value[GROWTH]};
        next.request_jobs = value[REQUEST_JOBS];
        next.recorders_off = value[RECORDERS] == OFF;
        next.root_buffer = value[ROOT_BUFFER];
        if (cells->count == MOST_CELLS)
            cli_fail("the lists combine into more than %d cells; shorten them", MOST_CELLS);
        cells->trials = grow_array(cells->trials, cells->count, sizeof *cells->trials);
        cells->trials[cells->count++] = (trial){.cell = next};
        for (wheel = swept; wheel > 0 && ++at[wheel - 1] == options->sweeps[wheel - 1].count;)
            at[--wheel] = 0;
    }
}

static plan make_plan(const run_options *options, const subjects *chosen) {
    plan cells = {0};
    for (size_t w = 0; w < chosen->count; w++) {
        cell next = options->common;
        next.subject = &chosen->items[w];
        next.php = NULL;
        for (size_t s = 0; s < options->strategies.count; s++) {
            next.strategy = options->strategies.items[s];
            plan_sweeps(&cells, options, next);
        }
        next.strategy = NULL;
        next.php = options->common.php;
        if (next.php)
            plan_sweeps(&cells, options, next);
    }
    return cells;
}

/* Every cell is measured once before any is measured again, so that drift falls on all alike. */
static void measure_plan(plan *cells, uint64_t repeats) {
    size_t total = cells->count * repeats;
    for (size_t done = 0; done < total && !process_interrupted(); done++) {
        trial *next = &cells->trials[done % cells->count];
        progress_set((double)done / (double)total, "repeat %zu of %zu: %s on %s",
                     done / cells->count + 1, (size_t)repeats, next->cell.subject->name,
                     next->cell.strategy ? next->cell.strategy->name : "real PHP");
        trial_measure(next);
    }
    progress_clear();
}

static void print_table(const json_t *document, FILE *out) {
    results_print_table(json_object_get(document, "results"), out);
}

static int publish(const plan *cells, const results_output *output, int argc, char **argv) {
    json_t *document = results_create(argc, argv);
    json_t *entries = json_object_get(document, "results");
    bool failed = false;
    for (size_t i = 0; i < cells->count; i++) {
        const measurement *found = cells->trials[i].found;
        if (found)
            json_array_append_new(entries, trial_entry(&cells->trials[i]));
        failed = failed || (found && found->outcome > OUTCOME_OUT_OF_MEMORY);
    }
    if (process_interrupted())
        cli_say("interrupted: %zu of %zu cells have a measurement", json_array_size(entries),
                cells->count);
    int status = results_publish(document, output, print_table);
    json_decref(document);
    return status == STATUS_DONE && failed ? STATUS_FAILED : status;
}

int run_command(int argc, char **argv) {
    run_options options = {.common.memory_limit = DEFAULT_MEMORY_LIMIT, .repeats = DEFAULT_REPEATS};
    parse_options(&options, argc, argv);
    fill_in_defaults(&options);
    subjects chosen = subjects_choose(&options.workloads, &options.parameters);
    results_check_output(&options.output, &options.workloads);
    open_subjects(&chosen, &options);
    real_php php;
    if (options.php_path) {
        php = real_php_open(options.php_path);
        options.common.php = &php;
    }
    plan cells = make_plan(&options, &chosen);

    process_catch_interrupts();
    measure_plan(&cells, options.repeats);
    int status = publish(&cells, &options.output, argc, argv);

    for (size_t i = 0; i < cells.count; i++)
        trial_free(&cells.trials[i]);
    free(cells.trials);
    subjects_free(&chosen);
    return status;
}
