/* Operators, arrays and strings, and the way to every other kind of expression. */
#include "workloads/script/compile/compiler.h"

static cb_value emit_unary(sc_compiler *compiler, const sc_node *at, sc_opcode opcode, cb_value a,
                           cb_value b, uint32_t result) {
    sc_emit(compiler, at, (sc_instruction){(uint8_t)opcode, .result = result, .a = a, .b = b});
    return cb_temp(result);
}

cb_value sc_emit_binary(sc_compiler *compiler, const sc_node *at, sc_operator op, cb_value a,
                        cb_value b, uint32_t result) {
    /* If both are arrays, their union is built in a scratch temporary. */
    compiler->needs_scratch |= op == SC_ADD && !cb_is_immediate(a) && !cb_is_immediate(b);
    sc_emit(compiler, at,
            (sc_instruction){op == SC_CONCATENATE ? SC_OP_CONCATENATE : SC_OP_BINARY, (uint8_t)op,
                             .result = result, .a = a, .b = b});
    return cb_temp(result);
}

cb_value sc_emit_cast(sc_compiler *compiler, const sc_node *at, cb_type type, cb_value value,
                      uint32_t result) {
    return emit_unary(compiler, at, SC_OP_CAST, value, cb_int(type), result);
}

static cb_value compile_cast(sc_compiler *compiler, sc_node *node, uint32_t result) {
    /* A new container is filled while the operand is still held. */
    bool builds = node->type == CB_ARRAY || node->type == CB_OBJECT;
    compiler->needs_scratch |= builds;
    cb_value value = builds ? sc_compile_operand(compiler, node->first)
                            : sc_compile_value(compiler, node->first, result);
    return sc_emit_cast(compiler, node, node->type, value, result);
}

static cb_value compile_truth(sc_compiler *compiler, sc_node *node, uint32_t result) {
    sc_jumps is_false = {0};
    sc_jumps done = {0};
    sc_compile_test(compiler, node, false, &is_false);
    sc_emit_copy(compiler, node, cb_bool(true), result);
    sc_emit_goto(compiler, node, &done);
    sc_land(compiler, is_false);
    sc_emit_copy(compiler, node, cb_bool(false), result);
    sc_land(compiler, done);
    return cb_temp(result);
}

static cb_value compile_coalesce(sc_compiler *compiler, sc_node *node, uint32_t result) {
    sc_jumps done = {0};
    cb_value left = sc_compile_chain(compiler, node->first, SC_READ_QUIETLY, result);
    left = sc_emit_copy(compiler, node, left, result);
    sc_emit_jump(compiler, node, (sc_instruction){SC_OP_JUMP_IF_NULL, .a = left}, &done);
    sc_compile_into(compiler, node->second, result);
    sc_land(compiler, done);
    return left;
}

static cb_value compile_binary(sc_compiler *compiler, sc_node *node, uint32_t result) {
    if (node->op == SC_AND || node->op == SC_OR)
        return compile_truth(compiler, node, result);
    if (node->op == SC_COALESCE)
        return compile_coalesce(compiler, node, result);
    cb_value a = sc_compile_value(compiler, node->first, result);
    if (node->op != SC_XOR)
        return sc_emit_binary(compiler, node, node->op, a,
                              sc_compile_operand(compiler, node->second), result);
    uint32_t other = sc_new_temp(compiler);
    cb_value b = sc_compile_value(compiler, node->second, other);
    a = sc_emit_cast(compiler, node, CB_BOOL, a, result);
    b = sc_emit_cast(compiler, node, CB_BOOL, b, other);
    return sc_emit_binary(compiler, node, SC_NOT_IDENTICAL, a, b, result);
}

static cb_value compile_ternary(sc_compiler *compiler, sc_node *node, uint32_t result) {
    sc_jumps done = {0};
    if (node->second) {
        sc_jumps is_false = {0};
        sc_compile_test(compiler, node->first, false, &is_false);
        sc_compile_into(compiler, node->second, result);
        sc_emit_goto(compiler, node, &done);
        sc_land(compiler, is_false);
    } else {
        sc_compile_into(compiler, node->first, result);
        cb_value copy = sc_emit_copy(compiler, node, cb_temp(result), sc_new_temp(compiler));
        sc_emit_jump(compiler, node, (sc_instruction){SC_OP_JUMP_IF, .flag = true, .a = copy},
                     &done);
        sc_emit_release(compiler, node, cb_temp(result));
    }
    sc_compile_into(compiler, node->third, result);
    sc_land(compiler, done);
    return cb_temp(result);
}

/* Each piece is read before the next is worked out. */
static cb_value compile_template(sc_compiler *compiler, sc_node *node, uint32_t result) {
    cb_value text = sc_compile_value(compiler, node->first, result);
    sc_node *piece = node->first->next;
    if (!piece || (piece->flags & SC_HAS_EFFECTS))
        text = sc_emit_cast(compiler, node, CB_STRING, text, result);
    for (uint32_t top = compiler->temp_top; piece; piece = piece->next, compiler->temp_top = top)
        text = sc_emit_binary(compiler, piece, SC_CONCATENATE, text,
                              sc_compile_operand(compiler, piece), result);
    return text;
}

static cb_value compile_array(sc_compiler *compiler, sc_node *node, uint32_t result) {
    uint32_t top = compiler->temp_top;
    for (sc_node *item = node->first; item; item = item->next, compiler->temp_top = top) {
        cb_step step =
            item->first ? cb_element(sc_compile_operand(compiler, item->first)) : cb_append();
        sc_instruction add = {SC_OP_ASSIGN, .flag = true};
        if (item->flags & SC_BY_REFERENCE) {
            add.opcode = SC_OP_BIND;
            add.source = sc_compile_place(compiler, item->second, SC_WRITE);
            sc_need_workspace(compiler, 2 * (add.source->place.depth + 3));
        } else {
            add.a = sc_compile_operand(compiler, item->second);
        }
        if (item == node->first)
            emit_unary(compiler, node, SC_OP_NEW_ARRAY, cb_int(sc_count_nodes(item)), cb_none(),
                       result);
        add.place = sc_step_from(compiler, cb_temp(result), step);
        sc_emit(compiler, item, add);
        sc_emit_release(compiler, item, step.key);
    }
    return cb_temp(result);
}

static cb_value compile_isset(sc_compiler *compiler, sc_node *node, uint32_t result) {
    if (!sc_is_place(node->first))
        SC_REFUSE(compiler, node, "isset() takes only variables, elements and properties");
    if (sc_has_nullsafe(node->first))
        return sc_emit_binary(compiler, node, SC_NOT_IDENTICAL,
                              sc_compile_chain(compiler, node->first, SC_READ_QUIETLY, result),
                              cb_null(), result);
    sc_place *place = sc_compile_place(compiler, node->first, SC_READ_QUIETLY);
    sc_emit(compiler, node, (sc_instruction){SC_OP_ISSET, .result = result, .place = place});
    return cb_temp(result);
}

static cb_value compile_silence(sc_compiler *compiler, sc_node *node, uint32_t result) {
    sc_emit(compiler, node, (sc_instruction){SC_OP_SILENCE, .flag = true});
    sc_compile_into(compiler, node->first, result);
    sc_emit(compiler, node, (sc_instruction){SC_OP_SILENCE, .flag = false});
    return cb_temp(result);
}

static cb_value compile_operator(sc_compiler *compiler, sc_node *node, uint32_t result) {
    cb_value operand = node->first ? sc_compile_value(compiler, node->first, result) : cb_int(0);
    switch (node->kind) {
    case SC_NODE_BIT_NOT:
        return emit_unary(compiler, node, SC_OP_BIT_NOT, operand, cb_none(), result);
    case SC_NODE_INSTANCEOF:
        return emit_unary(compiler, node, SC_OP_INSTANCEOF, operand,
                          cb_int(sc_class_id(compiler, node->second, compiler->function->class)),
                          result);
    default:
        emit_unary(compiler, node, node->kind == SC_NODE_PRINT ? SC_OP_ECHO : SC_OP_EXIT, operand,
                   cb_none(), result);
        return cb_int(1);
    }
}

static cb_value compile_any(sc_compiler *compiler, sc_node *node, uint32_t result, bool is_used) {
    if (sc_fold(compiler, node, compiler->function->class))
        return sc_constant(compiler, node, NULL);
    switch (node->kind) {
    case SC_NODE_VARIABLE:
        return sc_variable(compiler, node);
    case SC_NODE_CONSTANT:
        return sc_compile_builtin(compiler, sc_version_constant(node->text.bytes), node, result,
                                  true);
    case SC_NODE_TEMPLATE:
        return compile_template(compiler, node, result);
    case SC_NODE_ARRAY:
        return compile_array(compiler, node, result);
    case SC_NODE_BINARY:
        return compile_binary(compiler, node, result);
    case SC_NODE_NOT:
    case SC_NODE_EMPTY:
        return compile_truth(compiler, node, result);
    case SC_NODE_CAST:
        return compile_cast(compiler, node, result);
    case SC_NODE_SILENCE:
        return compile_silence(compiler, node, result);
    case SC_NODE_TERNARY:
        return compile_ternary(compiler, node, result);
    case SC_NODE_ISSET:
        return compile_isset(compiler, node, result);
    case SC_NODE_CLOSURE:
        return sc_compile_closure(compiler, node, result);
    case SC_NODE_CLONE:
        return sc_compile_clone(compiler, node, result);
    default:
        break;
    }
    if (sc_is_place(node) || sc_has_nullsafe(node))
        return sc_compile_chain(compiler, node, SC_READ, result);
    if (sc_is_call(node) || node->kind == SC_NODE_NEW)
        return sc_compile_call(compiler, node, result, is_used);
    if (node->kind >= SC_NODE_ASSIGN && node->kind <= SC_NODE_POST_INCREMENT)
        return sc_compile_assignment(compiler, node, result, is_used);
    return compile_operator(compiler, node, result);
}

cb_value sc_compile_value(sc_compiler *compiler, sc_node *node, uint32_t result) {
    uint32_t top = compiler->temp_top;
    cb_value value = compile_any(compiler, node, result, true);
    compiler->temp_top = top;
    return value;
}

cb_value sc_compile_operand(sc_compiler *compiler, sc_node *node) {
    if (sc_fold(compiler, node, compiler->function->class))
        return sc_constant(compiler, node, NULL);
    if (node->kind == SC_NODE_VARIABLE)
        return sc_variable(compiler, node);
    return sc_compile_value(compiler, node, sc_new_temp(compiler));
}

void sc_compile_into(sc_compiler *compiler, sc_node *node, uint32_t result) {
    sc_emit_copy(compiler, node, sc_compile_value(compiler, node, result), result);
}

void sc_compile_effect(sc_compiler *compiler, sc_node *node) {
    uint32_t result = sc_new_temp(compiler);
    cb_value value = compile_any(compiler, node, result, false);
    if (node->kind == SC_NODE_VARIABLE) /* for the warning, if it is undefined */
        value = sc_emit_copy(compiler, node, value, result);
    sc_emit_release(compiler, node, value);
    compiler->temp_top = result;
}

static void compile_short_circuit(sc_compiler *compiler, sc_node *node, bool when,
                                  sc_jumps *jumps) {
    bool decisive = node->op == SC_OR;
    sc_jumps decided = {0};
    sc_compile_test(compiler, node->first, decisive, when == decisive ? jumps : &decided);
    sc_compile_test(compiler, node->second, when, jumps);
    sc_land(compiler, decided);
}

void sc_compile_test(sc_compiler *compiler, sc_node *node, bool when, sc_jumps *jumps) {
    bool is_binary = node->kind == SC_NODE_BINARY;
    if (node->kind == SC_NODE_NOT) {
        sc_compile_test(compiler, node->first, !when, jumps);
        return;
    }
    if (is_binary && (node->op == SC_AND || node->op == SC_OR)) {
        compile_short_circuit(compiler, node, when, jumps);
        return;
    }
    uint32_t top = compiler->temp_top;
    sc_instruction jump = {SC_OP_JUMP_IF, (uint8_t)node->op, .flag = when};
    if (node->kind == SC_NODE_EMPTY) {
        jump.flag = !when;
        jump.a = sc_compile_chain(compiler, node->first, SC_READ_QUIETLY, sc_new_temp(compiler));
    } else if (is_binary && sc_is_test(node->op)) {
        jump.opcode = SC_OP_JUMP_IF_TEST;
        jump.a = sc_compile_operand(compiler, node->first);
        jump.b = sc_compile_operand(compiler, node->second);
    } else {
        jump.a = sc_compile_operand(compiler, node);
    }
    sc_emit_jump(compiler, node, jump, jumps);
    compiler->temp_top = top;
}
