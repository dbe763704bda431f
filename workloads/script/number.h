/*
 * PHP 8's numbers: arithmetic, and the way to and from text. Nothing here needs a heap, so the
 * compiler folds constants with the code that the machine runs.
 */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_NUMBER_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_NUMBER_H

#include "cyclebench/value.h"

typedef enum sc_operator {
    SC_ADD,
    SC_SUBTRACT,
    SC_MULTIPLY,
    SC_DIVIDE,
    SC_POWER,
    SC_MODULO, /* from here to SC_BIT_XOR, the operands become integers */
    SC_SHIFT_LEFT,
    SC_SHIFT_RIGHT,
    SC_BIT_AND,
    SC_BIT_OR,
    SC_BIT_XOR,
    SC_CONCATENATE,
    SC_EQUAL, /* from here to SC_GREATER_OR_EQUAL, the result is a bool */
    SC_NOT_EQUAL,
    SC_IDENTICAL,
    SC_NOT_IDENTICAL,
    SC_LESS,
    SC_LESS_OR_EQUAL,
    SC_GREATER,
    SC_GREATER_OR_EQUAL,
    SC_SPACESHIP,
    SC_AND, /* these are compiled to jumps */
    SC_OR,
    SC_XOR,
    SC_COALESCE
} sc_operator;

static inline bool sc_is_arithmetic(sc_operator op) { return op <= SC_BIT_XOR; }
static inline bool sc_is_test(sc_operator op) {
    return op >= SC_EQUAL && op <= SC_GREATER_OR_EQUAL;
}

static inline bool sc_is_number(cb_value value) {
    return value.kind == CB_KIND_INT || value.kind == CB_KIND_FLOAT;
}

/* Of any immediate. */
static inline double sc_real_of(cb_value value) {
    return value.kind == CB_KIND_FLOAT ? value.real : (double)value.integer;
}
int64_t sc_integer_of(cb_value value);

/* An arithmetic operator on two numbers. Returns NULL, or else PHP's error message. */
const char *sc_calculate(sc_operator op, cb_value a, cb_value b, cb_value *result);

/* -1, 0 or 1; 1 if either is not a number. */
int sc_compare_numbers(cb_value a, cb_value b);

/* round(): halves go away from zero. */
double sc_round(double real, int64_t places);

typedef enum sc_numeric { SC_NOT_NUMERIC, SC_LEADING_NUMERIC, SC_NUMERIC } sc_numeric;

/* The number that a string starts with, or 0. A NUL follows the bytes. */
sc_numeric sc_parse_number(const char *bytes, size_t length, cb_value *number);

enum {
    SC_SHORTEST = 0,       /* as many digits as it takes to read the same float back */
    SC_ECHO_PRECISION = 14 /* PHP's `precision` setting */
};

typedef struct sc_digits {
    char text[80];
} sc_digits;

/* A float to at most 53 significant digits, in PHP's style: 1.5, 100, 1.0E+25, -INF. */
sc_digits sc_format_real(double real, int precision);

/* An immediate as `echo` prints it. */
sc_digits sc_format_immediate(cb_value value);

#endif
