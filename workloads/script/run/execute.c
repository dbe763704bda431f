/* The instruction loop. Each instruction is described with its opcode, in code.h. */
#include "workloads/script/run/machine.h"

#define INLINE static inline __attribute__((always_inline))
/* Keeps the loop's own frame small, as it is on the C stack once for each nested destructor. */
#define OUT_OF_LINE static __attribute__((noinline))

INLINE cb_value *workspace_of(const sc_machine *machine) {
    return machine->frame->registers + machine->frame->function->frame.temp_count;
}

/* A copy of the place in `room`, with its registers loaded. */
static const cb_place *fill_place(sc_machine *machine, const cb_place *pattern, cb_value *room) {
    cb_value *registers = machine->frame->registers;
    cb_place *place = (cb_place *)room;
    cb_step *steps = (cb_step *)(place + 1);
    *place = (cb_place){pattern->base, steps, pattern->depth};
    if (place->base.kind == CB_KIND_TEMP) {
        cb_value *base = &registers[place->base.index];
        if (cb_is_immediate(*base)) /* a base must be a handle */
            machine->ops->set(machine->heap, place->base, *base);
        *base = place->base;
    }
    for (size_t i = 0; i < pattern->depth; i++)
        steps[i] = (cb_step){pattern->steps[i].kind, sc_load(registers, &pattern->steps[i].key)};
    return place;
}

INLINE const cb_place *open_place(sc_machine *machine, const sc_place *place) {
    return place->has_temporaries ? fill_place(machine, &place->place, workspace_of(machine))
                                  : &place->place;
}

static void release_place(sc_machine *machine, const cb_place *place) {
    for (size_t i = 0; i < place->depth; i++)
        sc_release(machine, place->steps[i].key);
    sc_release(machine, place->base);
}

INLINE void close_place(sc_machine *machine, const sc_instruction *at, const cb_place *place,
                        bool keeps) {
    if (at->place->has_temporaries && !keeps)
        release_place(machine, place);
}

/* An operand, as an immediate if it can be one. */
INLINE cb_value load_scalar(sc_machine *machine, const cb_value *registers,
                            const cb_value *operand) {
    cb_value value = sc_load(registers, operand);
    return cb_is_immediate(value) ? value : machine->ops->scalar(machine->heap, value);
}

/* False if the operator, or this case of it, has no short way. */
INLINE bool calculate_quickly(sc_operator op, int64_t a, int64_t b, int64_t *result) {
    if (op == SC_ADD)
        return !__builtin_add_overflow(a, b, result);
    if (op == SC_SUBTRACT)
        return !__builtin_sub_overflow(a, b, result);
    if (op == SC_MULTIPLY)
        return !__builtin_mul_overflow(a, b, result);
    if (op != SC_MODULO || b <= 0)
        return false;
    *result = a % b;
    return true;
}

INLINE cb_value binary(sc_machine *machine, const sc_instruction *at, const cb_value *registers) {
    cb_value a = load_scalar(machine, registers, &at->a);
    cb_value b = load_scalar(machine, registers, &at->b);
    int64_t result;
    if (a.kind == CB_KIND_INT && b.kind == CB_KIND_INT &&
        calculate_quickly(at->op, a.integer, b.integer, &result))
        return cb_int(result);
    return sc_binary(machine, cb_temp(at->result), at->op, a, b);
}

INLINE bool test(sc_machine *machine, const sc_instruction *at, const cb_value *registers) {
    /* For each test: bit 0 if it holds for less, bit 1 for equal, bit 2 for greater. */
    static const uint8_t outcomes[] = {
        [SC_EQUAL] = 2, [SC_NOT_EQUAL] = 5,     [SC_IDENTICAL] = 2, [SC_NOT_IDENTICAL] = 5,
        [SC_LESS] = 1,  [SC_LESS_OR_EQUAL] = 3, [SC_GREATER] = 4,   [SC_GREATER_OR_EQUAL] = 6};
    cb_value a = load_scalar(machine, registers, &at->a);
    cb_value b = load_scalar(machine, registers, &at->b);
    if (a.kind == CB_KIND_INT && b.kind == CB_KIND_INT)
        return outcomes[at->op] >> ((a.integer >= b.integer) + (a.integer > b.integer)) & 1;
    if (b.kind == CB_KIND_NULL && (at->op == SC_IDENTICAL || at->op == SC_NOT_IDENTICAL)) {
        sc_release(machine, a);
        return (a.kind == CB_KIND_NULL) == (at->op == SC_IDENTICAL);
    }
    return sc_binary(machine, cb_none(), at->op, a, b).integer;
}

INLINE bool truth(sc_machine *machine, const sc_instruction *at, const cb_value *registers) {
    cb_value value = sc_load(registers, &at->a);
    return value.kind <= CB_KIND_INT ? value.integer != 0 : sc_is_true(machine, value);
}

INLINE bool is_null(sc_machine *machine, const sc_instruction *at, cb_value *registers) {
    registers[at->a.index] = load_scalar(machine, registers, &at->a);
    return registers[at->a.index].kind == CB_KIND_NULL;
}

INLINE cb_value increment(sc_machine *machine, const sc_instruction *at,
                          const cb_value *registers) {
    cb_value a = load_scalar(machine, registers, &at->a);
    int64_t result;
    if (a.kind == CB_KIND_INT &&
        !__builtin_add_overflow(a.integer, at->op == SC_ADD ? 1 : -1, &result))
        return cb_int(result);
    return sc_increment(machine, cb_temp(at->result), at->op, a);
}

INLINE void assign(sc_machine *machine, const sc_instruction *at, const cb_value *registers) {
    const cb_place *place = open_place(machine, at->place);
    machine->ops->assign(machine->heap, place, sc_load(registers, &at->a));
    close_place(machine, at, place, at->flag);
}

INLINE cb_value fetch(sc_machine *machine, const sc_instruction *at) {
    const cb_place *place = open_place(machine, at->place);
    cb_value value = machine->ops->fetch(machine->heap, cb_temp(at->result), place, at->b.integer);
    close_place(machine, at, place, at->flag);
    return value;
}

INLINE void bind(sc_machine *machine, const sc_instruction *at) {
    const cb_place *target = open_place(machine, at->place);
    const cb_place *source = &at->source->place;
    if (at->source->has_temporaries) {
        size_t taken = at->place->has_temporaries ? 2 * (target->depth + 1) : 0;
        source = fill_place(machine, source, workspace_of(machine) + taken);
    }
    machine->ops->bind(machine->heap, target, source);
    if (at->source->has_temporaries)
        release_place(machine, source);
    close_place(machine, at, target, at->flag);
}

OUT_OF_LINE void assign_offset(sc_machine *machine, const sc_instruction *at, cb_value value) {
    const cb_place *place = open_place(machine, at->place);
    if (sc_is_in_string(machine, place))
        sc_set_byte(machine, place, value);
    else
        machine->ops->assign(machine->heap, place, value);
    close_place(machine, at, place, false);
}

OUT_OF_LINE void extend(sc_machine *machine, const sc_instruction *at, cb_value tail) {
    const cb_place *place = open_place(machine, at->place);
    sc_extend(machine, cb_temp(at->result), place, tail);
    close_place(machine, at, place, at->flag);
}

OUT_OF_LINE cb_value refer(sc_machine *machine, const sc_instruction *at) {
    const cb_place *place = open_place(machine, at->place);
    machine->ops->bind(machine->heap, CB_WHOLE(cb_temp(at->result)), place);
    close_place(machine, at, place, false);
    return cb_temp(at->result);
}

INLINE void unset(sc_machine *machine, const sc_instruction *at) {
    const cb_place *place = open_place(machine, at->place);
    machine->ops->unset(machine->heap, place);
    close_place(machine, at, place, false);
}

/* `peek` does not see into strings, so a quiet fetch decides where the last step is in one. */
static bool is_set_byte(sc_machine *machine, const cb_place *place, cb_value temp) {
    if (place->depth == 0 || !sc_is_in_string(machine, place))
        return false;
    cb_value byte = machine->ops->fetch(machine->heap, temp, place, true);
    sc_release(machine, byte);
    return byte.kind != CB_KIND_NULL;
}

OUT_OF_LINE bool is_set(sc_machine *machine, const sc_instruction *at) {
    const cb_place *place = open_place(machine, at->place);
    cb_view view;
    machine->ops->peek(machine->heap, place, &view);
    bool found = view.type > CB_NULL ||
                 (view.type == CB_UNDEFINED && is_set_byte(machine, place, cb_temp(at->result)));
    close_place(machine, at, place, false);
    return found;
}

INLINE const sc_function *callee_of(const sc_machine *machine, const sc_instruction *at) {
    return machine->unit->functions[sc_load(machine->frame->registers, &at->a).integer];
}

OUT_OF_LINE cb_value pass(sc_machine *machine, const sc_instruction *at) {
    if (sc_takes_reference(callee_of(machine, at), (uint32_t)at->b.integer))
        return refer(machine, at);
    if (!at->flag)
        return at->place->place.base;
    const cb_place *place = open_place(machine, at->place);
    cb_value value = machine->ops->fetch(machine->heap, cb_temp(at->result), place, false);
    close_place(machine, at, place, false);
    return value;
}

OUT_OF_LINE void check_value(sc_machine *machine, const sc_instruction *at) {
    const sc_function *callee = callee_of(machine, at);
    if (sc_takes_reference(callee, (uint32_t)at->b.integer))
        sc_refuse_value(machine, callee, (uint32_t)at->b.integer, at->flag);
}

INLINE bool find_method(sc_machine *machine, const sc_instruction *at, cb_value *registers) {
    const sc_function *method = sc_find_method(machine, at, sc_load(registers, &at->a));
    registers[at->result] = cb_int(method ? method->number : 0);
    return method != NULL;
}

INLINE void begin_loop(sc_machine *machine, const sc_instruction *at) {
    const cb_place *place = open_place(machine, at->place);
    machine->ops->begin_loop(machine->heap, cb_temp(at->result), place, at->flag);
    close_place(machine, at, place, false);
}

INLINE bool next(sc_machine *machine, const sc_instruction *at, cb_value *registers) {
    const cb_place *place = open_place(machine, at->place);
    if (at->flag)
        registers[at->result] = cb_temp(at->result);
    bool has_more =
        machine->ops->next(machine->heap, place, at->flag ? &registers[at->result] : NULL);
    close_place(machine, at, place, false);
    return has_more;
}

OUT_OF_LINE void echo(sc_machine *machine, cb_value value) {
    sc_digits room;
    cb_view view = sc_look(machine, value);
    sc_print(machine, sc_to_text(machine, &view, &room));
    sc_release(machine, value);
}

OUT_OF_LINE void end_statement(const sc_machine *machine) {
    if (machine->destructor_depth == 0)
        machine->options.statement_ended(machine->options.context);
}

/* The frames stay as they are, for the end of the request to deal with. */
OUT_OF_LINE void exit_script(sc_machine *machine, cb_value status) {
    status = machine->ops->scalar(machine->heap, status);
    if (status.kind == CB_KIND_INT)
        machine->exit_status = (int)(status.integer & 0xFF);
    else
        echo(machine, status);
    machine->workload->exited = true;
    if (machine->destructor_depth > 0)
        cb_raise(machine->heap, CB_STOPPED, "exit inside a destructor");
}

/* Gives the instruction that made the call, or NULL if the loop is to end. */
INLINE const sc_instruction *leave(sc_machine *machine, cb_value result) {
    sc_frame *frame = machine->frame;
    const sc_instruction *call = frame->call;
    if (result.kind == CB_KIND_LOCAL && (!call || call->call->discards_result))
        result = machine->ops->scalar(machine->heap, result); /* warns if it is undefined */
    if (frame->is_destructor || frame == machine->frames)
        sc_release(machine, result);
    else if (!call || call->call->discards_result)
        machine->ops->leave(machine->heap, cb_none(), result);
    else
        frame[-1].registers[call->result] =
            machine->ops->leave(machine->heap, cb_temp(call->result), result);
    if (frame != machine->frames)
        machine->frame = frame - 1;
    return call;
}

#define A sc_load(registers, &at->a)
#define B sc_load(registers, &at->b)
#define RESULT registers[at->result]
#define TEMP cb_temp(at->result)

/* An instruction that stays in its frame. True if it jumps. */
INLINE bool perform(sc_machine *machine, const sc_instruction *at, cb_value *registers) {
    const cb_operations *ops = machine->ops;
    /* clang-format off */
    switch ((sc_opcode)at->opcode) {
    case SC_OP_JUMP:           return true;
    case SC_OP_JUMP_IF:        return truth(machine, at, registers) == at->flag;
    case SC_OP_JUMP_IF_TEST:   return test(machine, at, registers) == at->flag;
    case SC_OP_JUMP_IF_NULL:   return is_null(machine, at, registers) == at->flag;
    case SC_OP_JUMP_IF_PASSED: return at->a.integer < machine->frame->argument_count;
    case SC_OP_FIND_METHOD:    return !find_method(machine, at, registers);
    case SC_OP_NEXT:           return !next(machine, at, registers);
    case SC_OP_COPY:           RESULT = sc_copy(machine, TEMP, A); break;
    case SC_OP_RELEASE:        sc_release(machine, A); break;
    case SC_OP_BINARY:         RESULT = binary(machine, at, registers); break;
    case SC_OP_CONCATENATE:    RESULT = sc_concatenate(machine, TEMP, A, B); break;
    case SC_OP_BIT_NOT:        RESULT = sc_bit_not(machine, A); break;
    case SC_OP_CAST:           RESULT = sc_cast(machine, TEMP, (cb_type)at->b.integer, A); break;
    case SC_OP_INCREMENT:      RESULT = increment(machine, at, registers); break;
    case SC_OP_COUNT_UP:       ops->set(machine->heap, at->a, increment(machine, at, registers)); break;
    case SC_OP_INSTANCEOF:     RESULT = cb_bool(sc_is_instance(machine, A, (uint32_t)at->b.integer)); break;
    case SC_OP_SET:            ops->set(machine->heap, at->a, B); break;
    case SC_OP_ASSIGN:         assign(machine, at, registers); break;
    case SC_OP_ASSIGN_OFFSET:  assign_offset(machine, at, A); break;
    case SC_OP_EXTEND:         extend(machine, at, A); break;
    case SC_OP_BIND:           bind(machine, at); break;
    case SC_OP_REFERENCE:      RESULT = refer(machine, at); break;
    case SC_OP_UNSET:          unset(machine, at); break;
    case SC_OP_FETCH:          RESULT = fetch(machine, at); break;
    case SC_OP_ISSET:          RESULT = cb_bool(is_set(machine, at)); break;
    case SC_OP_NEW_ARRAY:      RESULT = ops->new_array(machine->heap, TEMP, (size_t)at->a.integer); break;
    case SC_OP_NEW_OBJECT:     RESULT = ops->new_object(machine->heap, TEMP, (uint32_t)at->a.integer); break;
    case SC_OP_NEW_CLOSURE:    RESULT = sc_new_closure(machine, at); break;
    case SC_OP_CLONE:          RESULT = ops->clone(machine->heap, TEMP, A); break;
    case SC_OP_FIND_CALLABLE:  RESULT = cb_int(sc_find_callable(machine, A)->number); break;
    case SC_OP_PASS:           RESULT = pass(machine, at); break;
    case SC_OP_CHECK_VALUE:    check_value(machine, at); break;
    case SC_OP_BUILTIN:        RESULT = sc_call_builtin(machine, at); break;
    case SC_OP_BEGIN_LOOP:     begin_loop(machine, at); break;
    case SC_OP_END_LOOP:       ops->end_loop(machine->heap); break;
    case SC_OP_END_STATEMENT:  end_statement(machine); break;
    case SC_OP_ECHO:           echo(machine, A); break;
    case SC_OP_SILENCE:        machine->silence += at->flag ? 1 : -1; break;
    default:                   __builtin_unreachable();
    }
    /* clang-format on */
    return false;
}

void sc_execute(sc_machine *machine) {
    const sc_instruction *at = machine->frame->function->code;
    cb_value *registers = machine->frame->registers;
    for (;;) {
        machine->at = at;
        if (at->opcode < SC_OP_CALL) {
            if (perform(machine, at, registers)) {
                sc_spend_step(machine);
                at = machine->frame->function->code + at->target;
            } else {
                at++;
            }
            continue;
        }
        if (at->opcode == SC_OP_CALL) {
            sc_enter(machine, at);
            at = machine->frame->function->code;
        } else if (at->opcode == SC_OP_RETURN) {
            at = leave(machine, A);
            if (!at)
                return;
            at++;
        } else {
            exit_script(machine, A);
            return;
        }
        registers = machine->frame->registers;
    }
}
