/* Parses a results file, and checks it against tables of the names that this release knows. */
#include "harness/results/results.h"

#include "harness/util/file.h"
#include "harness/util/text.h"

#include <errno.h>
#include <string.h>

/* No figure comes near this, and sums and ratios of numbers below it stay finite. */
#define LARGEST_FIGURE 1e19

typedef struct shape {
    bool (*fits)(const json_t *value);
    const char *description;
} shape;

typedef struct field {
    const char *names; /* separated by spaces */
    const shape *shape;
    bool required;
} field;

static bool is_text(const json_t *value) { return json_is_string(value); }
static bool is_truth(const json_t *value) { return json_is_boolean(value); }
static bool is_object(const json_t *value) { return json_is_object(value); }
static bool is_list(const json_t *value) { return json_is_array(value); }

static bool is_figure(const json_t *value) {
    return json_is_number(value) && json_number_value(value) >= 0 &&
           json_number_value(value) < LARGEST_FIGURE;
}

static bool is_list_of(const json_t *list, bool (*fits)(const json_t *)) {
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!fits(json_array_get(list, i)))
            return false;
    return json_is_array(list);
}

static bool is_object_of(const json_t *object, bool (*fits)(const json_t *)) {
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)object, name, value) {
        if (!fits(value))
            return false;
    }
    return json_is_object(object);
}

static bool is_texts(const json_t *value) { return is_list_of(value, is_text); }
static bool is_figures(const json_t *value) { return is_list_of(value, is_figure); }
static bool is_parameters(const json_t *value) { return is_object_of(value, is_figure); }
static bool is_samples(const json_t *value) { return is_object_of(value, is_figures); }

static bool is_interval(const json_t *value) {
    return json_is_null(value) || (is_figures(value) && json_array_size(value) == 2);
}

static bool is_intervals(const json_t *value) { return is_object_of(value, is_interval); }

static bool is_figure_or_null(const json_t *value) {
    return json_is_null(value) || is_figure(value);
}
static bool is_some_figures(const json_t *value) { return is_object_of(value, is_figure_or_null); }
static bool is_ratio(const json_t *value) { return json_is_null(value) || is_some_figures(value); }
static bool is_ratios(const json_t *value) { return is_object_of(value, is_ratio); }

static bool is_columns(const json_t *value) {
    size_t rows = json_array_size(json_object_iter_value(json_object_iter((json_t *)value)));
    const char *name;
    json_t *column;
    json_object_foreach((json_t *)value, name, column) {
        if (!is_figures(column) || json_array_size(column) != rows)
            return false;
    }
    return json_is_object(value);
}

static const shape text = {is_text, "a string"}, texts = {is_texts, "a list of strings"},
                   truth = {is_truth, "true or false"}, object = {is_object, "an object"},
                   list = {is_list, "a list"}, figure = {is_figure, "a number from 0 to 1e19"},
                   parameters = {is_parameters, "an object of numbers"},
                   samples = {is_samples, "an object of lists of numbers"},
                   intervals = {is_intervals, "an object of [low, high] pairs"},
                   shares = {is_some_figures, "an object of numbers"},
                   ratios = {is_ratios, "an object of {value, low, high}"},
                   columns = {is_columns, "an object of equally long lists of numbers"};

static const field document_fields[] = {
    {"machine", &object, true},
    {"command", &texts, true},
    {"results", &list, true},
    {"cyclebench date verdict summary php command_line alternative_php alternative_command_line",
     &text, false},
    {"interrupted whole_program", &truth, false},
    {"growth_bytes_per_job gc_share recycle_at_job", &figure, false},
    {"cycles holders finalists", &list, false},
    {"notes", &texts, false},
    {"limits reachable_growth prediction", &object, false},
    {0}};

static const field machine_fields[] = {
    {"cpu os kernel architecture compiler allocator", &text, false},
    {"cores memory_bytes", &figure, false},
    {0}};

static const field entry_fields[] = {
    {"strategy workload status", &text, true},
    {"host version php_binary checksum gc message assessment", &text, false},
    {"hypothetical recorders uses_root_buffer growth_unclear checksum_differs", &truth, false},
    {"parameters settings", &parameters, false},
    {"arguments ini notes", &texts, false},
    {"utilisation", &shares, false},
    {"ratios", &ratios, false},
    {"ratio_words", &object, false},
    {"jobs root_buffer collect_every collect_roots collect_growth request_jobs memory_limit "
     "duration_seconds slice repeats jobs_done requests runs collected threshold roots total_runs "
     "total_collected policy_collections peak_bytes collector_bytes live_bytes garbage_bytes "
     "leaked_bytes growth_bytes_per_job resident_bytes peak_rss_bytes peak_real_bytes "
     "wall_seconds jobs_per_second gc_seconds pause_count pause_p50_seconds pause_p99_seconds "
     "pause_max_seconds job_p50_seconds job_p99_seconds job_max_seconds jobs_per_timing "
     "cpu_seconds preempted_repeats baseline min_heap_bytes extra_copies",
     &figure, false},
    {"samples", &samples, false},
    {"intervals", &intervals, false},
    {"timeline pauses pause_histogram utilisation_curve", &columns, false},
    {0}};

/* Of the `cycles` and `holders` that `leaks` writes. */
static const field leak_fields[] = {{"path", &text, true},
                                    {"expression kind break", &text, false},
                                    {"classes destructors", &texts, false},
                                    {"count_per_job bytes_per_job", &figure, false},
                                    {"closures", &list, false},
                                    {0}};

static const field closure_fields[] = {
    {"file", &text, false}, {"line", &figure, false}, {"holds", &texts, false}, {0}};

/* Each check returns NULL, or a new string that says what is wrong. */
static char *check_field(const json_t *holder, const char *place, const field *rule) {
    for (const char *name = rule->names; *name; name += strspn(name, " ")) {
        int length = (int)strcspn(name, " ");
        const json_t *value = json_object_getn(holder, name, (size_t)length);
        if (!value || json_is_null(value)) {
            if (rule->required)
                return text_printf("%s has no \"%.*s\"", place, length, name);
        } else if (!rule->shape->fits(value)) {
            return text_printf("\"%.*s\" in %s is not %s", length, name, place,
                               rule->shape->description);
        }
        name += length;
    }
    return NULL;
}

static char *check_fields(const json_t *holder, const char *place, const field *rules) {
    char *fault = json_is_object(holder) ? NULL : text_printf("%s is not an object", place);
    for (; !fault && rules->names; rules++)
        fault = check_field(holder, place, rules);
    return fault;
}

static char *check_named_entries(const json_t *holder) {
    static const char *const names[] = {"default",       "recommended",      "best_rule",
                                        "nearest_miss",  "best_root_buffer", "alternative",
                                        "best_collector"};
    char *fault = NULL;
    for (size_t i = 0; !fault && i < COUNT_OF(names); i++) {
        const json_t *entry = json_object_get(holder, names[i]);
        if (entry && !json_is_null(entry))
            fault = check_fields(entry, names[i], entry_fields);
    }
    return fault;
}

static char *check_list(const json_t *holder, const char *name, const field *rules) {
    const json_t *items = json_object_get(holder, name);
    char *fault = NULL;
    for (size_t i = 0; !fault && i < json_array_size(items); i++) {
        char place[48];
        snprintf(place, sizeof place, "%s[%zu]", name, i);
        fault = check_fields(json_array_get(items, i), place, rules);
    }
    return fault;
}

static char *check_leaks(const json_t *document, const char *name) {
    const json_t *leaks = json_object_get(document, name);
    char *fault = check_list(document, name, leak_fields);
    for (size_t i = 0; !fault && i < json_array_size(leaks); i++)
        fault = check_list(json_array_get(leaks, i), "closures", closure_fields);
    return fault;
}

static char *check_contents(const json_t *document) {
    char *fault = check_fields(document, "the file", document_fields);
    if (!fault)
        fault = check_fields(json_object_get(document, "machine"), "machine", machine_fields);
    if (!fault)
        fault = check_list(document, "results", entry_fields);
    if (!fault)
        fault = check_list(document, "finalists", entry_fields);
    if (!fault)
        fault = check_leaks(document, "cycles");
    if (!fault)
        fault = check_leaks(document, "holders");
    if (!fault)
        fault = check_named_entries(document);
    return fault ? fault : check_named_entries(json_object_get(document, "prediction"));
}

static char *check_document(const json_t *document, const char *name) {
    double format = entry_number(document, "format");
    if (format >= RESULTS_FORMAT + 1)
        return text_printf("%s: format %g is newer than the format %d that this cyclebench reads; "
                           "upgrade cyclebench",
                           name, format, RESULTS_FORMAT);
    if (format != RESULTS_FORMAT)
        return text_printf("%s: not a cyclebench results file: it is JSON, but has no "
                           "\"format\": %d",
                           name, RESULTS_FORMAT);
    char *fault = check_contents(document);
    char *problem =
        fault ? text_printf("%s: not a valid cyclebench results file: %s", name, fault) : NULL;
    free(fault);
    return problem;
}

static bool starts_with(const char *bytes, size_t length, const char *prefix) {
    return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

static char *explain_syntax(const char *name, const char *bytes, size_t length,
                            const json_error_t *error) {
    size_t first = 0;
    while (first < length && bytes[first] && strchr(" \t\r\n", bytes[first]))
        first++;
    if (first == length)
        return text_printf("%s: the file is empty", name);
    if (starts_with(bytes, length, "\xFF\xFE") || starts_with(bytes, length, "\xFE\xFF"))
        return text_printf("%s: the file is in UTF-16; save it as UTF-8", name);
    if (bytes[first] != '{')
        return text_printf("%s: not a cyclebench results file: it is not a JSON object", name);
    size_t unread = json_error_code(error) == json_error_invalid_utf8 ? LONGEST_UTF8 - 1 : 0;
    if (json_error_code(error) != json_error_end_of_input_expected &&
        (size_t)error->position + unread >= length)
        return text_printf("%s:%d: the file is truncated: its JSON stops before the end", name,
                           error->line);
    return text_printf("%s:%d: not valid JSON: %s", name, error->line, error->text);
}

json_t *results_parse(const char *name, const char *bytes, size_t length, char **problem) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (starts_with(bytes, length, byte_order_mark)) {
        bytes += strlen(byte_order_mark);
        length -= strlen(byte_order_mark);
    }
    json_error_t error;
    json_t *document = json_loadb(bytes, length, 0, &error);
    *problem =
        document ? check_document(document, name) : explain_syntax(name, bytes, length, &error);
    if (!*problem)
        return document;
    text_flatten(*problem);
    json_decref(document);
    return NULL;
}

json_t *results_read(const char *path, char **problem) {
    size_t length = 0;
    char *bytes = file_read(path, RESULTS_SIZE_LIMIT, &length);
    if (!bytes) {
        *problem = errno == EFBIG ? text_printf("%s: larger than the %s limit on a results file",
                                                path, format_bytes(RESULTS_SIZE_LIMIT).text)
                                  : text_printf("%s: %s", path, strerror(errno));
        return NULL;
    }
    json_t *document = results_parse(path, bytes, length, problem);
    free(bytes);
    return document;
}
