/*
 * Why a name or a call is not supported, in the same words for the compiler and for the survey.
 * Each function gives the reason, or NULL if there is none.
 */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_REFUSAL_OBJECTIONS_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_REFUSAL_OBJECTIONS_H

#include "workloads/script/builtin.h"

#define SC_UNKNOWN_FUNCTION "the function %.100s() is not supported or not declared"
#define SC_UNKNOWN_CLASS "the class %.100s is not supported or not declared"
#define SC_UNKNOWN_CONSTANT "the constant %.100s is not supported or not declared"

const char *sc_objection_to_variable(sc_source *source, sc_text name, bool is_global);
const char *sc_objection_to_method(sc_source *source, sc_text name);
/* For a method that no class declares. */
const char *sc_objection_to_method_call(sc_source *source, sc_text name);
const char *sc_objection_to_count(sc_source *source, const sc_builtin *builtin, uint32_t count);
/* `text` is the argument's value if that is a constant string, or else NULL. */
const char *sc_objection_to_argument(sc_source *source, const sc_builtin *builtin,
                                     uint32_t position, const char *text);

/* What the compiler finds in the tree, and the survey in the tokens. */
#define SC_CALLED_VALUE "calling a string or an array is not supported"
#define SC_UNWRITABLE                                                                              \
    "changing or referring to anything but a variable, an element or a property is not supported"
#define SC_NOT_CONSTANT                                                                            \
    "this constant expression is not supported; use literals, constants, arrays, arithmetic and "  \
    "'.'"

#endif
