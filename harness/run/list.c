/* `cyclebench list`: the strategies, and the workloads with their parameters. */
#include "harness/run/commands.h"

#include "harness/results/document.h"
#include "harness/util/grid.h"
#include "workloads/generators/generators.h"

#include <inttypes.h>

static void list_strategies(void) {
    grid table = {.columns = 2};
    for (size_t i = 0; i < cb_strategy_count(); i++) {
        grid_add(&table, "%s", cb_strategy_at(i)->name);
        grid_add(&table, "%s", cb_strategy_at(i)->summary);
    }
    puts("Strategies (-s NAME):");
    grid_print(&table, stdout);
    grid_free(&table);
}

static void list_parameters(const cb_generator *generator) {
    for (size_t i = 0; i < generator->parameter_count; i++) {
        const cb_parameter *parameter = &generator->parameters[i];
        char *setting = text_printf("%s=%" PRId64, parameter->name, parameter->default_value);
        printf("    %-22s %s (%" PRId64 " to %s)\n", setting, parameter->meaning,
               parameter->minimum, format_count_option((uint64_t)parameter->maximum).text);
        free(setting);
    }
}

static void list_workloads(void) {
    puts("\nWorkloads (-w NAME, or -w FILE.php) and their parameters (-p NAME=VALUE):");
    for (size_t i = 0; i < cb_generator_count(); i++) {
        const cb_generator *generator = cb_generator_at(i);
        printf("  %s: %s (%s jobs)\n", generator->name, generator->summary,
               format_count((double)generator->default_jobs).text);
        list_parameters(generator);
    }
}

static json_t *workload_as_json(const cb_generator *generator) {
    json_t *parameters = json_array();
    for (size_t i = 0; i < generator->parameter_count; i++) {
        const cb_parameter *one = &generator->parameters[i];
        json_array_append_new(
            parameters, json_pack("{ss ss sI sI sI}", "name", one->name, "meaning", one->meaning,
                                  "default", (json_int_t)one->default_value, "minimum",
                                  (json_int_t)one->minimum, "maximum", (json_int_t)one->maximum));
    }
    return json_pack("{ss ss sI so}", "name", generator->name, "summary", generator->summary,
                     "jobs", (json_int_t)generator->default_jobs, "parameters", parameters);
}

static void list_as_json(void) {
    json_t *strategies = json_array(), *workloads = json_array();
    for (size_t i = 0; i < cb_strategy_count(); i++)
        json_array_append_new(strategies, json_pack("{ss ss}", "name", cb_strategy_at(i)->name,
                                                    "summary", cb_strategy_at(i)->summary));
    for (size_t i = 0; i < cb_generator_count(); i++)
        json_array_append_new(workloads, workload_as_json(cb_generator_at(i)));
    json_t *both = json_pack("{so so}", "strategies", strategies, "workloads", workloads);
    json_dumpf(both, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(both);
}

int list_command(int argc, char **argv) {
    uint64_t format = FORMAT_TABLE;
    const cli_option options[] = {{"format", 0, "table|json",
                                   "what standard output gets (default table)", cli_choice,
                                   .target = &format},
                                  {0}};
    cli_parse(&(cli_command){"[OPTION...]",
                             "List the strategies, the workloads and their parameters.", options,
                             0},
              argc, argv);
    if (format == FORMAT_JSON) {
        list_as_json();
    } else {
        list_strategies();
        list_workloads();
    }
    return STATUS_DONE;
}
