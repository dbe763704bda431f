/*
 * What the parts of the compiler share.
 *
 * Temporaries are a stack. Whoever wants an expression's value takes a temporary and passes it as
 * `result`; the operand that comes back is that temporary, a constant or a variable. Temporaries
 * taken on the way are given back by resetting `temp_top`.
 */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_COMPILE_COMPILER_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_COMPILE_COMPILER_H

#include "workloads/script/refusal/objections.h"

/* Jumps whose target is not known yet, linked through their `target`s. All zeroes is none. */
typedef struct sc_jumps {
    uint32_t last; /* an instruction's number plus 1 */
} sc_jumps;

typedef struct sc_loop {
    struct sc_loop *outer;
    bool is_foreach;
    sc_jumps breaks;
    sc_jumps continues;
} sc_loop;

typedef struct sc_compiler {
    sc_source *source;
    sc_unit *unit;
    bool marks_statements;
    cb_literal_spec *literals;
    sc_names strings;   /* of the string's literal, as a cb_value */
    sc_names constants; /* of sc_node */
    sc_names method_names;
    uint32_t fold_depth;
    uint64_t reference_positions; /* a bit for each that some function takes by reference */

    sc_function *function; /* the one being compiled */
    uint32_t temp_top;
    bool needs_scratch;
    sc_loop *loop;
    sc_jumps *null_exits; /* of the chain being compiled, for its ?-> */
} sc_compiler;

#define SC_REFUSE(compiler, node, ...) sc_refuse((compiler)->source, (node)->line, __VA_ARGS__)

static inline void sc_refuse_if(sc_compiler *compiler, const sc_node *node, const char *objection) {
    if (objection)
        SC_REFUSE(compiler, node, "%s", objection);
}

/* emit.c. An instruction's address is valid until the next one is emitted. */
sc_instruction *sc_emit(sc_compiler *compiler, const sc_node *at, sc_instruction instruction);
void sc_emit_jump(sc_compiler *compiler, const sc_node *at, sc_instruction jump, sc_jumps *jumps);
void sc_emit_goto(sc_compiler *compiler, const sc_node *at, sc_jumps *jumps);
void sc_land_at(sc_compiler *compiler, sc_jumps jumps, uint32_t target);
void sc_land(sc_compiler *compiler, sc_jumps jumps); /* at the next instruction */
void sc_emit_release(sc_compiler *compiler, const sc_node *at, cb_value value);
cb_value sc_emit_copy(sc_compiler *compiler, const sc_node *at, cb_value value, uint32_t result);
uint32_t sc_new_temp(sc_compiler *compiler);
void sc_need_workspace(sc_compiler *compiler, size_t values);
cb_value sc_add_literal(sc_compiler *compiler, cb_literal_spec literal);
cb_value sc_string_literal(sc_compiler *compiler, sc_text text);

/* constants.c. Folding turns a constant expression into a value or a string node, in place. */
bool sc_fold(sc_compiler *compiler, sc_node *node, const sc_class *scope);
cb_value sc_constant(sc_compiler *compiler, sc_node *node, const sc_class *scope); /* or refuses */
bool sc_is_predefined(const char *name);

/* functions.c */
sc_function *sc_declare_function(sc_compiler *compiler, const sc_node *node, const sc_class *class);
cb_value sc_compile_closure(sc_compiler *compiler, sc_node *node, uint32_t result);

/* classes.c. `self` and `parent` are looked up from `scope`. */
void sc_declare_class(sc_compiler *compiler, const sc_node *node);
void sc_lay_out_classes(sc_compiler *compiler);
uint32_t sc_class_id(sc_compiler *compiler, const sc_node *name, const sc_class *scope);
sc_class *sc_class_named(sc_compiler *compiler, const sc_node *name, const sc_class *scope);
cb_value sc_static_property(sc_compiler *compiler, const sc_node *node);

/* places.c */
typedef enum sc_access { SC_READ, SC_READ_QUIETLY, SC_WRITE, SC_MODIFY } sc_access;

cb_value sc_variable(sc_compiler *compiler, const sc_node *node);
sc_place *sc_whole(sc_compiler *compiler, cb_value base);
sc_place *sc_step_from(sc_compiler *compiler, cb_value base, cb_step step);
sc_place *sc_compile_place(sc_compiler *compiler, sc_node *node, sc_access access);
bool sc_is_writable(const sc_node *node);
bool sc_has_nullsafe(const sc_node *node);
/* The object or array that a link of a chain is applied to. */
cb_value sc_compile_subject(sc_compiler *compiler, sc_node *link, sc_access access,
                            uint32_t result);
/* A whole chain of elements, properties and calls, or any other expression. */
cb_value sc_compile_chain(sc_compiler *compiler, sc_node *node, sc_access access, uint32_t result);
cb_value sc_compile_reference(sc_compiler *compiler, sc_node *node, uint32_t result);

/* assignments.c */
void sc_emit_store(sc_compiler *compiler, const sc_node *at, sc_place *place, cb_value value);
cb_value sc_compile_assignment(sc_compiler *compiler, sc_node *node, uint32_t result, bool is_used);

/* calls.c */
static inline uint64_t sc_position_bit(uint32_t position) {
    return UINT64_C(1) << (position < 63 ? position : 63);
}

sc_call *sc_new_call(sc_compiler *compiler, uint32_t count);
cb_value sc_compile_call(sc_compiler *compiler, sc_node *node, uint32_t result, bool is_used);
cb_value sc_compile_clone(sc_compiler *compiler, sc_node *node, uint32_t result);
cb_value sc_compile_builtin(sc_compiler *compiler, const sc_builtin *builtin, sc_node *node,
                            uint32_t result, bool is_used);

/* expressions.c */
cb_value sc_compile_value(sc_compiler *compiler, sc_node *node, uint32_t result);
cb_value sc_compile_operand(sc_compiler *compiler, sc_node *node); /* takes its own temporary */
void sc_compile_into(sc_compiler *compiler, sc_node *node, uint32_t result);
void sc_compile_effect(sc_compiler *compiler, sc_node *node);
/* Jumps if the node's truth equals `when`. */
void sc_compile_test(sc_compiler *compiler, sc_node *node, bool when, sc_jumps *jumps);
cb_value sc_emit_binary(sc_compiler *compiler, const sc_node *at, sc_operator op, cb_value a,
                        cb_value b, uint32_t result);
cb_value sc_emit_cast(sc_compiler *compiler, const sc_node *at, cb_type type, cb_value value,
                      uint32_t result);

/* statements.c */
void sc_compile_statement(sc_compiler *compiler, sc_node *node);

#endif
