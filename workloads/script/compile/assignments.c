/* =, =&, compound assignments, ++ and --. */
#include "workloads/script/compile/compiler.h"

void sc_emit_store(sc_compiler *compiler, const sc_node *at, sc_place *place, cb_value value) {
    if (place->place.depth == 0)
        sc_emit(compiler, at, (sc_instruction){SC_OP_SET, .a = place->place.base, .b = value});
    else
        sc_emit(compiler, at, (sc_instruction){SC_OP_ASSIGN, .place = place, .a = value});
}

static cb_value emit_fetch(sc_compiler *compiler, const sc_node *at, sc_place *place, bool keeps,
                           uint32_t result) {
    sc_emit(compiler, at,
            (sc_instruction){SC_OP_FETCH, .flag = keeps, .result = result, .place = place});
    return cb_temp(result);
}

/* Stores `value`, which is in no other temporary than `result`, and gives what was stored. */
static cb_value store(sc_compiler *compiler, const sc_node *at, sc_place *place, cb_value value,
                      uint32_t result, bool is_used) {
    if (!is_used || cb_is_immediate(value)) {
        sc_emit_store(compiler, at, place, value);
        return is_used ? value : cb_null();
    }
    if (place->place.depth == 0) {
        sc_emit_store(compiler, at, place, value);
        return emit_fetch(compiler, at, place, false, result);
    }
    value = sc_emit_copy(compiler, at, value, result);
    sc_emit_store(compiler, at, place, sc_emit_copy(compiler, at, value, sc_new_temp(compiler)));
    return value;
}

static cb_value compile_bind(sc_compiler *compiler, sc_node *node, uint32_t result, bool is_used) {
    sc_place *target = sc_compile_place(compiler, node->first, SC_WRITE);
    sc_place *source = sc_compile_place(compiler, node->second, SC_WRITE);
    if (is_used) {
        sc_emit(
            compiler, node,
            (sc_instruction){SC_OP_REFERENCE, .result = sc_new_temp(compiler), .place = source});
        source = sc_whole(compiler, cb_temp(compiler->temp_top - 1));
        emit_fetch(compiler, node, source, true, result);
    }
    sc_emit(compiler, node, (sc_instruction){SC_OP_BIND, .place = target, .source = source});
    if (target->has_temporaries && source->has_temporaries)
        sc_need_workspace(compiler, 2 * (target->place.depth + source->place.depth + 2));
    return is_used ? cb_temp(result) : cb_null();
}

static void emit_place_release(sc_compiler *compiler, const sc_node *at, const sc_place *place) {
    for (size_t i = 0; i < place->place.depth; i++)
        sc_emit_release(compiler, at, place->place.steps[i].key);
    sc_emit_release(compiler, at, place->place.base);
}

static cb_value compile_coalescing(sc_compiler *compiler, sc_node *node, uint32_t result) {
    sc_place *place = sc_compile_place(compiler, node->first, SC_MODIFY);
    sc_jumps is_set = {0};
    sc_jumps done = {0};
    sc_emit(compiler, node,
            (sc_instruction){SC_OP_FETCH, .flag = true, .result = result, .place = place,
                             .b = cb_bool(true)});
    sc_emit_jump(compiler, node, (sc_instruction){SC_OP_JUMP_IF_NULL, .a = cb_temp(result)},
                 &is_set);
    cb_value value = sc_compile_value(compiler, node->second, result);
    sc_emit_copy(compiler, node, store(compiler, node, place, value, result, true), result);
    sc_emit_goto(compiler, node, &done);
    sc_land(compiler, is_set);
    emit_place_release(compiler, node, place);
    sc_land(compiler, done);
    return cb_temp(result);
}

static cb_value compile_compound(sc_compiler *compiler, sc_node *node, uint32_t result,
                                 bool is_used) {
    sc_place *place = sc_compile_place(compiler, node->first, SC_MODIFY);
    cb_value operand = sc_compile_operand(compiler, node->second);
    if (node->op == SC_CONCATENATE) {
        sc_emit(compiler, node,
                (sc_instruction){SC_OP_EXTEND, .flag = is_used, .result = result, .place = place,
                                 .a = operand});
        return is_used ? emit_fetch(compiler, node, place, false, result) : cb_null();
    }
    cb_value old = node->first->kind == SC_NODE_VARIABLE
                       ? place->place.base
                       : emit_fetch(compiler, node, place, true, result);
    return store(compiler, node, place,
                 sc_emit_binary(compiler, node, node->op, old, operand, result), result, is_used);
}

static cb_value compile_increment(sc_compiler *compiler, sc_node *node, uint32_t result,
                                  bool is_used) {
    sc_place *place = sc_compile_place(compiler, node->first, SC_MODIFY);
    sc_instruction step = {SC_OP_COUNT_UP, (uint8_t)node->op, .result = result,
                           .a = place->place.base};
    if (place->place.depth == 0 && !is_used) {
        sc_emit(compiler, node, step);
        return cb_null();
    }
    step.opcode = SC_OP_INCREMENT;
    step.a = emit_fetch(compiler, node, place, true, result);
    if (is_used && node->kind == SC_NODE_POST_INCREMENT) {
        step.result = sc_new_temp(compiler);
        step.a = sc_emit_copy(compiler, node, step.a, step.result);
        sc_emit(compiler, node, step);
        sc_emit_store(compiler, node, place, step.a);
        return cb_temp(result);
    }
    sc_emit(compiler, node, step);
    return store(compiler, node, place, step.a, result, is_used);
}

static bool may_be_byte(const sc_node *target) {
    return target->kind == SC_NODE_ELEMENT && target->second &&
           (target->second->kind != SC_NODE_STRING ||
            strspn(target->second->text.bytes, "-0123456789") > 0);
}

cb_value sc_compile_assignment(sc_compiler *compiler, sc_node *node, uint32_t result,
                               bool is_used) {
    if (node->kind == SC_NODE_BIND)
        return compile_bind(compiler, node, result, is_used);
    if (node->kind == SC_NODE_COMPOUND)
        return node->op == SC_COALESCE ? compile_coalescing(compiler, node, result)
                                       : compile_compound(compiler, node, result, is_used);
    if (node->kind != SC_NODE_ASSIGN)
        return compile_increment(compiler, node, result, is_used);
    sc_place *place = sc_compile_place(compiler, node->first, SC_WRITE);
    cb_value value = sc_compile_value(compiler, node->second, result);
    if (is_used || !may_be_byte(node->first))
        return store(compiler, node, place, value, result, is_used);
    sc_emit(compiler, node, (sc_instruction){SC_OP_ASSIGN_OFFSET, .place = place, .a = value});
    return cb_null();
}
