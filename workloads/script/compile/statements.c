/* Statements. Loops are laid out as PHP lays them out, with the test after the body. */
#include "workloads/script/compile/compiler.h"

static void compile_each(sc_compiler *compiler, sc_node *list) {
    for (; list; list = list->next)
        sc_compile_statement(compiler, list);
}

static void compile_if(sc_compiler *compiler, const sc_node *node) {
    sc_jumps done = {0};
    for (sc_node *branch = node->first; branch; branch = branch->next) {
        sc_jumps is_false = {0};
        if (branch->first)
            sc_compile_test(compiler, branch->first, false, &is_false);
        sc_compile_statement(compiler, branch->second);
        if (branch->next)
            sc_emit_goto(compiler, branch, &done);
        sc_land(compiler, is_false);
    }
    sc_land(compiler, done);
}

static void compile_body(sc_compiler *compiler, sc_node *body, sc_loop *loop) {
    loop->outer = compiler->loop;
    compiler->loop = loop;
    sc_compile_statement(compiler, body);
    compiler->loop = loop->outer;
}

static void compile_loop(sc_compiler *compiler, const sc_node *node) {
    sc_loop loop = {0};
    sc_jumps entry = {0};
    sc_jumps again = {0};
    compile_each(compiler, node->first);
    if (node->kind == SC_NODE_FOR)
        sc_emit_goto(compiler, node, &entry);
    uint32_t body = compiler->function->length;
    compile_body(compiler, node->fourth, &loop);
    sc_land(compiler, loop.continues);
    compile_each(compiler, node->third);
    sc_land(compiler, entry);
    sc_node *condition = node->second;
    for (; condition && condition->next; condition = condition->next)
        sc_compile_effect(compiler, condition);
    if (condition)
        sc_compile_test(compiler, condition, true, &again);
    else
        sc_emit_goto(compiler, node, &again);
    sc_land_at(compiler, again, body);
    sc_land(compiler, loop.breaks);
}

static void begin_foreach(sc_compiler *compiler, const sc_node *node, uint32_t held) {
    bool by_reference = node->flags & SC_BY_REFERENCE;
    sc_node *subject = node->first;
    sc_place *place;
    if (sc_is_place(subject) && !sc_has_nullsafe(subject) &&
        (!by_reference || sc_is_writable(subject))) {
        place = sc_compile_place(compiler, subject, by_reference ? SC_MODIFY : SC_READ);
    } else {
        uint32_t value = sc_new_temp(compiler);
        sc_compile_into(compiler, subject, value);
        place = sc_whole(compiler, cb_temp(value));
    }
    sc_emit(
        compiler, subject,
        (sc_instruction){SC_OP_BEGIN_LOOP, .flag = by_reference, .result = held, .place = place});
}

static void compile_foreach(sc_compiler *compiler, const sc_node *node) {
    sc_loop loop = {.is_foreach = true};
    uint32_t held = sc_new_temp(compiler);
    begin_foreach(compiler, node, held);
    compiler->temp_top = held + 1;
    uint32_t next = compiler->function->length;
    uint32_t key = node->second ? sc_new_temp(compiler) : 0;
    sc_place *value = sc_compile_place(compiler, node->third, SC_WRITE);
    sc_emit_jump(compiler, node,
                 (sc_instruction){SC_OP_NEXT, .flag = node->second, .result = key, .place = value},
                 &loop.breaks);
    if (node->second)
        sc_emit_store(compiler, node, sc_compile_place(compiler, node->second, SC_WRITE),
                      cb_temp(key));
    compiler->temp_top = held + 1;
    compile_body(compiler, node->fourth, &loop);
    sc_emit_goto(compiler, node, &loop.continues);
    sc_land_at(compiler, loop.continues, next);
    sc_land(compiler, loop.breaks);
    sc_emit(compiler, node, (sc_instruction){.opcode = SC_OP_END_LOOP});
}

/* Ends up to `count` loops from the innermost outwards, and gives the next one. */
static sc_loop *leave_loops(sc_compiler *compiler, const sc_node *node, int64_t count) {
    sc_loop *loop = compiler->loop;
    for (; loop && count > 0; loop = loop->outer, count--)
        if (loop->is_foreach)
            sc_emit(compiler, node, (sc_instruction){.opcode = SC_OP_END_LOOP});
    return loop;
}

static void compile_jump(sc_compiler *compiler, const sc_node *node) {
    bool is_break = node->kind == SC_NODE_BREAK;
    sc_loop *loop = node->value.kind == CB_KIND_INT && node->value.integer > 0
                        ? leave_loops(compiler, node, node->value.integer - 1)
                        : NULL;
    if (!loop)
        SC_REFUSE(compiler, node, "there is no such loop to %s", is_break ? "break" : "continue");
    sc_emit_goto(compiler, node, is_break ? &loop->breaks : &loop->continues);
}

static void compile_return(sc_compiler *compiler, const sc_node *node) {
    cb_value result = node->first ? sc_compile_operand(compiler, node->first) : cb_none();
    leave_loops(compiler, node, INT64_MAX);
    sc_emit(compiler, node, (sc_instruction){SC_OP_RETURN, .a = result});
}

static void compile_echo(sc_compiler *compiler, sc_node *operand) {
    cb_value value = sc_compile_operand(compiler, operand);
    sc_emit(compiler, operand, (sc_instruction){SC_OP_ECHO, .a = value});
}

static void compile_unset(sc_compiler *compiler, sc_node *target) {
    if (target->kind == SC_NODE_STATIC_PROPERTY)
        SC_REFUSE(compiler, target, "a static property cannot be unset");
    sc_place *place = sc_compile_place(compiler, target, SC_MODIFY);
    sc_emit(compiler, target, (sc_instruction){SC_OP_UNSET, .place = place});
}

static void compile_global(sc_compiler *compiler, sc_node *variable) {
    sc_place *local = sc_compile_place(compiler, variable, SC_WRITE);
    sc_function *function = compiler->function;
    compiler->function = compiler->unit->functions[0];
    sc_place *global = sc_whole(compiler, sc_variable(compiler, variable));
    compiler->function = function;
    sc_emit(compiler, variable, (sc_instruction){SC_OP_BIND, .place = local, .source = global});
}

static void compile_operands(sc_compiler *compiler, const sc_node *node,
                             void (*compile)(sc_compiler *compiler, sc_node *operand)) {
    uint32_t top = compiler->temp_top;
    for (sc_node *operand = node->first; operand; operand = operand->next) {
        compile(compiler, operand);
        compiler->temp_top = top;
    }
}

void sc_compile_statement(sc_compiler *compiler, sc_node *node) {
    uint32_t top = compiler->temp_top;
    switch (node->kind) {
    case SC_NODE_BLOCK:
        compile_each(compiler, node->first);
        break;
    case SC_NODE_ECHO:
        compile_operands(compiler, node, compile_echo);
        break;
    case SC_NODE_UNSET:
        compile_operands(compiler, node, compile_unset);
        break;
    case SC_NODE_GLOBAL:
        compile_operands(compiler, node, compile_global);
        break;
    case SC_NODE_IF:
        compile_if(compiler, node);
        break;
    case SC_NODE_FOR:
    case SC_NODE_DO:
        compile_loop(compiler, node);
        break;
    case SC_NODE_FOREACH:
        compile_foreach(compiler, node);
        break;
    case SC_NODE_BREAK:
    case SC_NODE_CONTINUE:
        compile_jump(compiler, node);
        break;
    case SC_NODE_RETURN:
        compile_return(compiler, node);
        break;
    case SC_NODE_DEFINE_CONSTANT:
        sc_constant(compiler, node->first, NULL);
        break;
    case SC_NODE_FUNCTION:
    case SC_NODE_CLASS:
        break;
    default:
        sc_compile_effect(compiler, node);
    }
    bool is_simple = node->kind < SC_NODE_BLOCK || node->kind == SC_NODE_ECHO ||
                     node->kind == SC_NODE_UNSET || node->kind == SC_NODE_GLOBAL;
    if (is_simple && compiler->marks_statements)
        sc_emit(compiler, node, (sc_instruction){.opcode = SC_OP_END_STATEMENT});
    compiler->temp_top = top;
}
