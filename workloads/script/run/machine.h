/*
 * The machine that runs a compiled script, and what its parts share.
 *
 * Calls do not recurse in C; only a destructor, which the heap calls, starts the loop again. So
 * any operation but an inspection may run other code, and a tracing collector may move any block
 * in it. No view's bytes or nodes are kept across one: text goes through the text buffer, of which
 * each depth of destructors has its own. Nothing is allocated across one either, since a fault
 * does not return.
 *
 * A cb_value here is a loaded operand: an immediate, or a handle that the heap knows.
 */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_RUN_MACHINE_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_RUN_MACHINE_H

#include "workloads/script/builtin.h"

typedef struct sc_frame {
    const sc_function *function;
    const sc_instruction *call; /* in the caller; NULL if C code called it */
    cb_value *registers;
    cb_value *end;
    uint32_t argument_count;
    bool is_destructor; /* the heap enters and leaves it */
} sc_frame;

enum { SC_TWISTER_WORDS = 624 };

typedef struct sc_twister {
    uint32_t words[SC_TWISTER_WORDS];
    uint32_t used;
} sc_twister;

typedef struct sc_buffer {
    char *bytes;
    size_t length;
    size_t capacity;
} sc_buffer;

struct sc_machine {
    cb_heap *heap;
    const cb_operations *ops;
    const sc_instruction *at; /* NULL outside the script */
    sc_frame *frame;
    uint64_t steps_left;
    sc_frame *frames; /* the first is the top level's */
    cb_value *registers;
    cb_value *registers_end;
    const sc_unit *unit;
    const char *name;
    cb_script_options options;
    sc_buffer *buffers;      /* for each `destructor_depth` */
    uint32_t deepest_buffer; /* that has been used */
    int silence;
    uint32_t destructor_depth;
    uintptr_t stack_start; /* of the C stack, at the outermost destructor */
    size_t stack_room;
    cb_workload *workload; /* for its flags */
    int exit_status;
    int64_t started_at;                       /* the request, by sc_nanoseconds() */
    int64_t collector_destructor_nanoseconds; /* in destructors that a run has called */
    bool is_timing_destructor;
    sc_digits limit_as_set; /* memory_limit as the script last wrote it; or empty */
    sc_twister twister;
};

#define SC_FAIL(machine, ...) cb_raise((machine)->heap, CB_ERROR, __VA_ARGS__)

static inline bool sc_is_php5(const sc_machine *machine) {
    return machine->heap->strategy->php_version < 70000;
}

static inline cb_status sc_status(const sc_machine *machine) {
    cb_status status;
    machine->ops->status(machine->heap, &status);
    return status;
}

static inline void sc_release(sc_machine *machine, cb_value value) {
    if (value.kind == CB_KIND_TEMP)
        machine->ops->release(machine->heap, value);
}

static inline cb_value sc_load(const cb_value *registers, const cb_value *operand) {
    return operand->kind == CB_KIND_TEMP ? registers[operand->index] : *operand;
}

static inline cb_value sc_scratch(const sc_machine *machine, uint32_t number) {
    return cb_temp(machine->frame->function->frame.temp_count - 1 - number);
}

static inline void sc_spend_step(sc_machine *machine) {
    if (--machine->steps_left == 0)
        SC_FAIL(machine, "The script has reached its limit of steps");
}

#define SC_NANOSECONDS_PER_SECOND INT64_C(1000000000)

/* machine.c */
int64_t sc_nanoseconds(void); /* on the monotonic clock */
void sc_print(sc_machine *machine, sc_text text);
void sc_printf(sc_machine *machine, const char *format, ...) __attribute__((format(printf, 2, 3)));
void sc_warn(sc_machine *machine, const char *level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
cb_warning_handler sc_hear_warning;
/* The text buffer: begin, add, and then take what it holds. */
void sc_begin_text(sc_machine *machine);
char *sc_lengthen_text(sc_machine *machine, size_t count); /* the address of the new bytes */
void sc_add_text(sc_machine *machine, sc_text text);
void sc_add_padding(sc_machine *machine, char byte, size_t count);
sc_text sc_held_text(const sc_machine *machine);
cb_value sc_new_string(sc_machine *machine, cb_value temp);          /* of the buffer */
const sc_class *sc_class_of(const sc_machine *machine, uint32_t id); /* NULL if it is built in */
const char *sc_class_name(const sc_machine *machine, uint32_t id);
const char *sc_type_name(const sc_machine *machine, const cb_view *view); /* an object's class */
void sc_check_depth(sc_machine *machine, uint32_t depth); /* in a walk over a value */

/* execute.c: runs the current frame until it returns or the script exits. */
void sc_execute(sc_machine *machine);

/* calls.c */
void sc_run_top_level(sc_machine *machine);
void sc_run_job(sc_machine *machine, const sc_function *job, int64_t n);
cb_destructor sc_run_destructor;
void sc_enter(sc_machine *machine, const sc_instruction *at);
const sc_function *sc_find_method(sc_machine *machine, const sc_instruction *at, cb_value object);
const sc_function *sc_find_callable(sc_machine *machine, cb_value callee);
void sc_refuse_value(sc_machine *machine, const sc_function *function, uint32_t position,
                     bool only_warns);
cb_value sc_new_closure(sc_machine *machine, const sc_instruction *at);
cb_value sc_call_builtin(sc_machine *machine, const sc_instruction *at);

/* convert.c. None of these consumes its operand, but for sc_is_true() and sc_cast(). */
cb_view sc_look(sc_machine *machine, cb_value value); /* warns of an undefined variable */
cb_value sc_immediate_of(const cb_view *view);        /* of a null, bool, int or float */
bool sc_truth_of(const cb_view *view);
bool sc_is_true(sc_machine *machine, cb_value value);
int64_t sc_to_integer(sc_machine *machine, const cb_view *view);
double sc_to_real(sc_machine *machine, const cb_view *view);
sc_text sc_to_text(sc_machine *machine, const cb_view *view, sc_digits *room);
cb_value sc_copy(sc_machine *machine, cb_value temp, cb_value value);
cb_value sc_cast(sc_machine *machine, cb_value temp, cb_type type, cb_value value);
/* Copies the elements or properties of `from` that `into` does not have, as steps of a kind. */
void sc_copy_children(sc_machine *machine, cb_value into, cb_step_kind kind, cb_value from);

/* operators.c. These consume their operands. `temp` may be the first of them. */
cb_value sc_binary(sc_machine *machine, cb_value temp, sc_operator op, cb_value a, cb_value b);
cb_value sc_concatenate(sc_machine *machine, cb_value temp, cb_value a, cb_value b);
void sc_extend(sc_machine *machine, cb_value temp, const cb_place *place, cb_value tail);
bool sc_is_in_string(sc_machine *machine, const cb_place *place); /* of at least one step */
void sc_set_byte(sc_machine *machine, const cb_place *place, cb_value value);
cb_value sc_bit_not(sc_machine *machine, cb_value a);
cb_value sc_increment(sc_machine *machine, cb_value temp, sc_operator op, cb_value a);
bool sc_is_instance(sc_machine *machine, cb_value a, uint32_t class_id);

/* compare.c */
int sc_compare(sc_machine *machine, const cb_view *a, const cb_view *b); /* <=> */
bool sc_are_identical(sc_machine *machine, const cb_view *a, const cb_view *b);

#endif
