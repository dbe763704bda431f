/*
 * How a workload names things: values, variables, temporaries and places.
 *
 * Nothing here points into a heap. A handle is an index into the current frame, the globals or
 * the program's literals, so a strategy is free to lay out and move what they name.
 */
#ifndef CYCLEBENCH_VALUE_H
#define CYCLEBENCH_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* PHP's eight types. CB_UNDEFINED is what an unset variable or a missing element holds. */
typedef enum cb_type {
    CB_UNDEFINED,
    CB_NULL,
    CB_BOOL,
    CB_INT,
    CB_FLOAT,
    CB_STRING,
    CB_ARRAY,
    CB_OBJECT,
    CB_RESOURCE
} cb_type;

/* The four immediate kinds equal the cb_type of the same name. */
typedef enum cb_kind {
    CB_KIND_NONE,
    CB_KIND_NULL,
    CB_KIND_BOOL,
    CB_KIND_INT,
    CB_KIND_FLOAT,
    CB_KIND_LOCAL,  /* a variable of the current frame, or its $this */
    CB_KIND_GLOBAL, /* a global variable or a static property */
    CB_KIND_TEMP,   /* a temporary of the current frame */
    CB_KIND_LITERAL /* an entry of cb_program.literals */
} cb_kind;

/* An operand: a scalar carried in the struct itself, or a handle. It fits two registers. */
typedef struct cb_value {
    int64_t kind; /* a cb_kind */
    union {
        int64_t integer; /* CB_KIND_INT; 0 or 1 for CB_KIND_BOOL */
        double real;     /* CB_KIND_FLOAT */
        int64_t index;   /* every handle */
    };
} cb_value;

#define CB_THIS_INDEX (-1)

/* Initialisers, for static tables. */
#define CB_INT_INIT(n)                                                                             \
    {                                                                                              \
        CB_KIND_INT, { (n) }                                                                       \
    }
#define CB_NULL_INIT                                                                               \
    {                                                                                              \
        CB_KIND_NULL, { 0 }                                                                        \
    }
#define CB_LOCAL_INIT(i)                                                                           \
    {                                                                                              \
        CB_KIND_LOCAL, { (i) }                                                                     \
    }
#define CB_THIS_INIT                                                                               \
    {                                                                                              \
        CB_KIND_LOCAL, { CB_THIS_INDEX }                                                           \
    }
#define CB_GLOBAL_INIT(i)                                                                          \
    {                                                                                              \
        CB_KIND_GLOBAL, { (i) }                                                                    \
    }
#define CB_TEMP_INIT(i)                                                                            \
    {                                                                                              \
        CB_KIND_TEMP, { (i) }                                                                      \
    }
#define CB_LITERAL_INIT(i)                                                                         \
    {                                                                                              \
        CB_KIND_LITERAL, { (i) }                                                                   \
    }

static inline cb_value cb_none(void) { return (cb_value){CB_KIND_NONE, {0}}; }
static inline cb_value cb_null(void) { return (cb_value){CB_KIND_NULL, {0}}; }
static inline cb_value cb_bool(bool truth) { return (cb_value){CB_KIND_BOOL, {truth}}; }
static inline cb_value cb_int(int64_t integer) { return (cb_value){CB_KIND_INT, {integer}}; }
static inline cb_value cb_float(double real) { return (cb_value){CB_KIND_FLOAT, {.real = real}}; }
static inline cb_value cb_local(int64_t index) { return (cb_value){CB_KIND_LOCAL, {index}}; }
static inline cb_value cb_this(void) { return cb_local(CB_THIS_INDEX); }
static inline cb_value cb_global(int64_t index) { return (cb_value){CB_KIND_GLOBAL, {index}}; }
static inline cb_value cb_temp(int64_t index) { return (cb_value){CB_KIND_TEMP, {index}}; }
static inline cb_value cb_literal(int64_t index) { return (cb_value){CB_KIND_LITERAL, {index}}; }

static inline bool cb_is_immediate(cb_value value) { return value.kind <= CB_KIND_FLOAT; }

typedef enum cb_step_kind {
    CB_STEP_ELEMENT, /* [key]; the key is converted as PHP converts array keys */
    CB_STEP_APPEND,  /* [], only where the place is written */
    CB_STEP_PROPERTY /* ->key; the key holds a string, and a literal is fastest */
} cb_step_kind;

typedef struct cb_step {
    cb_step_kind kind;
    cb_value key;
} cb_step;

/* The most steps in one place. */
#define CB_MAX_PLACE_DEPTH 64

/* `$base[key]->name...`. The base is any handle; only a variable or temporary can be written. */
typedef struct cb_place {
    cb_value base;
    const cb_step *steps;
    size_t depth;
} cb_place;

static inline cb_step cb_element(cb_value key) { return (cb_step){CB_STEP_ELEMENT, key}; }
static inline cb_step cb_append(void) { return (cb_step){CB_STEP_APPEND, {CB_KIND_NONE, {0}}}; }
static inline cb_step cb_property(int64_t literal) {
    return (cb_step){CB_STEP_PROPERTY, {CB_KIND_LITERAL, {literal}}};
}

/* CB_AT(cb_local(0), cb_property(ITEMS), cb_append()) is `$v->items[]`, until the block ends. */
#define CB_AT(base, ...)                                                                           \
    (&(const cb_place){(base), (const cb_step[]){__VA_ARGS__},                                     \
                       sizeof((const cb_step[]){__VA_ARGS__}) / sizeof(cb_step)})

/* The place that is a variable or temporary itself. */
#define CB_WHOLE(base) (&(const cb_place){(base), NULL, 0})

#endif
