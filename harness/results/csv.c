/* Entries as CSV (RFC 4180). A missing figure is an empty field. */
#include "harness/results/document.h"

#include <string.h>

/* A spreadsheet runs a field that starts with one of these, unless an apostrophe comes first. */
#define FORMULA_STARTS "=+-@\t\r"

static void print_text(const char *text, FILE *out) {
    bool quoted = strpbrk(text, ",;\"\r\n\t") != NULL;
    fputs(quoted ? "\"" : "", out);
    if (*text && strchr(FORMULA_STARTS, *text))
        fputc('\'', out);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', out);
        fputc(*text, out);
    }
    fputs(quoted ? "\"" : "", out);
}

static void print_value(const json_t *value, FILE *out) {
    if (json_is_string(value)) {
        print_text(json_string_value(value), out);
    } else if (json_is_object(value)) {
        char *parameters = entry_parameters(value);
        print_text(parameters, out);
        free(parameters);
    } else if (value && !json_is_null(value)) {
        json_dumpf(value, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    }
}

static bool is_one_of(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

/* The entry's values under the names that `first` has; with no entry, those names. */
static void print_row(const json_t *first, const json_t *entry, FILE *out) {
    static const char *const left_out[] = {"samples", "intervals",       "timeline",
                                           "pauses",  "pause_histogram", NULL};
    static const char *const with_interval[] = {"wall_seconds",    "jobs_per_second",
                                                "gc_seconds",      "pause_max_seconds",
                                                "job_max_seconds", NULL};
    const char *separator = "";
    for (void *member = json_object_iter((json_t *)first); member;
         member = json_object_iter_next((json_t *)first, member)) {
        const char *name = json_object_iter_key(member);
        if (is_one_of(name, left_out))
            continue;
        fprintf(out, "%s%s", separator, entry ? "" : name);
        separator = ",";
        print_value(json_object_get(entry, name), out);
        const json_t *interval = json_object_get(json_object_get(entry, "intervals"), name);
        for (size_t end = 0; end < 2 && is_one_of(name, with_interval); end++) {
            fputc(',', out);
            if (!entry)
                fprintf(out, "%s_%s", name, end ? "high" : "low");
            print_value(json_array_get(interval, end), out);
        }
    }
    fputc('\n', out);
}

void results_print_csv(const json_t *entries, FILE *out) {
    const json_t *first = json_array_get(entries, 0);
    if (first)
        print_row(first, NULL, out);
    for (size_t i = 0; i < json_array_size(entries); i++)
        print_row(first, json_array_get(entries, i), out);
}
