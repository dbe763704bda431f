/* Entering functions, methods, closures and destructors, and the limits on how deep they go. */
#include "workloads/script/run/machine.h"

static _Noreturn void fail_too_deep(sc_machine *machine) {
    ptrdiff_t depth = machine->frame - machine->frames;
    if (depth == SC_MAX_CALL_DEPTH)
        SC_FAIL(machine, "Calls are nested deeper than the limit of %d", SC_MAX_CALL_DEPTH);
    SC_FAIL(machine, "Calls are nested too deeply: %td of them fill the limit of %d variables",
            depth, SC_MAX_STACK_SLOTS);
}

static inline void check_call(sc_machine *machine, const sc_function *function,
                              uint32_t argument_count) {
    const sc_frame *frame = machine->frame;
    size_t slots = (size_t)function->slot_count + argument_count;
    if (frame - machine->frames == SC_MAX_CALL_DEPTH ||
        slots > (size_t)(machine->registers_end - frame->end))
        fail_too_deep(machine);
    if (argument_count < function->required_count)
        SC_FAIL(machine, "Too few arguments to function %s(), %u passed and %s %u expected",
                function->name, argument_count,
                function->required_count == function->frame.parameter_count ? "exactly"
                                                                            : "at least",
                function->required_count);
    sc_spend_step(machine);
}

/* Call it after the heap's `enter`, which may run a destructor that uses the next frame itself. */
static inline void push_frame(sc_machine *machine, const sc_function *function,
                              uint32_t argument_count, const sc_instruction *call) {
    cb_value *start = machine->frame->end;
    *++machine->frame =
        (sc_frame){function,       call, start, start + function->slot_count + argument_count,
                   argument_count, false};
}

static inline cb_value *load_arguments(const sc_machine *machine, const sc_call *call) {
    cb_value *registers = machine->frame->registers;
    cb_value *values = registers + machine->frame->function->frame.temp_count;
    for (uint32_t i = 0; i < call->count; i++)
        values[i] = sc_load(registers, &call->arguments[i]);
    return values;
}

void sc_enter(sc_machine *machine, const sc_instruction *at) {
    const cb_value *registers = machine->frame->registers;
    const sc_function *function = at->call->function;
    if (!function)
        function = machine->unit->functions[registers[at->b.index].integer];
    cb_call call = {.function = &function->frame,
                    .arguments = load_arguments(machine, at->call),
                    .argument_count = at->call->count};
    if (function->declaration->kind == SC_NODE_CLOSURE)
        call.closure = sc_load(registers, &at->a);
    else if (function->has_this)
        call.object = sc_load(registers, &at->a);
    check_call(machine, function, call.argument_count);
    machine->ops->enter(machine->heap, &call);
    push_frame(machine, function, call.argument_count, at);
}

void sc_run_top_level(sc_machine *machine) {
    sc_execute(machine);
    machine->at = NULL;
}

void sc_run_job(sc_machine *machine, const sc_function *job, int64_t n) {
    cb_value argument = cb_int(n);
    machine->at = job->code;
    check_call(machine, job, 1);
    machine->ops->enter(
        machine->heap,
        &(cb_call){.function = &job->frame, .arguments = &argument, .argument_count = 1});
    push_frame(machine, job, 1, NULL);
    sc_execute(machine);
    machine->at = NULL;
}

static void check_destructor_depth(sc_machine *machine) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (machine->destructor_depth == 0)
        machine->stack_start = here;
    if (machine->destructor_depth == SC_MAX_DESTRUCTOR_DEPTH)
        SC_FAIL(machine, "Destructors are nested deeper than the limit of %d",
                SC_MAX_DESTRUCTOR_DEPTH);
    if (machine->stack_start - here > machine->stack_room)
        SC_FAIL(machine, "Destructors are nested too deeply: %u of them fill the stack (ulimit -s)",
                machine->destructor_depth);
}

/* For gc_status(): the outermost destructor within a run. Out of line, to keep frames small. */
static __attribute__((noinline)) bool counts_as_destructor_time(const sc_machine *machine) {
    return machine->unit->program.times_runs && !machine->is_timing_destructor &&
           sc_status(machine).gc_running;
}

static void execute_timed(sc_machine *machine) {
    int64_t began = sc_nanoseconds();
    machine->is_timing_destructor = true;
    sc_execute(machine);
    machine->is_timing_destructor = false;
    machine->collector_destructor_nanoseconds += sc_nanoseconds() - began;
}

void sc_run_destructor(void *context, cb_heap *heap, uint32_t class_id) {
    sc_machine *machine = context;
    const sc_instruction *interrupted = machine->at;
    const sc_function *destructor = sc_class_of(machine, class_id)->destructor;
    (void)heap;
    check_destructor_depth(machine);
    check_call(machine, destructor, 0);
    push_frame(machine, destructor, 0, NULL);
    machine->frame->is_destructor = true;
    machine->destructor_depth++;
    if (counts_as_destructor_time(machine))
        execute_timed(machine);
    else
        sc_execute(machine);
    machine->destructor_depth--;
    machine->at = interrupted;
}

/* A class's own private method comes before whatever its descendants declare. */
static const sc_function *look_up_method(const sc_machine *machine, const sc_class *class,
                                         sc_text name) {
    const sc_class *scope = machine->frame->function->class;
    const sc_function *own = scope ? sc_find_item(&scope->methods, name) : NULL;
    if (own && (own->declaration->flags & SC_PRIVATE) && sc_descends_from(class, scope))
        return own;
    return sc_method_of(class, name);
}

const sc_function *sc_find_method(sc_machine *machine, const sc_instruction *at, cb_value object) {
    sc_call *site = at->call;
    cb_view view = sc_look(machine, object);
    if (view.type != CB_OBJECT)
        SC_FAIL(machine, "Call to a member function %s() on %s", site->method.bytes,
                sc_type_name(machine, &view));
    if (site->last_method && site->last_class == view.class_id)
        return site->last_method;
    const sc_function *method =
        look_up_method(machine, sc_class_of(machine, view.class_id), site->method);
    if (!method && !at->flag)
        SC_FAIL(machine, "Call to undefined method %s::%s()", sc_type_name(machine, &view),
                site->method.bytes);
    if (method && !method->declaration->third)
        SC_FAIL(machine, "Cannot call abstract method %s()", method->name);
    site->last_class = view.class_id;
    site->last_method = method;
    return method;
}

const sc_function *sc_find_callable(sc_machine *machine, cb_value callee) {
    cb_view view = sc_look(machine, callee);
    if (view.type == CB_STRING || view.type == CB_ARRAY)
        SC_FAIL(machine, "Calling a string or an array is not supported");
    if (view.type != CB_OBJECT || view.class_id != CB_CLOSURE)
        SC_FAIL(machine, "%s of type %s is not callable",
                view.type == CB_OBJECT ? "Object" : "Value", sc_type_name(machine, &view));
    return machine->unit->functions[view.closure_code];
}

void sc_refuse_value(sc_machine *machine, const sc_function *function, uint32_t position,
                     bool only_warns) {
    if (!only_warns)
        SC_FAIL(machine, "%s(): Argument #%u ($%s) cannot be passed by reference", function->name,
                position + 1, function->variables.entries[position].text.bytes);
    sc_warn(machine, "Notice", "Only variables should be passed by reference");
}

cb_value sc_new_closure(sc_machine *machine, const sc_instruction *at) {
    const sc_function *function = at->call->function;
    cb_value *captures = load_arguments(machine, at->call);
    for (uint32_t i = 0; (function->declaration->flags & SC_ARROW) && i < at->call->count; i++) {
        cb_view view;
        machine->ops->peek(machine->heap, CB_WHOLE(captures[i]), &view);
        if (view.type == CB_UNDEFINED)
            captures[i] = cb_none();
    }
    /* PHP 5.3's closures have no $this; one that needs it still gets it, so that it can run. */
    bool holds_this = function->has_this && (function->uses_this || !sc_is_php5(machine));
    cb_closure_spec spec = {function->number, holds_this ? cb_this() : cb_none(),
                            function->capture_names, captures, at->call->count};
    return machine->ops->new_closure(machine->heap, cb_temp(at->result), &spec);
}

static bool is_variable(cb_value value) {
    return value.kind == CB_KIND_LOCAL || value.kind == CB_KIND_GLOBAL;
}

cb_value sc_call_builtin(sc_machine *machine, const sc_instruction *at) {
    const sc_call *call = at->call;
    cb_value *values = load_arguments(machine, call);
    for (uint32_t i = 0; i < call->count; i++)
        if (is_variable(values[i])) /* warns now if it is undefined */
            values[i] = machine->ops->scalar(machine->heap, values[i]);
    cb_value result =
        call->builtin->body(machine, &(sc_arguments){call->builtin, values, call->count,
                                                     cb_temp(at->result), call->discards_result});
    for (uint32_t i = 0; i < call->count; i++) {
        cb_value value = values[i];
        /* PHP 5 holds a variable on its argument stack, and so roots it afterwards. */
        if (is_variable(value) && sc_is_php5(machine))
            value =
                machine->ops->fetch(machine->heap, sc_scratch(machine, 0), CB_WHOLE(value), true);
        sc_release(machine, value);
    }
    return result;
}
