/* The bodies of the built-in functions, and their way to read arguments. */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_RUN_BUILTINS_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_RUN_BUILTINS_H

#include "workloads/script/run/machine.h"

/* builtins.c. Arguments count from 0, and are coerced as without strict_types. */
_Noreturn void sc_bad_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i,
                               const char *requirement);
cb_view sc_array_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i);
cb_value sc_number_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i);
int64_t sc_integer_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i);
sc_text sc_text_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i,
                         sc_digits *room);
bool sc_flag_argument(sc_machine *machine, const sc_arguments *arguments,
                      uint32_t i); /* or false */

/* arrays.c */
sc_builtin_body sc_count, sc_range, sc_array_fill, sc_array_push, sc_array_pop, sc_array_shift;
sc_builtin_body sc_min, sc_max;

/* engine.c */
sc_builtin_body sc_collect, sc_enable_gc, sc_disable_gc, sc_is_gc_enabled, sc_gc_status;
sc_builtin_body sc_memory_usage, sc_peak_usage, sc_reset_peak_usage, sc_free_caches, sc_ini_set;

/* format.c */
sc_builtin_body sc_print_formatted, sc_format, sc_number_format;

/* dump.c */
sc_builtin_body sc_var_dump, sc_debug_zval;

/* random.c */
sc_builtin_body sc_mt_rand, sc_mt_srand;
void sc_seed(sc_twister *twister, uint32_t seed);

#endif
