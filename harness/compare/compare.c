/* The options of `cyclebench compare`, its text, and its exit status. */
#include "harness/compare/compare.h"

#include "harness/cli/quantity.h"
#include "harness/compare/changes.h"
#include "harness/results/document.h"
#include "harness/results/ratio.h"

#include <string.h>

#define DEFAULT_TOLERANCE 0.1

static const char about[] =
    "Show what changed between two results files, cell by cell: counts and bytes exactly, and\n"
    "times with their 95% interval. Exit status 1 means a regression past the tolerance.\n\n"
    "  cyclebench compare main.json branch.json --tolerance 2% --time-tolerance 25%";

/* A bare 0.05 could be meant as a share or as a percentage, so it is refused. */
static void read_percent(const cli_option *option, char *text) {
    char *number = must(strndup(text, strcspn(text, "%")));
    const char *sign = text + strlen(number);
    double percent = 0;
    if (!parse_number(number, &percent) || strlen(sign) > 1 ||
        (!*sign && percent > 0 && percent < 1))
        cli_fail("--%s: '%s' is not valid; give a percentage, written like 5%% or 0.5%%",
                 option->name, text);
    *(double *)option->target = percent / 100;
    free(number);
}

static json_t *read_results(const char *path) {
    char *problem = NULL;
    json_t *document = results_read(path, &problem);
    if (!document)
        cli_fail("%s", problem);
    if (json_is_true(json_object_get(document, "interrupted")))
        cli_say("warning: %s is of a run that was interrupted", path);
    return document;
}

static char *value_text(const json_t *value) {
    double number = json_number_value(value);
    char *text = json_is_string(value) ? must(strdup(json_string_value(value)))
                 : json_is_integer(value)
                     ? text_printf("%s", format_count(number).text)
                     : must(json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9)));
    text_flatten(text);
    return text;
}

static char *change_text(const json_t *change) {
    const json_t *ratio = json_object_get(change, "ratio");
    double old = entry_number(change, "old"), new = entry_number(change, "new");
    if (json_is_object(ratio)) {
        bool is_pause = strcmp(entry_text(change, "figure"), "wall_seconds") != 0;
        return text_printf("%s -> %s, %s", format_seconds(old).text, format_seconds(new).text,
                           ratio_words(ratio_from_json(ratio), is_pause ? "shorter" : "faster",
                                       is_pause ? "longer" : "slower")
                               .text);
    }
    char *text = value_text(json_object_get(change, "old"));
    char *after = value_text(json_object_get(change, "new"));
    text_append(&text, " -> %s", after);
    if (old > 0 && new >= 0)
        text_append(&text, " (%+.1f%%)", 100 * (new / old - 1));
    free(after);
    return text;
}

static void warn_of_machines(const json_t *differences) {
    char *all = NULL;
    for (size_t i = 0; i < json_array_size(differences); i++) {
        const json_t *difference = json_array_get(differences, i);
        char *text = change_text(difference);
        text_append(&all, "%s%s: %s", i ? "; " : "", entry_text(difference, "figure"), text);
        free(text);
    }
    if (all)
        cli_say("warning: the machines differ, so times may not compare (%s)", all);
    free(all);
}

static bool is_regression(const json_t *change) {
    return json_is_true(json_object_get(change, "regression"));
}

typedef struct tally {
    size_t cells, changed, regressed, unclear, preempted;
} tally;

static tally tally_of(const json_t *cells) {
    tally counted = {.cells = json_array_size(cells)};
    for (size_t i = 0; i < counted.cells; i++) {
        const json_t *cell = json_array_get(cells, i), *changes = json_object_get(cell, "changes");
        estimate time = ratio_from_json(json_object_get(cell, "time_ratio"));
        bool regressed = false;
        for (size_t c = 0; c < json_array_size(changes); c++)
            regressed = regressed || is_regression(json_array_get(changes, c));
        counted.changed += json_array_size(changes) > 0;
        counted.regressed += regressed;
        counted.unclear += !isnan(time.median) && ratio_judge(time) == RATIO_UNCLEAR;
        counted.preempted += json_is_true(json_object_get(cell, "preempted"));
    }
    return counted;
}

static void print_cell(const json_t *cell) {
    const json_t *changes = json_object_get(cell, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        char *text = change_text(change);
        if (i == 0)
            puts(entry_text(cell, "cell"));
        printf("  %-21s %s%s\n", entry_text(change, "figure"), text,
               is_regression(change) ? "  REGRESSION" : "");
        free(text);
    }
}

static void print_unpaired(const json_t *names, const char *side) {
    for (size_t i = 0; i < json_array_size(names); i++)
        printf("Only in the %s file: %s\n", side, json_string_value(json_array_get(names, i)));
}

static void print_text(const json_t *found, tally counted, tolerances allowed) {
    for (size_t i = 0; i < counted.cells; i++)
        print_cell(json_array_get(json_object_get(found, "cells"), i));
    print_unpaired(json_object_get(found, "only_old"), "old");
    print_unpaired(json_object_get(found, "only_new"), "new");
    printf("%sOf %zu cell%s, %zu changed and %zu regressed (tolerance: bytes %g%%, times %g%%).\n",
           counted.changed ? "\n" : "", counted.cells, counted.cells == 1 ? "" : "s",
           counted.changed, counted.regressed, 100 * allowed.bytes, 100 * allowed.time);
    if (counted.unclear)
        printf("The time of %zu is unclear: more repeats would narrow it.\n", counted.unclear);
    if (counted.preempted)
        printf("Other work preempted %zu: they regress only if their CPU time does too, and their "
               "pauses are not compared.\n",
               counted.preempted);
}

int compare_command(int argc, char **argv) {
    tolerances allowed = {DEFAULT_TOLERANCE, NAN};
    uint64_t format = FORMAT_TABLE;
    const cli_option options[] = {
        {"tolerance", 0, "N%", "how much worse a figure may get (default 10%)", read_percent,
         .target = &allowed.bytes},
        {"time-tolerance", 0, "N%", "the same for times alone (default --tolerance)", read_percent,
         .target = &allowed.time},
        {"format", 0, "table|json", "what standard output gets (default table)", cli_choice,
         .target = &format},
        {0}};
    cli_words paths =
        cli_parse(&(cli_command){"[OPTION...] OLD.json NEW.json", about, options, 2}, argc, argv);
    if (paths.count < 2)
        cli_fail("compare needs two results files: cyclebench compare OLD.json NEW.json");
    if (isnan(allowed.time))
        allowed.time = allowed.bytes;
    json_t *old = read_results(paths.items[0]), *new = read_results(paths.items[1]);
    json_t *found = changes_between(old, new, allowed);
    tally counted = tally_of(json_object_get(found, "cells"));
    if (counted.cells == 0)
        cli_fail("%s and %s have no cell in common; measure both with the same options",
                 paths.items[0], paths.items[1]);
    warn_of_machines(json_object_get(found, "machine"));
    if (format == FORMAT_JSON)
        results_print_json(found, stdout);
    else
        print_text(found, counted, allowed);
    json_decref(found);
    json_decref(old);
    json_decref(new);
    return counted.regressed ? STATUS_FAILED : STATUS_DONE;
}
