/* Reading values, and PHP 8's conversions between types. */
#include <inttypes.h>
#include <math.h>

#include "workloads/script/run/machine.h"

cb_view sc_look(sc_machine *machine, cb_value value) {
    cb_view view;
    machine->ops->peek(machine->heap, CB_WHOLE(value), &view);
    if (view.type == CB_UNDEFINED) {
        sc_hear_warning(machine, "Undefined variable", value);
        view.type = CB_NULL;
    }
    return view;
}

cb_value sc_immediate_of(const cb_view *view) {
    return view->type == CB_FLOAT  ? cb_float(view->real)
           : view->type <= CB_NULL ? cb_null()
                                   : (cb_value){view->type, {view->integer}};
}

bool sc_truth_of(const cb_view *view) {
    switch (view->type) {
    case CB_STRING:
        return view->length > 1 || (view->length == 1 && view->bytes[0] != '0');
    case CB_ARRAY:
        return view->length > 0;
    case CB_OBJECT:
    case CB_RESOURCE:
        return true;
    default:
        return sc_real_of(sc_immediate_of(view)) != 0;
    }
}

bool sc_is_true(sc_machine *machine, cb_value value) {
    cb_view view = sc_look(machine, value);
    bool truth = sc_truth_of(&view);
    sc_release(machine, value);
    return truth;
}

static cb_value cast_to_number(sc_machine *machine, const cb_view *view, const char *type) {
    cb_value number;
    switch (view->type) {
    case CB_STRING:
        sc_parse_number(view->bytes, view->length, &number);
        return number;
    case CB_OBJECT:
        sc_warn(machine, "Warning", "Object of class %s could not be converted to %s",
                sc_type_name(machine, view), type);
        return cb_int(1);
    case CB_ARRAY:
        return cb_int(view->length > 0);
    case CB_RESOURCE:
        return cb_int(view->integer);
    default:
        return sc_immediate_of(view);
    }
}

int64_t sc_to_integer(sc_machine *machine, const cb_view *view) {
    cb_value number = cast_to_number(machine, view, "int");
    /* A string that is too large stops at the end of the range, where a float wraps around. */
    if (view->type == CB_STRING && number.kind == CB_KIND_FLOAT && fabs(number.real) >= 0x1p63)
        return isinf(number.real) ? 0 : number.real > 0 ? INT64_MAX : INT64_MIN;
    return sc_integer_of(number);
}

double sc_to_real(sc_machine *machine, const cb_view *view) {
    return sc_real_of(cast_to_number(machine, view, "float"));
}

sc_text sc_to_text(sc_machine *machine, const cb_view *view, sc_digits *room) {
    switch (view->type) {
    case CB_STRING:
        return (sc_text){view->bytes, view->length};
    case CB_ARRAY:
        sc_warn(machine, "Warning", "Array to string conversion");
        return SC_TEXT("Array");
    case CB_OBJECT:
        SC_FAIL(machine, "Object of class %s could not be converted to string",
                sc_type_name(machine, view));
    case CB_RESOURCE:
        snprintf(room->text, sizeof room->text, "Resource id #%" PRId64, view->integer);
        break;
    default:
        *room = sc_format_immediate(sc_immediate_of(view));
    }
    return (sc_text){room->text, strlen(room->text)};
}

cb_value sc_copy(sc_machine *machine, cb_value temp, cb_value value) {
    if (cb_is_immediate(value) || (value.kind == CB_KIND_TEMP && value.index == temp.index))
        return value;
    return machine->ops->fetch(machine->heap, temp, CB_WHOLE(value), false);
}

void sc_copy_children(sc_machine *machine, cb_value into, cb_step_kind kind, cb_value from) {
    const cb_operations *ops = machine->ops;
    cb_heap *heap = machine->heap;
    cb_value element = sc_scratch(machine, 1);
    cb_value name = sc_scratch(machine, 2);
    ops->begin_loop(heap, sc_scratch(machine, 0), CB_WHOLE(from), false);
    for (cb_value key = name; ops->next(heap, CB_WHOLE(element), &key); key = name) {
        if (kind == CB_STEP_PROPERTY)
            key = sc_cast(machine, name, CB_STRING, key);
        const cb_place *place = CB_AT(into, (cb_step){kind, key});
        cb_view present;
        ops->peek(heap, place, &present);
        if (present.type == CB_UNDEFINED)
            ops->assign(heap, place, element);
        sc_release(machine, element);
        sc_release(machine, key);
    }
    ops->end_loop(heap);
}

static cb_value cast_to_array(sc_machine *machine, cb_value temp, const cb_view *view,
                              cb_value value) {
    bool has_properties = view->type == CB_OBJECT && view->class_id != CB_CLOSURE;
    cb_value array = machine->ops->new_array(machine->heap, temp,
                                             has_properties ? view->length : view->type != CB_NULL);
    if (has_properties)
        sc_copy_children(machine, array, CB_STEP_ELEMENT, value);
    else if (view->type != CB_NULL)
        machine->ops->assign(machine->heap, CB_AT(array, cb_append()), value);
    return array;
}

static cb_value cast_to_object(sc_machine *machine, cb_value temp, cb_type type, cb_value value) {
    cb_value object = machine->ops->new_object(machine->heap, temp, CB_STDCLASS);
    if (type == CB_ARRAY)
        sc_copy_children(machine, object, CB_STEP_PROPERTY, value);
    else if (type != CB_NULL)
        machine->ops->assign(machine->heap, CB_AT(object, cb_property(SC_LITERAL_SCALAR)), value);
    return object;
}

cb_value sc_cast(sc_machine *machine, cb_value temp, cb_type type, cb_value value) {
    cb_view view = sc_look(machine, value);
    cb_value result;
    if (type == CB_STRING && view.type != CB_STRING) {
        sc_digits room;
        sc_text text = sc_to_text(machine, &view, &room);
        sc_release(machine, value);
        return machine->ops->new_string(machine->heap, temp, text.bytes, text.length, 1);
    }
    if (type == view.type && type >= CB_STRING) {
        if (value.kind == CB_KIND_TEMP && value.index == temp.index)
            return value;
        result = sc_copy(machine, temp, value);
    } else if (type == CB_ARRAY) {
        result = cast_to_array(machine, temp, &view, value);
    } else if (type == CB_OBJECT) {
        result = cast_to_object(machine, temp, view.type, value);
    } else {
        result = type == CB_BOOL  ? cb_bool(sc_truth_of(&view))
                 : type == CB_INT ? cb_int(sc_to_integer(machine, &view))
                                  : cb_float(sc_to_real(machine, &view));
    }
    sc_release(machine, value);
    return result;
}
