/*
 * Variables, and chains of elements and properties. A whole chain is one place: as in PHP, its
 * keys are worked out first and the walk comes last.
 */
#include <string.h>

#include "workloads/script/compile/compiler.h"

cb_value sc_variable(sc_compiler *compiler, const sc_node *node) {
    sc_function *function = compiler->function;
    if (sc_is_this(node)) {
        if (!function->has_this)
            SC_REFUSE(compiler, node, "there is no $this outside an object's methods");
        return cb_this();
    }
    sc_refuse_if(compiler, node,
                 sc_objection_to_variable(compiler->source, node->text, function->number == 0));
    uint32_t index = sc_add_name(compiler->source, &function->variables, node->text);
    return function->number == 0 ? cb_global(index) : cb_local(index);
}

static sc_place *new_place(sc_compiler *compiler, cb_value base, const cb_step *steps,
                           size_t depth) {
    sc_place *place = sc_allocate(compiler->source, 1, sizeof *place);
    *place = (sc_place){{base, steps, depth}, base.kind == CB_KIND_TEMP};
    for (size_t i = 0; i < depth; i++)
        place->has_temporaries |= steps[i].key.kind == CB_KIND_TEMP;
    /* The machine fills in a copy: the place itself and each step fit in two values. */
    if (place->has_temporaries)
        sc_need_workspace(compiler, 2 * (depth + 1));
    return place;
}

sc_place *sc_whole(sc_compiler *compiler, cb_value base) {
    return new_place(compiler, base, NULL, 0);
}

sc_place *sc_step_from(sc_compiler *compiler, cb_value base, cb_step step) {
    cb_step *steps = sc_allocate(compiler->source, 1, sizeof step);
    *steps = step;
    return new_place(compiler, base, steps, 1);
}

bool sc_has_nullsafe(const sc_node *node) {
    for (; sc_is_step(node) || node->kind == SC_NODE_METHOD_CALL; node = node->first)
        if (node->flags & SC_NULLSAFE)
            return true;
    return false;
}

bool sc_is_writable(const sc_node *node) {
    if (sc_has_nullsafe(node) || !sc_is_place(node))
        return false;
    if (node->kind == SC_NODE_VARIABLE)
        return !sc_is_this(node);
    while (sc_is_step(node))
        node = node->first;
    return sc_is_place(node) || sc_is_call(node) || node->kind == SC_NODE_NEW;
}

/* Gives a temporary, or a variable; a ?-> in it leaves by the chain's exits. */
static cb_value compile_link(sc_compiler *compiler, sc_node *node, sc_access access,
                             uint32_t result) {
    if (node->kind == SC_NODE_METHOD_CALL)
        return sc_compile_call(compiler, node, result, true);
    bool is_quiet = access == SC_READ_QUIETLY;
    if (!sc_is_place(node) || (node->kind == SC_NODE_VARIABLE && (!is_quiet || sc_is_this(node))))
        return sc_compile_value(compiler, node, result);
    uint32_t top = compiler->temp_top;
    sc_place *place = sc_compile_place(compiler, node, is_quiet ? SC_READ_QUIETLY : SC_READ);
    sc_emit(
        compiler, node,
        (sc_instruction){SC_OP_FETCH, .result = result, .place = place, .b = cb_bool(is_quiet)});
    compiler->temp_top = top;
    return cb_temp(result);
}

cb_value sc_compile_subject(sc_compiler *compiler, sc_node *link, sc_access access,
                            uint32_t result) {
    cb_value subject = compile_link(compiler, link->first, access, result);
    if (cb_is_immediate(subject) || (link->flags & SC_NULLSAFE))
        subject = sc_emit_copy(compiler, link, subject, result);
    if (link->flags & SC_NULLSAFE)
        sc_emit_jump(compiler, link,
                     (sc_instruction){SC_OP_JUMP_IF_NULL, .flag = true, .a = subject},
                     compiler->null_exits);
    return subject;
}

cb_value sc_compile_chain(sc_compiler *compiler, sc_node *node, sc_access access, uint32_t result) {
    sc_jumps exits = {0};
    sc_jumps *outer = compiler->null_exits;
    compiler->null_exits = &exits;
    cb_value value = compile_link(compiler, node, access, result);
    compiler->null_exits = outer;
    if (exits.last) {
        sc_jumps done = {0};
        sc_emit_goto(compiler, node, &done);
        sc_land(compiler, exits);
        sc_emit_copy(compiler, node, cb_null(), result);
        sc_land(compiler, done);
    }
    return value;
}

static cb_step compile_step(sc_compiler *compiler, sc_node *node, sc_access access) {
    if (!node->second) {
        if (access != SC_WRITE)
            SC_REFUSE(compiler, node, "[] is supported only as a target of = or &");
        return cb_append();
    }
    if (node->kind == SC_NODE_ELEMENT)
        return cb_element(sc_compile_operand(compiler, node->second));
    if (node->second->kind == SC_NODE_STRING)
        return cb_property(sc_string_literal(compiler, node->second->text).index);
    uint32_t name = sc_new_temp(compiler);
    cb_value value = sc_compile_value(compiler, node->second, name);
    return (cb_step){CB_STEP_PROPERTY, sc_emit_cast(compiler, node, CB_STRING, value, name)};
}

static cb_value compile_base(sc_compiler *compiler, sc_node *link, sc_access access) {
    sc_node *base = link->first;
    if (!(link->flags & SC_NULLSAFE) && base->kind == SC_NODE_VARIABLE)
        return sc_variable(compiler, base);
    if (!(link->flags & SC_NULLSAFE) && base->kind == SC_NODE_STATIC_PROPERTY)
        return sc_static_property(compiler, base);
    return sc_compile_subject(compiler, link, access, sc_new_temp(compiler));
}

sc_place *sc_compile_place(sc_compiler *compiler, sc_node *node, sc_access access) {
    if (access >= SC_WRITE && !sc_is_writable(node))
        SC_REFUSE(compiler, node, SC_UNWRITABLE);
    if (node->kind == SC_NODE_VARIABLE)
        return sc_whole(compiler, sc_variable(compiler, node));
    if (node->kind == SC_NODE_STATIC_PROPERTY)
        return sc_whole(compiler, sc_static_property(compiler, node));
    /* A read that is too long for one place starts from a fetch of its first part. */
    size_t depth = 1;
    sc_node *innermost = node;
    while (!(innermost->flags & SC_NULLSAFE) && sc_is_step(innermost->first) &&
           (depth < CB_MAX_PLACE_DEPTH || access >= SC_WRITE)) {
        innermost = innermost->first;
        depth++;
    }
    if (depth > CB_MAX_PLACE_DEPTH)
        SC_REFUSE(compiler, node, "writing through more than %d [] and -> is not supported",
                  CB_MAX_PLACE_DEPTH);
    cb_value base = compile_base(compiler, innermost, access);
    cb_step *steps = sc_allocate(compiler->source, depth, sizeof *steps);
    for (size_t i = 0; i < depth; i++) {
        sc_node *step = node;
        for (size_t outer = i + 1; outer < depth; outer++)
            step = step->first;
        steps[i] = compile_step(compiler, step, access);
    }
    return new_place(compiler, base, steps, depth);
}

cb_value sc_compile_reference(sc_compiler *compiler, sc_node *node, uint32_t result) {
    uint32_t top = compiler->temp_top;
    sc_place *place = sc_compile_place(compiler, node, SC_WRITE);
    sc_emit(compiler, node, (sc_instruction){SC_OP_REFERENCE, .result = result, .place = place});
    compiler->temp_top = top;
    return cb_temp(result);
}
