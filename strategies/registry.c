/* Every strategy: a value model and a collector, each with the rules of one PHP version. */
#include "collectors/collectors.h"
#include "collectors/paced/paced.h"
#include "hosts/php5/rules.h"
#include "hosts/php7/rules.h"

#include <strings.h>

static const p5_rules values_52 = {
    .cell_size = 24, .handle_size = 48, .releases_locals_by_age = true};
static const p5_rules values_53 = {.cell_size = 32, .handle_size = 64, .has_roots = true};

static const p7_rules values_70 = {.packed_element_size = 32,
                                   .hash_element_size = 36,
                                   .reference_size = 24,
                                   .closure_size = 320,
                                   .resource_size = 304,
                                   .counts_scalars = true,
                                   .traces_strings = true,
                                   .skips_self_assignment = true,
                                   .releases_globals = true};
static const p7_rules values_73 = {.packed_element_size = 32,
                                   .hash_element_size = 40,
                                   .reference_size = 24,
                                   .closure_size = 320,
                                   .resource_size = 304,
                                   .shares_constants = true,
                                   .counts_scalars = true,
                                   .traces_strings = true,
                                   .skips_self_assignment = true,
                                   .empty_array_starts_at_zero = true};

#define VALUES_8                                                                                   \
    .packed_element_size = 16, .hash_element_size = 40, .reference_size = 32, .closure_size = 384, \
    .resource_size = 296, .shares_constants = true, .continues_negative_key = true,                \
    .unwinds_on_exit = true
static const p7_rules values_82 = {VALUES_8, .traces_strings = true,
                                   .empty_array_starts_at_zero = true};
static const p7_rules values_85 = {VALUES_8, .pops_quietly = true};

static const cb_fixed_rules runs_53 = {.lost_objects_stay_purple = true,
                                       .destructs_oldest_first = true};
static const cb_fixed_rules runs_70 = {.frees_deaf = true};
static const cb_adaptive_rules runs_73 = {.floor_is_one_lower = true};

#define RUNS_8                                                                                     \
    .rises_when_still_full = true, .reruns_after_destructors = true, .roots_temporaries = true
static const cb_adaptive_rules runs_82 = {RUNS_8};
static const cb_adaptive_rules runs_85 = {RUNS_8, .skips_temporaries = true};

#define ADAPTIVE_TRAITS .collects_cycles = true, .adaptive = true, .leaks_temporary_cycles = true

static const cb_option no_options[] = {{0}};

// clang-format off
static const cb_strategy strategies[] = {
    {"php52", "PHP 5.2: counted cells and no collector, so every cycle leaks", 50217,
     {.leaks_cycles = true, .ignores_root_buffer = true, .destructs_before_store = true},
     &p5_model, &(const cb_parts){&values_52, &cb_no_collector, NULL}, "php", no_options},
    {"php53", "PHP 5.3: counted cells, trial deletion, a fixed root buffer", 50329,
     {.collects_cycles = true, .loses_roots = true},
     &p5_model, &(const cb_parts){&values_53, &cb_fixed_collector, &runs_53}, "php", no_options},
    {"php70", "PHP 7.0: 16-byte slots, trial deletion, a fixed root buffer", 70033,
     {.collects_cycles = true, .loses_roots = true, .leaks_temporary_cycles = true,
      .largest_root_buffer = 16383},
     &p7_model, &(const cb_parts){&values_70, &cb_fixed_collector, &runs_70}, "php", no_options},
    {"php73", "PHP 7.3: a growing root buffer and an adaptive threshold", 70333,
     {ADAPTIVE_TRAITS},
     &p7_model, &(const cb_parts){&values_73, &cb_adaptive_collector, &runs_73}, "php", no_options},
    {"php82", "PHP 8.2: as 7.3, with smaller lists and a second run after destructors", 80237,
     {ADAPTIVE_TRAITS},
     &p7_model, &(const cb_parts){&values_82, &cb_adaptive_collector, &runs_82}, "php", no_options},
    {"php85", "PHP 8.5: as 8.2, but runs pass over strings and live temporaries", 80509,
     {ADAPTIVE_TRAITS},
     &p7_model, &(const cb_parts){&values_85, &cb_adaptive_collector, &runs_85}, "php", no_options},
    {"paced", "PHP 8.5's values with a generational, incremental collector, paced by bytes", 80509,
     {.collects_cycles = true, .incremental = true, .has_own_schedule = true},
     &p7_model, &(const cb_parts){&values_85, &cb_paced_collector, NULL}, "new", no_options},
};
// clang-format on

size_t cb_strategy_count(void) { return sizeof strategies / sizeof strategies[0]; }

const cb_strategy *cb_strategy_at(size_t index) {
    return index < cb_strategy_count() ? &strategies[index] : NULL;
}

const cb_strategy *cb_strategy_named(const char *name) {
    for (size_t i = 0; i < cb_strategy_count(); i++) {
        if (strcasecmp(strategies[i].name, name) == 0) {
            return &strategies[i];
        }
    }
    return NULL;
}

const cb_option *cb_option_named(const cb_strategy *strategy, const char *name) {
    for (const cb_option *option = strategy->options; option->name; option++) {
        if (strcasecmp(option->name, name) == 0) {
            return option;
        }
    }
    return NULL;
}
