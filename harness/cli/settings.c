/* Checks `--set` against the strategies' tables of options, and numbers its combinations. */
#include "harness/cli/settings.h"

#include "harness/cli/quantity.h"

#include <math.h>
#include <string.h>

static double value_for(const cb_strategy *strategy, const cb_option *option, const char *text) {
    double value = 0;
    if (!parse_number(text, &value) || value < option->least || value > option->most ||
        (option->is_whole && value != floor(value)))
        cli_fail("--set %s: '%s' is not valid for %s; give a %snumber from %.15g to %.15g",
                 option->name, text, strategy->name, option->is_whole ? "whole " : "",
                 option->least, option->most);
    return value;
}

static _Noreturn void refuse_name(const char *name, const cb_strategy *const *strategies,
                                  size_t count) {
    char *choices = NULL;
    for (size_t i = 0; i < count; i++) {
        for (const cb_option *option = strategies[i]->options; option->name; option++) {
            size_t first = 0;
            while (!cb_option_named(strategies[first], option->name))
                first++;
            if (first == i)
                text_join(&choices, ", ", option->name);
        }
    }
    if (!choices)
        cli_fail("--set %s: no chosen strategy has options; `cyclebench list` shows which do",
                 name);
    cli_fail("--set: unknown option '%s'; choose from %s", name, choices);
}

void settings_check(const cli_assignments *given, const cb_strategy *const *strategies,
                    size_t strategy_count, bool sweeps) {
    for (const cli_assignment *one = given->items; one < given->items + given->count; one++) {
        bool known = false;
        for (size_t s = 0; s < strategy_count; s++) {
            const cb_option *option = cb_option_named(strategies[s], one->name);
            for (size_t v = 0; option && v < one->values.count; v++)
                value_for(strategies[s], option, one->values.items[v]);
            known = known || option;
        }
        if (!known)
            refuse_name(one->name, strategies, strategy_count);
        if (!sweeps && one->values.count > 1)
            cli_fail("--set %s: give one value; only `run` sweeps a list", one->name);
    }
}

size_t settings_combinations(const cli_assignments *given, const cb_strategy *strategy) {
    size_t count = 1;
    for (const cli_assignment *one = given->items; one < given->items + given->count; one++)
        if (cb_option_named(strategy, one->name) &&
            __builtin_mul_overflow(count, one->values.count, &count))
            return SIZE_MAX;
    return count;
}

collector_settings settings_at(const cli_assignments *given, const cb_strategy *strategy,
                               size_t combination) {
    collector_settings chosen = {0};
    size_t rest = settings_combinations(given, strategy);
    for (const cli_assignment *one = given->items; one < given->items + given->count; one++) {
        const cb_option *option = cb_option_named(strategy, one->name);
        if (!option)
            continue;
        rest /= one->values.count;
        const char *text = one->values.items[combination / rest % one->values.count];
        chosen.items[chosen.count++] =
            (cb_setting){option->name, value_for(strategy, option, text)};
    }
    return chosen;
}
