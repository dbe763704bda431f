/* Reading one entry's figures and naming its settings. */
#include "harness/results/results.h"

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

bool entry_interval(const json_t *entry, const char *name, double *low, double *high) {
    const json_t *interval = json_object_get(json_object_get(entry, "intervals"), name);
    *low = json_number_value(json_array_get(interval, 0));
    *high = json_number_value(json_array_get(interval, 1));
    return json_array_size(interval) == 2;
}

bool entry_clearly_below(const json_t *a, const json_t *b, const char *name) {
    double a_low, a_high, b_low, b_high;
    return entry_interval(a, name, &a_low, &a_high) && entry_interval(b, name, &b_low, &b_high) &&
           a_high < b_low;
}

char *entry_engine(const json_t *entry) {
    const char *version = entry_text(entry, "version");
    return text_printf("%s%s%s", entry_text(entry, "strategy"), *version ? " " : "", version);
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
    if (json_is_false(json_object_get(entry, "recorders")))
        text_append(&policy, "%srecorders off", *policy ? ", " : "");
    return policy;
}

char *entry_parameters(const json_t *parameters) {
    char *text = text_printf("%s", "");
    const char *name;
    json_t *value;
    json_object_foreach((json_t *)parameters, name, value) {
        text_append(&text, "%s%s=%.0f", *text ? " " : "", name, json_number_value(value));
    }
    return text;
}
