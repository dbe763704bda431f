/* `cyclebench list`: the strategies with their options, and the workloads with their parameters. */
#include "harness/run/commands.h"

#include "harness/results/document.h"
#include "workloads/apps/apps.h"
#include "workloads/generators/generators.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* What a generator and an app have in common. */
typedef struct listed {
    const char *name, *summary;
    uint64_t jobs;
    const cb_parameter *parameters;
    size_t parameter_count;
} listed;

#define LISTED(one)                                                                                \
    ((listed){(one)->name, (one)->summary, (one)->default_jobs, (one)->parameters,                 \
              (one)->parameter_count})

static figure_text bound_text(double bound) {
    figure_text text = format_count_option((uint64_t)fmax(bound, 0));
    if (bound < 0 || bound != floor(bound))
        snprintf(text.text, sizeof text.text, "%g", bound);
    return text;
}

static void print_options(const cb_strategy *strategy) {
    for (const cb_option *option = strategy->options; option->name; option++) {
        char *setting = text_printf("%s=%.15g", option->name, option->initial);
        printf("      %-22s %s (%s to %s)\n", setting, option->summary,
               bound_text(option->least).text, bound_text(option->most).text);
        free(setting);
    }
}

static void print_strategies(void) {
    puts("Strategies (-s NAME, or -s GROUP) and their options (--set NAME=VALUE):");
    for (size_t i = 0; i < cb_strategy_count(); i++) {
        const cb_strategy *strategy = cb_strategy_at(i);
        if (i == 0 || strcmp(strategy->group, cb_strategy_at(i - 1)->group) != 0)
            printf("  group %s\n", strategy->group);
        printf("    %-14s %s\n", strategy->name, strategy->summary);
        print_options(strategy);
    }
}

static void print_workload(listed one) {
    printf("  %s: %s (%s job%s)\n", one.name, one.summary, format_count((double)one.jobs).text,
           one.jobs == 1 ? "" : "s");
    for (size_t i = 0; i < one.parameter_count; i++) {
        const cb_parameter *parameter = &one.parameters[i];
        char *setting = text_printf("%s=%" PRId64, parameter->name, parameter->default_value);
        printf("    %-22s %s (%" PRId64 " to %s)\n", setting, parameter->meaning,
               parameter->minimum, format_count_option((uint64_t)parameter->maximum).text);
        free(setting);
    }
}

static void print_text(void) {
    print_strategies();
    puts("\nWorkloads (-w NAME, or -w FILE.php) and their parameters (-p NAME=VALUE):");
    for (size_t i = 0; i < cb_generator_count(); i++)
        print_workload(LISTED(cb_generator_at(i)));
    puts("\nApps, which need --php or --inside (-w NAME, or -w apps for all):");
    for (size_t i = 0; i < cb_app_count(); i++)
        print_workload(LISTED(cb_app_at(i)));
}

#define TRAIT(name) #name, traits->name

static json_t *traits_as_json(const cb_traits *traits) {
    return json_pack("{sb sb sb sb sb sb sb sb sb sb sb}", TRAIT(leaks_cycles), TRAIT(adaptive),
                     TRAIT(loses_roots), TRAIT(leaks_temporary_cycles),
                     TRAIT(destructs_before_store), TRAIT(incremental), TRAIT(has_own_schedule),
                     TRAIT(ignores_root_buffer), TRAIT(is_uncounted),
                     TRAIT(destructs_after_collection), TRAIT(keeps_lone_references));
}

static json_t *strategy_as_json(const cb_strategy *strategy) {
    json_t *options = json_array();
    for (const cb_option *one = strategy->options; one->name; one++)
        json_array_append_new(options,
                              json_pack("{ss ss so so so sb}", "name", one->name, "meaning",
                                        one->summary, "default", results_number(one->initial),
                                        "minimum", results_number(one->least), "maximum",
                                        results_number(one->most), "whole", one->is_whole));
    return json_pack("{ss ss ss si so so}", "name", strategy->name, "summary", strategy->summary,
                     "group", strategy->group, "php_version", (int)strategy->php_version, "traits",
                     traits_as_json(&strategy->traits), "options", options);
}

static json_t *workload_as_json(listed workload) {
    json_t *parameters = json_array();
    for (size_t i = 0; i < workload.parameter_count; i++) {
        const cb_parameter *one = &workload.parameters[i];
        json_array_append_new(
            parameters, json_pack("{ss ss sI sI sI}", "name", one->name, "meaning", one->meaning,
                                  "default", (json_int_t)one->default_value, "minimum",
                                  (json_int_t)one->minimum, "maximum", (json_int_t)one->maximum));
    }
    return json_pack("{ss ss sI so}", "name", workload.name, "summary", workload.summary, "jobs",
                     (json_int_t)workload.jobs, "parameters", parameters);
}

static void print_json(void) {
    json_t *strategies = json_array(), *workloads = json_array(), *apps = json_array();
    for (size_t i = 0; i < cb_strategy_count(); i++)
        json_array_append_new(strategies, strategy_as_json(cb_strategy_at(i)));
    for (size_t i = 0; i < cb_generator_count(); i++)
        json_array_append_new(workloads, workload_as_json(LISTED(cb_generator_at(i))));
    for (size_t i = 0; i < cb_app_count(); i++)
        json_array_append_new(apps, workload_as_json(LISTED(cb_app_at(i))));
    json_t *all =
        json_pack("{so so so}", "strategies", strategies, "workloads", workloads, "apps", apps);
    json_dumpf(all, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(all);
}

int list_command(int argc, char **argv) {
    uint64_t format = FORMAT_TABLE;
    const cli_option options[] = {{"format", 0, "table|json",
                                   "what standard output gets (default table)", cli_choice,
                                   .target = &format},
                                  {0}};
    cli_parse(&(cli_command){"[OPTION...]",
                             "List the strategies, the workloads and the apps, with their options.",
                             options, 0},
              argc, argv);
    if (format == FORMAT_JSON)
        print_json();
    else
        print_text();
    return STATUS_DONE;
}
