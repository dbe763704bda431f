/* Making a results file, and sending it where `--format` and `-o` say. */
#ifndef CYCLEBENCH_HARNESS_RESULTS_DOCUMENT_H
#define CYCLEBENCH_HARNESS_RESULTS_DOCUMENT_H

#include "harness/cli/options.h"
#include "harness/results/results.h"

#include <stdio.h>

/* The shell's status for a program that Ctrl-C ended. */
#define STATUS_INTERRUPTED 130

enum { FORMAT_TABLE, FORMAT_JSON, FORMAT_CSV };

typedef struct results_output {
    uint64_t format;
    const char *path; /* or NULL */
} results_output;

#define RESULTS_OUTPUT_OPTIONS(output)                                                             \
    {"format",         0,                                                                          \
     "table|json|csv", "what standard output gets (default table)",                                \
     cli_choice,       .target = &(output)->format},                                               \
    {                                                                                              \
        "output", 'o', "FILE", "also write the results file (JSON); - is standard output",         \
            cli_text, .target = &(output)->path                                                    \
    }

/* A path that cannot be written, or that is one of the `inputs`, is a wrong call. */
void results_check_output(const results_output *output, const cli_names *inputs);
void results_check_path(const char *option, const char *path, const cli_names *inputs);

bool results_same_file(const char *one, const char *other);

/* A document with this machine, the command (argv[0] is its name) and no results yet. */
json_t *results_create(int argc, char **argv);

/* New values: null for NaN or for "", and an integer for a whole number. Each byte of a text that
 * is not valid UTF-8 becomes a question mark. */
json_t *results_number(double value);
json_t *results_text(const char *text);
json_t *results_texts(const char *const *texts, size_t count); /* a list; "" stays a string */

/* Writes the file first, then standard output. Returns the exit status. */
int results_publish(const json_t *document, const results_output *output,
                    void (*print_table)(const json_t *document, FILE *out));

void results_print_json(const json_t *document, FILE *out);

/* The entries' single values, with the interval of each timed figure; no series. */
void results_print_csv(const json_t *entries, FILE *out);
void results_print_csv_value(const json_t *value, FILE *out); /* as one field */

json_t *results_machine(void);

/* A new list of {figure, old, new}: how the machines of two documents differ. */
json_t *results_machine_differences(const json_t *old, const json_t *new);

#endif
