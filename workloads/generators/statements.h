/*
 * What generators are written with: initialisers for their tables, and the PHP statements that
 * take more than one operation.
 *
 * A generator uses the vtable as PHP's compiler would use opcodes for its twin, so that both make
 * the same roots, runs and bytes. Only integer arithmetic and loop counters are left to C. Every
 * frame has one temporary, which is empty between statements.
 */
#ifndef CYCLEBENCH_WORKLOADS_STATEMENTS_H
#define CYCLEBENCH_WORKLOADS_STATEMENTS_H

#include "workloads/generators/generators.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The ranges of parameters. A string of one byte would be interned, and so hold no memory. */
#define COUNT_RANGE 1, 100000000
#define BYTES_RANGE 2, 1000000000

/* clang-format off */
/* At file scope, PLACE(CB_LOCAL_INIT(NODE), PROPERTY(CHILDREN), APPEND) is $node->children[]. */
#define PLACE(base, ...) \
    {base, (const cb_step[]){__VA_ARGS__}, COUNT_OF(((const cb_step[]){__VA_ARGS__}))}
#define PROPERTY(literal) {CB_STEP_PROPERTY, CB_LITERAL_INIT(literal)}
#define KEY(literal) {CB_STEP_ELEMENT, CB_LITERAL_INIT(literal)}
#define APPEND {CB_STEP_APPEND, {CB_KIND_NONE, {0}}}

/* At file scope, CLASS("Link", PUBLIC(NEXT)) is class Link { public $next; }. */
#define PUBLIC(literal) {(literal), CB_NULL_INIT}
#define PROPERTIES(...) \
    .properties = (const cb_property_spec[]){__VA_ARGS__}, \
    .property_count = COUNT_OF(((const cb_property_spec[]){__VA_ARGS__}))
#define CLASS(class_name, ...) {.name = (class_name), PROPERTIES(__VA_ARGS__)}

#define FRAME(parameters, locals) {(parameters), (locals), 1}

/* Members of a cb_generator and of its cb_program. */
#define PARAMETERS(table) .parameters = (table), .parameter_count = COUNT_OF(table)
#define LITERALS(table) .literals = (table), .literal_count = COUNT_OF(table)
#define CLASSES(table) .classes = (table), .class_count = COUNT_OF(table)
#define GLOBALS(count) .global_count = (count), .temp_count = 1
/* clang-format on */

static inline cb_value scratch(void) { return cb_temp(0); }

/* $variable = value */
static inline void set(cb_heap *heap, cb_value variable, cb_value value) {
    heap->ops->set(heap, variable, value);
}

/* place = value */
static inline void assign(cb_heap *heap, const cb_place *place, cb_value value) {
    heap->ops->assign(heap, place, value);
}

/* The value of a place, as an operand. */
static inline cb_value fetch(cb_heap *heap, const cb_place *place) {
    return heap->ops->fetch(heap, scratch(), place, false);
}

/* An operand that holds null, a bool or a number, as an immediate; any other unchanged. */
static inline cb_value to_scalar(cb_heap *heap, cb_value value) {
    return cb_is_immediate(value) ? value : heap->ops->scalar(heap, value);
}

/* new Class */
static inline cb_value new_object(cb_heap *heap, uint32_t class_id) {
    return heap->ops->new_object(heap, scratch(), class_id);
}

/* array() */
static inline cb_value empty_array(cb_heap *heap) {
    return heap->ops->new_array(heap, scratch(), 0);
}

/* str_repeat(letter, times) */
static inline cb_value repeat(cb_heap *heap, const char letter[static 1], int64_t times) {
    return heap->ops->new_string(heap, scratch(), letter, 1, (size_t)times);
}

/* global $name */
static inline void import_global(cb_heap *heap, int64_t local, int64_t global) {
    heap->ops->bind(heap, CB_WHOLE(cb_local(local)), CB_WHOLE(cb_global(global)));
}

/* Starts a call of a plain function, with an argument for each parameter. */
static inline void enter(cb_heap *heap, const cb_function *function, const cb_value *arguments) {
    const cb_call call = {
        .function = function, .arguments = arguments, .argument_count = function->parameter_count};
    heap->ops->enter(heap, &call);
}

/* Ends a call whose result the caller does not use. */
static inline void leave(cb_heap *heap, cb_value result) {
    heap->ops->leave(heap, cb_none(), result);
}

#endif
