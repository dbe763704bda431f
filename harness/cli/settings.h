/* `--set NAME=V,...`: the collectors' own options, for every command that takes strategies. */
#ifndef CYCLEBENCH_HARNESS_CLI_SETTINGS_H
#define CYCLEBENCH_HARNESS_CLI_SETTINGS_H

#include "harness/cli/options.h"

/* What one strategy is given: `items` and `count` go straight into a cb_config. */
typedef struct collector_settings {
    size_t count;
    cb_setting items[CLI_LIST_LIMIT];
} collector_settings;

/* The option's row, for a command that takes one value of each name. */
#define CLI_SET_OPTION(assignments)                                                                \
    {                                                                                              \
        "set", 0, "NAME=VALUE", "a collector's own option, as `list` shows them",                  \
            cli_assignment_list, .target = (assignments)                                           \
    }

/* A name that none of the strategies has, or a value that one of them does not take, is a wrong
 * call. So are several values of one name, unless the command `sweeps`. */
void settings_check(const cli_assignments *given, const cb_strategy *const *strategies,
                    size_t strategy_count, bool sweeps);

/* The combinations of the checked values that this strategy has options for: at least one, and
 * SIZE_MAX if they are too many to count. A command that does not sweep takes number 0. */
size_t settings_combinations(const cli_assignments *given, const cb_strategy *strategy);
collector_settings settings_at(const cli_assignments *given, const cb_strategy *strategy,
                               size_t combination);

#endif
