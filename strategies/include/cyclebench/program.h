/*
 * What PHP's compiler would know of a workload: its literals, classes, frames and globals.
 *
 * A program is plain data that outlives the heaps made for it. Each request builds its own copy
 * of the literals, and those bytes are outside every figure, as compiled code is in real PHP.
 */
#ifndef CYCLEBENCH_PROGRAM_H
#define CYCLEBENCH_PROGRAM_H

#include "cyclebench/value.h"

typedef struct cb_heap cb_heap;

/* Key and value are immediates or earlier literals. A key of kind NONE appends. */
typedef struct cb_literal_entry {
    cb_value key;
    cb_value value;
} cb_literal_entry;

/*
 * A string or a constant array, as written once in the source. From PHP 7 a string is interned,
 * except as a value inside an array literal: each such use is a counted copy.
 */
typedef struct cb_literal_spec {
    cb_type type;  /* CB_STRING or CB_ARRAY */
    size_t length; /* bytes or entries */
    const char *bytes;
    const cb_literal_entry *entries;
} cb_literal_spec;

#define CB_STRING_LITERAL(text)                                                                    \
    { CB_STRING, sizeof(text) - 1, (text), NULL }

/*
 * The shape of a frame. Locals are numbered parameters first, then a closure's captured
 * variables, then the rest in order of first mention.
 */
typedef struct cb_function {
    uint32_t parameter_count;
    uint32_t local_count; /* all three groups */
    uint32_t temp_count;
} cb_function;

typedef struct cb_property_spec {
    uint32_t name;    /* a string literal */
    cb_value initial; /* an immediate or a literal; NONE is a typed property with no value yet */
} cb_property_spec;

/*
 * The body of __destruct(). The heap has entered the class's `destructor_frame` with $this set,
 * and leaves it afterwards. It is called from inside whichever operation caused it, may use
 * every operation but the two on requests, and must return or cb_raise(), never jump out.
 */
typedef void cb_destructor(void *context, cb_heap *heap, uint32_t class_id);

typedef struct cb_class_spec {
    const char *name;
    const cb_property_spec *properties; /* inherited ones first; the names differ */
    uint32_t property_count;
    cb_destructor *destructor; /* or NULL */
    cb_function destructor_frame;
} cb_class_spec;

/* Classes that every heap has. Any other class id indexes cb_program.classes. */
#define CB_STDCLASS UINT32_C(0xFFFFFFFE)
#define CB_CLOSURE UINT32_C(0xFFFFFFFF)

/*
 * A PHP warning; the operation goes on with null. `variable` is the handle of an undefined
 * variable, or NONE. The handler must not use the heap.
 */
typedef void cb_warning_handler(void *context, const char *message, cb_value variable);

#define CB_DEFAULT_STACK_SLOTS 4096

typedef struct cb_program {
    const cb_literal_spec *literals;
    uint32_t literal_count;
    const cb_class_spec *classes;
    uint32_t class_count;
    uint32_t global_count;    /* the symbol table, in order of first mention */
    uint32_t static_count;    /* static properties: the globals from `global_count` on */
    uint32_t temp_count;      /* temporaries of the top level, which has no locals */
    uint32_t stack_slots;     /* locals, temporaries and 4 per frame; 0 is the default */
    cb_warning_handler *warn; /* or NULL */
    void *context;            /* for destructors and `warn` */
    bool times_runs;          /* it reads the times in cb_status, which are otherwise 0 */
} cb_program;

#endif
