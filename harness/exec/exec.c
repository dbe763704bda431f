/* The options of `cyclebench exec`, and its one request. */
#include "harness/exec/exec.h"

#include "harness/cli/options.h"
#include "harness/exec/explain.h"
#include "harness/run/cell.h"
#include "workloads/script/script.h"

enum { GC_ON, GC_OFF };

typedef struct exec_plan {
    const cb_strategy *strategy;
    const char *path;
    cb_config config;
    bool explains;
} exec_plan;

static _Noreturn void ask_for_strategy(void) {
    char *choices = NULL;
    for (size_t i = 0; i < cb_strategy_count(); i++)
        text_join(&choices, ", ", cb_strategy_at(i)->name);
    cli_fail("exec needs -s STRATEGY; choose from %s", choices);
}

static exec_plan read_plan(int argc, char **argv) {
    exec_plan plan = {.config.memory_limit = DEFAULT_MEMORY_LIMIT};
    uint64_t root_buffer = CB_DEFAULT_ROOT_BUFFER;
    uint64_t gc = GC_ON;
    uint64_t slice = 0;
    const cli_option options[] = {
        {"strategy", 's', "NAME", "the strategy to run it on", cli_strategy,
         .target = &plan.strategy},
        {"explain", 0, NULL, "narrate the collector's work on standard error", cli_flag,
         .target = &plan.explains},
        {"root-buffer", 0, "N", "roots held before a run (default 10k)", cli_count, &root_buffer,
         .least = 1, .most = CB_MAX_ROOT_BUFFER},
        {"gc", 0, "on|off", "off starts the script as after gc_disable()", cli_choice,
         .target = &gc},
        {"memory-limit", 0, "SIZE", "PHP's memory_limit (default 2G)", cli_size,
         &plan.config.memory_limit, .least = 1},
        {"slice", 0, "N", "edges in one slice of an incremental collector", cli_count, &slice,
         .least = 1, .most = UINT32_MAX},
        {0}};
    const cli_command command = {"-s STRATEGY [OPTION...] FILE.php",
                                 "Runs a PHP script on a strategy, and prints what it prints.\n\n"
                                 "  cyclebench exec -s php53 --explain leak.php",
                                 options, 1};
    cli_words files = cli_parse(&command, argc, argv);
    if (!plan.strategy)
        ask_for_strategy();
    if (files.count == 0)
        cli_fail("exec needs a script: cyclebench exec -s %s FILE.php", plan.strategy->name);
    plan.path = files.items[0];
    plan.config.root_buffer = (uint32_t)root_buffer;
    plan.config.gc_off = gc == GC_OFF;
    plan.config.slice_work = (uint32_t)slice;
    return plan;
}

typedef struct request {
    cb_workload *script;
    narrator *narrator; /* or NULL */
} request;

static void run_request(cb_heap *heap, void *context) {
    const request *self = context;
    heap->ops->begin_request(heap);
    self->script->set_up(self->script, heap);
    if (self->narrator)
        explain_start(self->narrator, heap, self->script);
    self->script->job(self->script, heap, 0);
    if (self->narrator)
        explain_end(self->narrator);
    heap->ops->end_request(heap);
}

static int run(const exec_plan *plan, request *self) {
    cb_workload *script = self->script;
    cb_heap *heap = must(cb_heap_create(plan->strategy, script->program, &plan->config));
    cb_fault fault = cb_guard(heap, run_request, self);
    int status = cb_script_exit_status(script);
    if (fault != CB_OK && fault != CB_STOPPED) {
        if (self->narrator)
            explain_failure(self->narrator);
        char *message = text_printf("%s: %s", script->location(script), cb_fault_message(heap));
        text_flatten(message);
        fflush(stdout);
        fprintf(stderr, "%s\n", message);
        free(message);
        status = STATUS_FAILED;
    }
    cb_heap_destroy(heap);
    return status;
}

int exec_command(int argc, char **argv) {
    exec_plan plan = read_plan(argc, argv);
    cb_script_options options = {.output = stdout, .top_level_only = true};
    cb_script_error error;
    request self = {.narrator = plan.explains ? explain_create(&plan.config, &options) : NULL};
    self.script = cb_script_open(plan.path, &options, &error);
    int status = STATUS_WRONG_CALL;
    if (self.script) {
        status = run(&plan, &self);
        self.script->close(self.script);
    } else {
        fprintf(stderr, "%s\n", error.text);
    }
    explain_destroy(self.narrator);
    return status;
}
