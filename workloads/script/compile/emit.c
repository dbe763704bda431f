/* Adding instructions, jumps, temporaries and literals. */
#include "workloads/script/compile/compiler.h"

sc_instruction *sc_emit(sc_compiler *compiler, const sc_node *at, sc_instruction instruction) {
    sc_function *function = compiler->function;
    function->code =
        sc_grow(compiler->source, function->code, function->length, sizeof instruction);
    instruction.line = at->line;
    function->code[function->length] = instruction;
    return &function->code[function->length++];
}

void sc_emit_jump(sc_compiler *compiler, const sc_node *at, sc_instruction jump, sc_jumps *jumps) {
    sc_emit(compiler, at, jump)->target = jumps->last;
    jumps->last = compiler->function->length;
}

void sc_emit_goto(sc_compiler *compiler, const sc_node *at, sc_jumps *jumps) {
    sc_emit_jump(compiler, at, (sc_instruction){.opcode = SC_OP_JUMP}, jumps);
}

void sc_land_at(sc_compiler *compiler, sc_jumps jumps, uint32_t target) {
    while (jumps.last) {
        sc_instruction *jump = &compiler->function->code[jumps.last - 1];
        jumps.last = jump->target;
        jump->target = target;
    }
}

void sc_land(sc_compiler *compiler, sc_jumps jumps) {
    sc_land_at(compiler, jumps, compiler->function->length);
}

void sc_emit_release(sc_compiler *compiler, const sc_node *at, cb_value value) {
    if (value.kind == CB_KIND_TEMP)
        sc_emit(compiler, at, (sc_instruction){SC_OP_RELEASE, .a = value});
}

cb_value sc_emit_copy(sc_compiler *compiler, const sc_node *at, cb_value value, uint32_t result) {
    if (value.kind != CB_KIND_TEMP || value.index != result)
        sc_emit(compiler, at, (sc_instruction){SC_OP_COPY, .result = result, .a = value});
    return cb_temp(result);
}

uint32_t sc_new_temp(sc_compiler *compiler) {
    cb_function *frame = &compiler->function->frame;
    if (compiler->temp_top == frame->temp_count)
        frame->temp_count++;
    return compiler->temp_top++;
}

void sc_need_workspace(sc_compiler *compiler, size_t values) {
    if (values > compiler->function->workspace)
        compiler->function->workspace = (uint32_t)values;
}

cb_value sc_add_literal(sc_compiler *compiler, cb_literal_spec literal) {
    cb_program *program = &compiler->unit->program;
    compiler->literals =
        sc_grow(compiler->source, compiler->literals, program->literal_count, sizeof literal);
    compiler->literals[program->literal_count] = literal;
    program->literals = compiler->literals;
    return cb_literal(program->literal_count++);
}

cb_value sc_string_literal(sc_compiler *compiler, sc_text text) {
    cb_value *literal = sc_find_item(&compiler->strings, text);
    if (!literal) {
        literal = sc_allocate(compiler->source, 1, sizeof *literal);
        *literal =
            sc_add_literal(compiler, (cb_literal_spec){CB_STRING, text.length, text.bytes, NULL});
        sc_add_item(compiler->source, &compiler->strings, text, literal);
    }
    return *literal;
}
