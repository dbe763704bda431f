/* Reading one entry's figures and naming its settings. */
#include "harness/results/results.h"

#include "cyclebench/heap.h"
#include "harness/cli/quantity.h"
#include "harness/util/text.h"

#include <math.h>
#include <string.h>

double entry_number(const json_t *entry, const char *name) {
    const json_t *value = json_object_get(entry, name);
    return json_is_number(value) ? json_number_value(value) : (double)NAN;
}

const char *entry_text(const json_t *entry, const char *name) {
    const char *text = json_string_value(json_object_get(entry, name));
    return text ? text : "";
}

bool entry_is_ok(const json_t *entry) { return strcmp(entry_text(entry, "status"), "ok") == 0; }

double entry_gc_share(const json_t *entry) {
    return entry_number(entry, "gc_seconds") / entry_number(entry, "wall_seconds");
}

bool entry_interval(const json_t *entry, const char *name, double *low, double *high) {
    const json_t *interval = json_object_get(json_object_get(entry, "intervals"), name);
    *low = json_number_value(json_array_get(interval, 0));
    *high = json_number_value(json_array_get(interval, 1));
    return json_array_size(interval) == 2;
}

/* A file that lacks `uses_root_buffer` shows a strategy with no collector by its threshold. */
double entry_root_buffer(const json_t *entry) {
    const json_t *uses = json_object_get(entry, "uses_root_buffer");
    bool unused = uses ? json_is_false(uses) : entry_number(entry, "threshold") == 0;
    return unused ? (double)NAN : entry_number(entry, "root_buffer");
}

static bool agree_on(const json_t *one, const json_t *other, const char *name) {
    const json_t *a = json_object_get(one, name), *b = json_object_get(other, name);
    return a && b ? json_equal(a, b) : (!a || json_is_null(a)) && (!b || json_is_null(b));
}

bool entry_same_workload(const json_t *one, const json_t *other) {
    return agree_on(one, other, "workload") && agree_on(one, other, "parameters") &&
           agree_on(one, other, "arguments");
}

char *entry_engine(const json_t *entry) {
    const char *version = entry_text(entry, "version");
    const char *strategy = entry_text(entry, "strategy");
    if (!*version)
        return text_printf("%s", strategy);
    return text_printf("%s %s%s", strategy, strcmp(strategy, "real") == 0 ? "" : "in ", version);
}

char *entry_policy(const json_t *entry) {
    static const struct {
        const char *name, *before, *after;
        figure_text (*format)(uint64_t);
    } rules[] = {
        {"collect_every", "every ", " jobs", format_count_option},
        {"collect_roots", "at ", " roots", format_count_option},
        {"collect_growth", "at +", "", format_size_option},
        {"request_jobs", "", "-job requests", format_count_option},
        {"slice", "slice ", "", format_count_option},
    };
    char *policy = text_printf("%s", strcmp(entry_text(entry, "gc"), "off") == 0 ? "gc off" : "");
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        double amount = entry_number(entry, rules[i].name);
        if (amount == 1 && strcmp(rules[i].name, "collect_every") == 0)
            text_append(&policy, "%severy job", *policy ? ", " : "");
        else if (amount >= 1 && amount <= (double)QUANTITY_MAX)
            text_append(&policy, "%s%s%s%s", *policy ? ", " : "", rules[i].before,
                        rules[i].format((uint64_t)amount).text, rules[i].after);
    }
    char *options = entry_parameters(json_object_get(entry, "settings"));
    text_append(&policy, "%s%s", *policy && *options ? ", " : "", options);
    free(options);
    if (json_is_false(json_object_get(entry, "recorders")))
        text_append(&policy, "%srecorders off", *policy ? ", " : "");
    return policy;
}

char *entry_workload(const json_t *entries, const json_t *entry) {
    json_t *own = json_object_get(entry, "parameters"), *varied = json_object(), *value;
    const char *name;
    json_object_foreach(own, name, value) {
        for (size_t i = 0; i < json_array_size(entries); i++) {
            const json_t *other = json_array_get(entries, i);
            if (agree_on(entry, other, "workload") &&
                !agree_on(own, json_object_get(other, "parameters"), name)) {
                json_object_set(varied, name, value);
                break;
            }
        }
    }
    char *text = text_printf("%s", entry_text(entry, "workload"));
    char *sizes = entry_parameters(varied);
    if (*sizes)
        text_append(&text, " (%s)", sizes);
    free(sizes);
    json_decref(varied);
    return text;
}

/* Whether another entry agrees with this one on `shared`, and not on `name`. */
static bool varies(const json_t *entries, const json_t *entry, const char *name,
                   const char *shared) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *other = json_array_get(entries, i);
        if (!agree_on(entry, other, name) && agree_on(entry, other, shared))
            return true;
    }
    return false;
}

char *entry_settings(const json_t *entries, const json_t *entry) {
    char *text = entry_policy(entry);
    double limit = entry_number(entry, "memory_limit");
    if (varies(entries, entry, "memory_limit", "workload"))
        text_append(&text, "%s%s%s", *text ? ", " : "", isnan(limit) ? "no limit" : "limit ",
                    isnan(limit) ? "" : format_size_option((uint64_t)limit).text);
    if (*entry_text(entry, "php_binary") && varies(entries, entry, "php_binary", "version"))
        text_append(&text, "%s%s", *text ? ", " : "", entry_text(entry, "php_binary"));
    return text;
}

bool entries_vary_root_buffer(const json_t *entries) {
    for (size_t i = 0; i < json_array_size(entries); i++) {
        double roots = entry_number(json_array_get(entries, i), "root_buffer");
        if (fabs(roots - CB_DEFAULT_ROOT_BUFFER) > 0)
            return true;
    }
    return false;
}

char *entry_label(const json_t *entries, const json_t *entry) {
    char *label = entry_engine(entry), *settings = entry_settings(entries, entry);
    double roots = entry_root_buffer(entry);
    bool buffer = !isnan(roots) && entries_vary_root_buffer(entries);
    if (buffer || *settings)
        text_append(&label, " (%s%s%s)", buffer ? format_count_option((uint64_t)roots).text : "",
                    buffer && *settings ? ", " : "", settings);
    free(settings);
    return label;
}

char *entry_name(const json_t *entries, const json_t *entry) {
    char *name = entry_workload(entries, entry), *label = entry_label(entries, entry);
    text_append(&name, " on %s", label);
    text_flatten(name);
    free(label);
    return name;
}

char *entry_parameters(const json_t *parameters) {
    char *text = text_printf("%s", "");
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)parameters, name, value) {
        text_append(&text, "%s%s=%.15g", *text ? " " : "", name, json_number_value(value));
    }
    return text;
}
