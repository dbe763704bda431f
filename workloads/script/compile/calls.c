/*
 * Calls of every kind, `new` and `clone`.
 *
 * A variable goes to `enter` as its own handle, unless a later argument could change it first.
 */
#include <string.h>

#include "workloads/script/compile/compiler.h"

sc_call *sc_new_call(sc_compiler *compiler, uint32_t count) {
    sc_call *call = sc_allocate(compiler->source, 1, sizeof *call);
    call->arguments = sc_allocate(compiler->source, count, sizeof *call->arguments);
    call->count = count;
    sc_need_workspace(compiler, count);
    return call;
}

/* The number of arguments up to the last one with effects. */
static uint32_t effects_reach(const sc_node *argument) {
    uint32_t reach = 0;
    for (uint32_t count = 1; argument; argument = argument->next, count++)
        if (argument->flags & SC_HAS_EFFECTS)
            reach = count;
    return reach;
}

static bool is_changeable(cb_value value) {
    return value.kind == CB_KIND_GLOBAL ||
           (value.kind == CB_KIND_LOCAL && value.index != CB_THIS_INDEX);
}

static cb_value compile_by_value(sc_compiler *compiler, sc_node *node, bool is_at_risk) {
    cb_value value = sc_compile_operand(compiler, node);
    return is_at_risk && is_changeable(value)
               ? sc_emit_copy(compiler, node, value, sc_new_temp(compiler))
               : value;
}

static bool appends(const sc_node *node) {
    for (; sc_is_step(node); node = node->first)
        if (!node->second)
            return true;
    return false;
}

/* An argument that the function numbered `callee` may turn out to take by reference. */
static cb_value compile_either_way(sc_compiler *compiler, sc_node *node, cb_value callee,
                                   uint32_t position, bool is_at_risk) {
    if (!sc_is_writable(node)) {
        cb_value value = sc_compile_operand(compiler, node);
        bool is_result = sc_is_call(node) || node->kind == SC_NODE_NEW;
        if (node->kind != SC_NODE_VARIABLE) /* $this */
            sc_emit(compiler, node,
                    (sc_instruction){SC_OP_CHECK_VALUE, .flag = is_result, .a = callee,
                                     .b = cb_int(position)});
        return value;
    }
    uint32_t result = sc_new_temp(compiler);
    sc_place *place = sc_compile_place(compiler, node, SC_WRITE);
    sc_emit(compiler, node,
            (sc_instruction){SC_OP_PASS, .flag = is_at_risk || node->kind != SC_NODE_VARIABLE,
                             .result = result, .a = callee, .b = cb_int(position), .place = place});
    compiler->temp_top = result + 1;
    return cb_temp(result);
}

/* `function` is NULL if only the running script can tell it, by the number in `callee`. */
static sc_call *compile_arguments(sc_compiler *compiler, const sc_node *node,
                                  const sc_function *function, cb_value callee) {
    sc_call *call = sc_new_call(compiler, sc_count_nodes(node->second));
    call->function = function;
    uint32_t reach = effects_reach(node->second);
    uint32_t i = 0;
    for (sc_node *argument = node->second; argument; argument = argument->next, i++) {
        bool may_refer = function ? sc_takes_reference(function, i)
                                  : (compiler->reference_positions & sc_position_bit(i)) != 0;
        if (function && may_refer && appends(argument))
            call->arguments[i] = sc_compile_reference(compiler, argument, sc_new_temp(compiler));
        else if (may_refer && !appends(argument))
            call->arguments[i] = compile_either_way(
                compiler, argument, function ? cb_int(function->number) : callee, i, i + 1 < reach);
        else
            call->arguments[i] = compile_by_value(compiler, argument, i + 1 < reach);
    }
    return call;
}

static cb_value emit_call(sc_compiler *compiler, const sc_node *node, const sc_function *function,
                          sc_instruction instruction, bool is_used) {
    instruction.opcode = SC_OP_CALL;
    instruction.call = compile_arguments(compiler, node, function, instruction.b);
    instruction.call->discards_result = !is_used;
    sc_emit(compiler, node, instruction);
    return is_used ? cb_temp(instruction.result) : cb_null();
}

static void check_builtin_arguments(sc_compiler *compiler, const sc_builtin *builtin,
                                    const sc_node *node) {
    sc_refuse_if(compiler, node,
                 sc_objection_to_count(compiler->source, builtin, sc_count_nodes(node->second)));
    uint32_t i = 0;
    for (sc_node *argument = node->second; argument; argument = argument->next, i++) {
        bool is_string = sc_fold(compiler, argument, compiler->function->class) &&
                         argument->kind == SC_NODE_STRING;
        sc_refuse_if(compiler, node,
                     sc_objection_to_argument(compiler->source, builtin, i,
                                              is_string ? argument->text.bytes : NULL));
    }
}

cb_value sc_compile_builtin(sc_compiler *compiler, const sc_builtin *builtin, sc_node *node,
                            uint32_t result, bool is_used) {
    check_builtin_arguments(compiler, builtin, node);
    sc_call *call = sc_new_call(compiler, sc_count_nodes(node->second));
    call->builtin = builtin;
    call->discards_result = !is_used;
    uint32_t reach = effects_reach(node->second);
    uint32_t i = 0;
    for (sc_node *argument = node->second; argument; argument = argument->next, i++)
        call->arguments[i] =
            builtin->changes_first && i == 0
                ? sc_compile_reference(compiler, argument, sc_new_temp(compiler))
                : compile_by_value(compiler, argument, builtin->changes_first || i + 1 < reach);
    compiler->needs_scratch = true;
    compiler->unit->program.times_runs |= strcmp(builtin->name, "gc_status") == 0;
    sc_emit(compiler, node, (sc_instruction){SC_OP_BUILTIN, .result = result, .call = call});
    return cb_temp(result);
}

static cb_value compile_named_call(sc_compiler *compiler, sc_node *node, uint32_t result,
                                   bool is_used) {
    const sc_builtin *builtin = sc_builtin_named(node->text.bytes);
    if (builtin)
        return sc_compile_builtin(compiler, builtin, node, result, is_used);
    const sc_function *function = sc_find_item(&compiler->unit->named_functions, node->text);
    if (!function)
        SC_REFUSE(compiler, node, SC_UNKNOWN_FUNCTION, node->text.bytes);
    return emit_call(compiler, node, function, (sc_instruction){.result = result}, is_used);
}

static sc_instruction find_method(sc_compiler *compiler, cb_value object, sc_text name,
                                  uint32_t result) {
    sc_call *lookup = sc_new_call(compiler, 0);
    lookup->method = name;
    return (sc_instruction){SC_OP_FIND_METHOD, .result = result, .a = object, .call = lookup};
}

/* Even a fetch may start a run, whose destructors could change the variable that holds a closure.
 */
static bool runs_code(const sc_node *argument) {
    for (; argument; argument = argument->next)
        if (argument->kind != SC_NODE_VARIABLE && argument->kind > SC_NODE_STRING)
            return true;
    return false;
}

/* A method or a closure. Its number waits in the register of the result. */
static cb_value compile_dynamic_call(sc_compiler *compiler, sc_node *node, uint32_t result,
                                     bool is_used) {
    bool is_method = node->kind == SC_NODE_METHOD_CALL;
    if (is_method && sc_find_name(&compiler->method_names, node->text) == SC_NOT_FOUND)
        sc_refuse_if(compiler, node, sc_objection_to_method_call(compiler->source, node->text));
    uint32_t held = sc_new_temp(compiler);
    cb_value subject = is_method ? sc_compile_subject(compiler, node, SC_READ, held)
                                 : sc_compile_value(compiler, node->first, held);
    if (!is_method && node->first->kind != SC_NODE_VARIABLE && subject.kind != CB_KIND_TEMP)
        SC_REFUSE(compiler, node, SC_CALLED_VALUE);
    if (is_changeable(subject) &&
        (is_method ? effects_reach(node->second) > 0 : runs_code(node->second)))
        subject = sc_emit_copy(compiler, node, subject, held);
    sc_emit(compiler, node,
            is_method ? find_method(compiler, subject, node->text, result)
                      : (sc_instruction){SC_OP_FIND_CALLABLE, .result = result, .a = subject});
    cb_value value =
        emit_call(compiler, node, NULL,
                  (sc_instruction){.result = result, .a = subject, .b = cb_temp(result)}, is_used);
    sc_emit_release(compiler, node, subject);
    return value;
}

static cb_value compile_static_call(sc_compiler *compiler, sc_node *node, uint32_t result,
                                    bool is_used) {
    const sc_function *caller = compiler->function;
    const sc_function *method =
        sc_method_of(sc_class_named(compiler, node->first, caller->class), node->text);
    const char *class_name = node->first->text.bytes;
    if (!method || !method->declaration->third)
        SC_REFUSE(compiler, node, "the method %s::%s() is not supported or not declared",
                  class_name, node->text.bytes);
    if (method->has_this && !(caller->has_this && sc_descends_from(caller->class, method->class)))
        SC_REFUSE(compiler, node, "the method %s::%s() is not static", class_name,
                  node->text.bytes);
    return emit_call(compiler, node, method, (sc_instruction){.result = result, .a = cb_this()},
                     is_used);
}

static cb_value compile_new(sc_compiler *compiler, sc_node *node, uint32_t result) {
    uint32_t id = sc_class_id(compiler, node->first, compiler->function->class);
    if (id == CB_CLOSURE)
        SC_REFUSE(compiler, node, "a Closure cannot be made with new");
    sc_emit(compiler, node, (sc_instruction){SC_OP_NEW_OBJECT, .result = result, .a = cb_int(id)});
    const sc_function *constructor = sc_method_of(
        sc_class_named(compiler, node->first, compiler->function->class), SC_TEXT("__construct"));
    if (constructor)
        emit_call(compiler, node, constructor, (sc_instruction){.a = cb_temp(result)}, false);
    for (sc_node *unused = node->second; unused && !constructor; unused = unused->next)
        sc_compile_effect(compiler, unused);
    return cb_temp(result);
}

cb_value sc_compile_call(sc_compiler *compiler, sc_node *node, uint32_t result, bool is_used) {
    uint32_t top = compiler->temp_top;
    cb_value value =
        node->kind == SC_NODE_CALL          ? compile_named_call(compiler, node, result, is_used)
        : node->kind == SC_NODE_NEW         ? compile_new(compiler, node, result)
        : node->kind == SC_NODE_STATIC_CALL ? compile_static_call(compiler, node, result, is_used)
                                            : compile_dynamic_call(compiler, node, result, is_used);
    compiler->temp_top = top;
    return value;
}

cb_value sc_compile_clone(sc_compiler *compiler, sc_node *node, uint32_t result) {
    cb_value original = sc_compile_operand(compiler, node->first);
    sc_emit(compiler, node, (sc_instruction){SC_OP_CLONE, .result = result, .a = original});
    if (sc_find_name(&compiler->method_names, SC_TEXT("__clone")) != SC_NOT_FOUND) {
        uint32_t callee = sc_new_temp(compiler);
        sc_instruction lookup = find_method(compiler, cb_temp(result), SC_TEXT("__clone"), callee);
        lookup.flag = true;
        sc_jumps has_none = {0};
        sc_emit_jump(compiler, node, lookup, &has_none);
        emit_call(compiler, node, NULL,
                  (sc_instruction){.a = cb_temp(result), .b = cb_temp(callee)}, false);
        sc_land(compiler, has_none);
    }
    sc_emit_release(compiler, node, original);
    return cb_temp(result);
}
