/* The built-in functions, as the compiler and the machine both know them. */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_BUILTIN_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_BUILTIN_H

#include "workloads/script/code.h"

#define SC_ANY_COUNT UINT32_MAX

/* The values of STR_PAD_LEFT and its like. */
enum { SC_PAD_LEFT, SC_PAD_RIGHT, SC_PAD_BOTH };

typedef struct sc_machine sc_machine;

/* The machine releases the arguments afterwards. */
typedef struct sc_arguments {
    const sc_builtin *builtin;
    const cb_value *values;
    uint32_t count;
    cb_value result; /* an empty temporary */
    bool discards_result;
} sc_arguments;

/* Returns an immediate, or `result`. */
typedef cb_value sc_builtin_body(sc_machine *machine, const sc_arguments *arguments);

struct sc_builtin {
    const char *name;
    uint32_t least;
    uint32_t most;
    sc_builtin_body *body;
    bool changes_first; /* takes its first argument by reference */
};

const sc_builtin *sc_builtin_named(const char *name); /* or NULL */

/* PHP_VERSION and its like, which the strategy decides: functions of no arguments. Or NULL. */
const sc_builtin *sc_version_constant(const char *name);

#endif
