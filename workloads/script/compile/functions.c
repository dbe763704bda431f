/*
 * The compiler's entry, and the frames of functions and closures.
 *
 * The top level is compiled first, so that its variables get the first numbers among the globals,
 * as they do in PHP. A closure joins the end of the list of functions when it is met.
 */
#include <string.h>

#include "workloads/script/compile/compiler.h"

static void declare_parameters(sc_compiler *compiler, sc_function *function) {
    const sc_node *node = function->declaration;
    uint32_t count = sc_count_nodes(node->first);
    function->frame.parameter_count = count;
    function->by_reference = sc_allocate(compiler->source, count, sizeof(bool));
    uint32_t i = 0;
    for (const sc_node *parameter = node->first; parameter; parameter = parameter->next, i++) {
        if (sc_is_this(parameter) ||
            sc_add_name(compiler->source, &function->variables, parameter->text) != i)
            SC_REFUSE(compiler, parameter, "the name $%s is already in use", parameter->text.bytes);
        if ((parameter->flags & SC_MODIFIED) &&
            !(function->class && sc_is_one_of(node->text.bytes, "__construct")))
            SC_REFUSE(compiler, parameter, "only a constructor can promote a parameter");
        if (!parameter->first)
            function->required_count = i + 1;
        function->by_reference[i] = parameter->flags & SC_BY_REFERENCE;
    }
}

static sc_function *add_function(sc_compiler *compiler, const sc_node *node) {
    sc_unit *unit = compiler->unit;
    sc_function *function = sc_allocate(compiler->source, 1, sizeof *function);
    function->declaration = node;
    function->number = unit->function_count++;
    unit->functions = sc_grow(compiler->source, unit->functions, function->number, sizeof function);
    unit->functions[function->number] = function;
    return function;
}

sc_function *sc_declare_function(sc_compiler *compiler, const sc_node *node,
                                 const sc_class *class) {
    sc_function *function = add_function(compiler, node);
    function->class = class;
    function->name = node->text.bytes;
    if (class && node->kind != SC_NODE_CLOSURE)
        function->name = sc_print_text(compiler->source, "%s::%s", class->declaration->text.bytes,
                                       node->text.bytes)
                             .bytes;
    declare_parameters(compiler, function);
    return function;
}

/* Notes each position at which a function or closure in the list takes a reference. */
static void find_reference_positions(sc_compiler *compiler, const sc_node *node) {
    for (uint32_t position = 0; node; node = node->next, position++) {
        if (node->kind == SC_NODE_SLOT && (node->flags & SC_BY_REFERENCE))
            compiler->reference_positions |= sc_position_bit(position);
        find_reference_positions(compiler, node->first);
        find_reference_positions(compiler, node->second);
        find_reference_positions(compiler, node->third);
        find_reference_positions(compiler, node->fourth);
    }
}

/* Finds what a closure's body takes from outside: $this, and an arrow function's variables. */
static void scan_body(sc_compiler *compiler, sc_function *closure, const sc_node *node,
                      bool captures) {
    for (; node; node = node->next) {
        bool is_variable = node->kind == SC_NODE_VARIABLE;
        if (node->kind == SC_NODE_STATIC_CALL || (is_variable && sc_is_this(node)))
            closure->uses_this = true;
        else if (is_variable && captures)
            sc_add_name(compiler->source, &closure->variables, node->text);
        bool hides_body = node->kind == SC_NODE_CLOSURE && !(node->flags & SC_ARROW);
        scan_body(compiler, closure, node->first, captures);
        scan_body(compiler, closure, node->second, captures);
        scan_body(compiler, closure, node->third, captures && !hides_body);
        scan_body(compiler, closure, node->fourth, captures);
    }
}

static void declare_captures(sc_compiler *compiler, sc_function *closure) {
    const sc_node *node = closure->declaration;
    for (const sc_node *capture = node->second; capture; capture = capture->next)
        if (sc_is_this(capture) ||
            !sc_add_item(compiler->source, &closure->variables, capture->text, NULL))
            SC_REFUSE(compiler, capture, "the name $%s is already in use", capture->text.bytes);
    scan_body(compiler, closure, node->third, node->flags & SC_ARROW);
    closure->capture_count = closure->variables.count - closure->frame.parameter_count;
    closure->capture_names =
        sc_allocate(compiler->source, closure->capture_count, sizeof(uint32_t));
}

cb_value sc_compile_closure(sc_compiler *compiler, sc_node *node, uint32_t result) {
    sc_function *closure = sc_declare_function(compiler, node, compiler->function->class);
    closure->has_this = compiler->function->has_this && !(node->flags & SC_STATIC);
    declare_captures(compiler, closure);
    sc_call *call = sc_new_call(compiler, closure->capture_count);
    call->function = closure;
    sc_node *capture = node->second;
    for (uint32_t i = 0; i < call->count; i++) {
        sc_text name = closure->variables.entries[closure->frame.parameter_count + i].text;
        closure->capture_names[i] = (uint32_t)sc_string_literal(compiler, name).index;
        call->arguments[i] =
            capture && (capture->flags & SC_BY_REFERENCE)
                ? sc_compile_reference(compiler, capture, sc_new_temp(compiler))
                : sc_variable(compiler, &(sc_node){.line = node->line, .text = name});
        capture = capture ? capture->next : NULL;
    }
    sc_emit(compiler, node, (sc_instruction){SC_OP_NEW_CLOSURE, .result = result, .call = call});
    return cb_temp(result);
}

static void compile_default(sc_compiler *compiler, const sc_node *parameter, uint32_t position) {
    sc_jumps passed = {0};
    sc_emit_jump(compiler, parameter, (sc_instruction){SC_OP_JUMP_IF_PASSED, .a = cb_int(position)},
                 &passed);
    sc_emit_store(compiler, parameter, sc_whole(compiler, cb_local(position)),
                  sc_compile_operand(compiler, parameter->first));
    sc_land(compiler, passed);
    compiler->temp_top = 0;
}

static void compile_promotion(sc_compiler *compiler, const sc_node *parameter, uint32_t position) {
    sc_place *property = sc_step_from(
        compiler, cb_this(), cb_property(sc_string_literal(compiler, parameter->text).index));
    if (parameter->flags & SC_BY_REFERENCE)
        sc_emit(compiler, parameter,
                (sc_instruction){SC_OP_BIND, .place = property,
                                 .source = sc_whole(compiler, cb_local(position))});
    else
        sc_emit_store(compiler, parameter, property, cb_local(position));
}

static void compile_routine(sc_compiler *compiler, const sc_node *node) {
    uint32_t position = 0;
    for (const sc_node *parameter = node->first; parameter; parameter = parameter->next, position++)
        if (parameter->first)
            compile_default(compiler, parameter, position);
    position = 0;
    for (const sc_node *parameter = node->first; parameter; parameter = parameter->next, position++)
        if (parameter->flags & SC_MODIFIED)
            compile_promotion(compiler, parameter, position);
    if (node->third)
        sc_compile_statement(compiler, node->third);
    uint32_t last_line = node->third ? (uint32_t)node->third->value.integer : node->line;
    sc_emit(compiler, node, (sc_instruction){.opcode = SC_OP_RETURN})->line = last_line;
    compiler->function->frame.local_count = compiler->function->variables.count;
}

static void compile_top_level(sc_compiler *compiler, sc_node *script) {
    const sc_unit *unit = compiler->unit;
    for (uint32_t i = 0; i < unit->program.static_count; i++) {
        const sc_node *node = unit->statics[i]->declaration;
        if (node->first || !node->second)
            sc_emit_store(compiler, node, sc_whole(compiler, cb_global(-1 - (int64_t)i)),
                          node->first ? sc_constant(compiler, node->first, unit->statics[i]->class)
                                      : cb_null());
    }
    sc_compile_statement(compiler, script);
    sc_emit(compiler, script, (sc_instruction){.opcode = SC_OP_RETURN});
}

static void compile_function(sc_compiler *compiler, sc_function *function, sc_node *script) {
    compiler->function = function;
    compiler->needs_scratch = false;
    if (function->number == 0)
        compile_top_level(compiler, script);
    else
        compile_routine(compiler, function->declaration);
    if (compiler->needs_scratch)
        function->frame.temp_count += SC_SCRATCH_COUNT;
    function->slot_count = SC_FRAME_SLOTS + function->frame.local_count +
                           function->frame.temp_count + function->workspace;
}

static void declare(sc_compiler *compiler, sc_node *node) {
    if (node->kind == SC_NODE_CLASS) {
        sc_declare_class(compiler, node);
    } else if (node->kind == SC_NODE_FUNCTION) {
        if (sc_builtin_named(node->text.bytes) ||
            !sc_add_item(compiler->source, &compiler->unit->named_functions, node->text,
                         sc_declare_function(compiler, node, NULL)))
            SC_REFUSE(compiler, node, "the function name %s is already in use", node->text.bytes);
    } else if (node->kind == SC_NODE_DEFINE_CONSTANT) {
        if (!sc_add_item(compiler->source, &compiler->constants, node->text, node))
            SC_REFUSE(compiler, node, "the constant %s is declared twice", node->text.bytes);
    } else if (node->kind == SC_NODE_BLOCK) {
        for (sc_node *child = node->first; child; child = child->next)
            declare(compiler, child);
    }
}

static void number_static(const sc_unit *unit, cb_value *value) {
    if (value->kind == CB_KIND_GLOBAL && value->index < 0)
        value->index = (int64_t)unit->program.global_count - 1 - value->index;
}

/* Static properties come after the globals, whose count is known only now. */
static void number_statics(const sc_unit *unit, const sc_function *function) {
    for (uint32_t i = 0; i < function->length; i++) {
        sc_instruction *instruction = &function->code[i];
        number_static(unit, &instruction->a);
        if (instruction->place)
            number_static(unit, &instruction->place->place.base);
        if (instruction->opcode == SC_OP_BIND)
            number_static(unit, &instruction->source->place.base);
    }
}

static void finish_program(sc_unit *unit) {
    cb_program *program = &unit->program;
    program->global_count = unit->functions[0]->variables.count;
    program->temp_count = unit->functions[0]->frame.temp_count;
    uint64_t largest_frame = 0;
    uint64_t most_arguments = 1; /* job() gets one */
    for (uint32_t i = 0; i < unit->function_count; i++) {
        const sc_function *function = unit->functions[i];
        number_statics(unit, function);
        if (i > 0 && function->slot_count > largest_frame)
            largest_frame = function->slot_count;
        if (function->workspace > most_arguments)
            most_arguments = function->workspace;
    }
    uint64_t slots = largest_frame ? (largest_frame + most_arguments) * SC_MAX_CALL_DEPTH : 0;
    program->stack_slots = (uint32_t)(slots < SC_MAX_STACK_SLOTS ? slots : SC_MAX_STACK_SLOTS);
}

static void name_globals(sc_source *source, sc_unit *unit) {
    const cb_program *program = &unit->program;
    const char **name = unit->global_names =
        sc_allocate(source, (size_t)program->global_count + program->static_count, sizeof *name);
    for (uint32_t i = 0; i < program->global_count; i++)
        *name++ =
            sc_print_text(source, "$%s", unit->functions[0]->variables.entries[i].text.bytes).bytes;
    for (uint32_t i = 0; i < program->static_count; i++)
        *name++ = sc_print_text(source, "%s::$%s", unit->statics[i]->class->declaration->text.bytes,
                                unit->statics[i]->declaration->text.bytes)
                      .bytes;
}

void sc_compile(sc_source *source, sc_node *script, bool marks_statements, sc_unit *unit) {
    *unit = (sc_unit){.named_functions.ignores_case = true, .classes.ignores_case = true};
    sc_compiler compiler = {.source = source,
                            .unit = unit,
                            .marks_statements = marks_statements,
                            .method_names.ignores_case = true};
    static const char *const first_literals[] = {
        [SC_LITERAL_RUNNING] = "running",
        [SC_LITERAL_PROTECTED] = "protected",
        [SC_LITERAL_FULL] = "full",
        [SC_LITERAL_RUNS] = "runs",
        [SC_LITERAL_COLLECTED] = "collected",
        [SC_LITERAL_THRESHOLD] = "threshold",
        [SC_LITERAL_BUFFER_SIZE] = "buffer_size",
        [SC_LITERAL_ROOTS] = "roots",
        [SC_LITERAL_APPLICATION_TIME] = "application_time",
        [SC_LITERAL_COLLECTOR_TIME] = "collector_time",
        [SC_LITERAL_DESTRUCTOR_TIME] = "destructor_time",
        [SC_LITERAL_FREE_TIME] = "free_time",
        [SC_LITERAL_SCALAR] = "scalar",
    };
    for (size_t i = 0; i < SC_COUNT_OF(first_literals); i++)
        sc_string_literal(&compiler, (sc_text){first_literals[i], strlen(first_literals[i])});
    add_function(&compiler, script);
    declare(&compiler, script);
    find_reference_positions(&compiler, script);
    sc_lay_out_classes(&compiler);
    for (uint32_t i = 0; i < unit->function_count; i++)
        compile_function(&compiler, unit->functions[i], script);
    finish_program(unit);
    name_globals(source, unit);
}
