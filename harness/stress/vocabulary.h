/*
 * The literals and classes that every stress case shares, as the heap is told them and as PHP
 * spells them.
 */
#ifndef CYCLEBENCH_HARNESS_STRESS_VOCABULARY_H
#define CYCLEBENCH_HARNESS_STRESS_VOCABULARY_H

#include "harness/stress/statement.h"

enum {
    STRESS_LITERAL_P, /* the first four are property names */
    STRESS_LITERAL_Q,
    STRESS_LITERAL_R,
    STRESS_LITERAL_S,
    STRESS_LITERAL_PP,
    STRESS_LITERAL_B, /* the names of the captured variables */
    STRESS_LITERAL_C,
    STRESS_LITERAL_LIST,
    STRESS_LITERAL_MAP,
    STRESS_LITERAL_COUNT,
    STRESS_PROPERTY_NAMES = STRESS_LITERAL_PP,
    STRESS_KEY_NAMES = STRESS_LITERAL_B
};

typedef enum stress_class {
    STRESS_PLAIN,       /* class C */
    STRESS_FINALIZABLE, /* class D, which has a destructor */
    STRESS_BARE,        /* stdClass */
    STRESS_CALLABLE
} stress_class;

enum { STRESS_DECLARED_CLASSES = STRESS_BARE, STRESS_DECLARED_PROPERTIES = 2 };

extern const cb_literal_spec stress_literals[STRESS_LITERAL_COUNT];
extern const cb_property_spec stress_properties[STRESS_DECLARED_CLASSES]
                                               [STRESS_DECLARED_PROPERTIES];

const char *stress_class_name(stress_class class);
uint32_t stress_class_id(stress_class class);

const char *stress_variable_name(uint32_t variable);
cb_value stress_variable_operand(uint32_t variable, bool at_top_level);

/* Between a string literal and its key. */
stress_key stress_literal_key(int64_t literal);
cb_value stress_key_operand(stress_key key);

#endif
