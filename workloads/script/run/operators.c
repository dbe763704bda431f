/* The operators, on operands of any type. execute.c has the short ways for two integers. */
#include <ctype.h>
#include <inttypes.h>

#include "workloads/script/run/machine.h"

static const char *const symbols[] = {
    [SC_ADD] = "+",     [SC_SUBTRACT] = "-", [SC_MULTIPLY] = "*",    [SC_DIVIDE] = "/",
    [SC_POWER] = "**",  [SC_MODULO] = "%",   [SC_SHIFT_LEFT] = "<<", [SC_SHIFT_RIGHT] = ">>",
    [SC_BIT_AND] = "&", [SC_BIT_OR] = "|",   [SC_BIT_XOR] = "^"};

/* False if arithmetic does not take such a value. */
static bool as_number(sc_machine *machine, sc_operator op, const cb_view *view, cb_value *number) {
    if (view->type != CB_STRING) {
        *number = view->type == CB_FLOAT ? cb_float(view->real) : cb_int(view->integer);
        return view->type < CB_STRING;
    }
    sc_numeric kind = sc_parse_number(view->bytes, view->length, number);
    if (kind == SC_LEADING_NUMERIC)
        sc_warn(machine, "Warning", "A non-numeric value encountered");
    if (op >= SC_MODULO)
        *number = cb_int(sc_to_integer(machine, view));
    return kind != SC_NOT_NUMERIC;
}

static cb_value calculate(sc_machine *machine, sc_operator op, const cb_view *a, const cb_view *b) {
    cb_value x;
    cb_value y;
    if (op >= SC_BIT_AND && a->type == CB_STRING && b->type == CB_STRING)
        SC_FAIL(machine, "Bitwise operators on two strings are not supported");
    if (!as_number(machine, op, a, &x) || !as_number(machine, op, b, &y))
        SC_FAIL(machine, "Unsupported operand types: %s %s %s", sc_type_name(machine, a),
                symbols[op], sc_type_name(machine, b));
    const char *error = sc_calculate(op, x, y, &x);
    if (error)
        SC_FAIL(machine, "%s", error);
    return x;
}

/* As in PHP, a > b is b < a: that matters for values that have no order. */
static cb_value compare(sc_machine *machine, sc_operator op, const cb_view *a, const cb_view *b) {
    switch (op) {
    case SC_IDENTICAL:
    case SC_NOT_IDENTICAL:
        return cb_bool(sc_are_identical(machine, a, b) == (op == SC_IDENTICAL));
    case SC_EQUAL:
    case SC_NOT_EQUAL:
        return cb_bool((sc_compare(machine, a, b) == 0) == (op == SC_EQUAL));
    case SC_LESS:
    case SC_LESS_OR_EQUAL:
        return cb_bool(sc_compare(machine, a, b) < (op == SC_LESS ? 0 : 1));
    case SC_GREATER:
    case SC_GREATER_OR_EQUAL:
        return cb_bool(sc_compare(machine, b, a) < (op == SC_GREATER ? 0 : 1));
    default:
        return cb_int(sc_compare(machine, a, b));
    }
}

cb_value sc_binary(sc_machine *machine, cb_value temp, sc_operator op, cb_value a, cb_value b) {
    cb_view left = sc_look(machine, a);
    cb_view right = sc_look(machine, b);
    cb_value result;
    if (op == SC_ADD && left.type == CB_ARRAY && right.type == CB_ARRAY) {
        result = sc_cast(machine, temp, CB_ARRAY, a);
        sc_copy_children(machine, result, CB_STEP_ELEMENT, b);
    } else {
        result = (sc_is_arithmetic(op) ? calculate : compare)(machine, op, &left, &right);
        if (op == SC_GREATER || op == SC_GREATER_OR_EQUAL)
            sc_release(machine, b);
        sc_release(machine, a);
    }
    sc_release(machine, b);
    return result;
}

static void add_value(sc_machine *machine, cb_value value) {
    sc_digits room;
    cb_view view = sc_look(machine, value);
    sc_add_text(machine, sc_to_text(machine, &view, &room));
}

static void extend_string(sc_machine *machine, const cb_place *place, cb_value tail) {
    sc_begin_text(machine);
    add_value(machine, tail);
    sc_text text = sc_held_text(machine);
    machine->ops->extend_string(machine->heap, place, text.bytes, text.length);
    sc_release(machine, tail);
}

cb_value sc_concatenate(sc_machine *machine, cb_value temp, cb_value a, cb_value b) {
    if (a.kind == CB_KIND_TEMP) { /* in place, so that a long row of them is linear */
        cb_value text = sc_cast(machine, temp, CB_STRING, a);
        extend_string(machine, CB_WHOLE(text), b);
        return text;
    }
    sc_begin_text(machine);
    add_value(machine, a);
    add_value(machine, b);
    cb_value text = sc_new_string(machine, temp);
    sc_release(machine, b);
    return text;
}

void sc_extend(sc_machine *machine, cb_value temp, const cb_place *place, cb_value tail) {
    cb_view view;
    machine->ops->peek(machine->heap, place, &view);
    if (view.type == CB_STRING) {
        extend_string(machine, place, tail);
        return;
    }
    cb_value head = machine->ops->fetch(machine->heap, temp, place, false);
    machine->ops->assign(machine->heap, place, sc_concatenate(machine, temp, head, tail));
}

static cb_place container_of(const cb_place *place) {
    return (cb_place){place->base, place->steps, place->depth - 1};
}

bool sc_is_in_string(sc_machine *machine, const cb_place *place) {
    for (size_t i = 0; i < place->depth; i++)
        if (place->steps[i].kind == CB_STEP_APPEND)
            return false;
    cb_place container = container_of(place);
    cb_view view;
    machine->ops->peek(machine->heap, &container, &view);
    return view.type == CB_STRING;
}

static int64_t offset_of(sc_machine *machine, cb_value key) {
    cb_view view = sc_look(machine, key);
    cb_value offset = view.type == CB_STRING ? cb_none() : sc_immediate_of(&view);
    if (view.type == CB_STRING && sc_parse_number(view.bytes, view.length, &offset) != SC_NUMERIC)
        offset = cb_none();
    if (offset.kind != CB_KIND_INT)
        SC_FAIL(machine, "Cannot access offset of type %s on string", sc_type_name(machine, &view));
    return offset.integer;
}

static char first_byte_of(sc_machine *machine, cb_value value) {
    sc_digits room;
    cb_view view = sc_look(machine, value);
    sc_text text = sc_to_text(machine, &view, &room);
    if (text.length == 0)
        SC_FAIL(machine, "Cannot assign an empty string to a string offset");
    if (text.length > 1)
        sc_warn(machine, "Warning", "Only the first byte will be assigned to the string offset");
    return text.bytes[0];
}

void sc_set_byte(sc_machine *machine, const cb_place *place, cb_value value) {
    cb_place container = container_of(place);
    int64_t offset = offset_of(machine, place->steps[container.depth].key);
    cb_view view;
    machine->ops->peek(machine->heap, &container, &view);
    int64_t length = (int64_t)view.length;
    if (offset < -length) {
        sc_warn(machine, "Warning", "Illegal string offset %" PRId64, offset);
    } else if (offset - length > SC_MAX_PADDING) {
        SC_FAIL(machine, "Padding a string by more than %d bytes is not supported", SC_MAX_PADDING);
    } else if (offset < length) {
        machine->ops->set_byte(machine->heap, &container,
                               (size_t)(offset < 0 ? offset + length : offset),
                               first_byte_of(machine, value));
    } else {
        sc_begin_text(machine);
        sc_add_padding(machine, ' ', (size_t)(offset - length));
        sc_add_padding(machine, first_byte_of(machine, value), 1);
        sc_text tail = sc_held_text(machine);
        machine->ops->extend_string(machine->heap, &container, tail.bytes, tail.length);
    }
    sc_release(machine, value);
}

cb_value sc_bit_not(sc_machine *machine, cb_value a) {
    cb_view view = sc_look(machine, a);
    if (view.type != CB_INT && view.type != CB_FLOAT)
        SC_FAIL(machine, "Cannot perform bitwise not on %s", sc_type_name(machine, &view));
    sc_release(machine, a);
    return cb_int(~sc_integer_of(sc_immediate_of(&view)));
}

/* "a" becomes "b", "Az" "Ba", and "zz" "aaa". The buffer starts with room for a carry. */
static cb_value increment_text(sc_machine *machine, cb_value temp, cb_value a,
                               const cb_view *view) {
    sc_begin_text(machine);
    char *text = sc_lengthen_text(machine, 1 + view->length);
    text[0] = ' ';
    memcpy(text + 1, view->bytes, view->length);
    size_t at = view->length;
    for (; text[at] == 'z' || text[at] == 'Z' || text[at] == '9'; at--)
        text[at] = (char)(text[at] - (text[at] == '9' ? 9 : 25));
    if (at == 0)
        text[0] = (char)(view->length == 0 || text[1] == '0' ? '1' : text[1]);
    else if (isalnum((unsigned char)text[at]))
        text[at]++;
    size_t start = at > 0;
    sc_release(machine, a);
    return machine->ops->new_string(machine->heap, temp, text + start, view->length + 1 - start, 1);
}

cb_value sc_increment(sc_machine *machine, cb_value temp, sc_operator op, cb_value a) {
    cb_view view = sc_look(machine, a);
    if (view.type > CB_STRING)
        SC_FAIL(machine, "Cannot %s %s", op == SC_ADD ? "increment" : "decrement",
                sc_type_name(machine, &view));
    cb_value number = view.type == CB_STRING ? cb_none() : sc_immediate_of(&view);
    if (view.type == CB_STRING && sc_parse_number(view.bytes, view.length, &number) != SC_NUMERIC) {
        if (op == SC_ADD)
            return increment_text(machine, temp, a, &view);
        if (view.length > 0)
            return sc_copy(machine, temp, a);
    }
    sc_release(machine, a);
    if (view.type == CB_NULL && op == SC_ADD)
        return cb_int(1);
    if (sc_is_number(number))
        sc_calculate(op, number, cb_int(1), &number);
    return number;
}

bool sc_is_instance(sc_machine *machine, cb_value a, uint32_t class_id) {
    cb_view view = sc_look(machine, a);
    bool is_instance = view.type == CB_OBJECT && view.class_id == class_id;
    const sc_class *class = view.type == CB_OBJECT ? sc_class_of(machine, view.class_id) : NULL;
    for (; class; class = class->parent)
        is_instance |=
            class->id == class_id || (class->extends_stdclass && class_id == CB_STDCLASS);
    sc_release(machine, a);
    return is_instance;
}
