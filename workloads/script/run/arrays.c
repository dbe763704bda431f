/* The built-in functions that make, change and search arrays. */
#include <math.h>

#include "workloads/script/run/builtins.h"

/* PHP's own limit on 64-bit machines. */
#define MOST_ELEMENTS 0x1p30

cb_value sc_count(sc_machine *machine, const sc_arguments *arguments) {
    return cb_int((int64_t)sc_array_argument(machine, arguments, 0).length);
}

static void append(sc_machine *machine, cb_value array, cb_value value) {
    sc_spend_step(machine);
    machine->ops->assign(machine->heap, CB_AT(array, cb_append()), value);
}

/* The byte that a range of letters starts or ends at, or -1 if the argument is no such thing. */
static int letter_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i) {
    cb_view view;
    cb_value number;
    machine->ops->peek(machine->heap, CB_WHOLE(arguments->values[i]), &view);
    return view.type == CB_STRING && view.length > 0 &&
                   sc_parse_number(view.bytes, view.length, &number) != SC_NUMERIC
               ? (unsigned char)view.bytes[0]
               : -1;
}

typedef struct range {
    cb_value from;
    cb_value to;
    double step; /* positive */
    bool has_letters;
    bool has_reals;
} range;

static range read_range(sc_machine *machine, const sc_arguments *arguments) {
    range read = {cb_int(letter_argument(machine, arguments, 0)),
                  cb_int(letter_argument(machine, arguments, 1)), .step = 1};
    read.has_letters = read.from.integer >= 0 && read.to.integer >= 0;
    if (!read.has_letters) {
        read.from = sc_number_argument(machine, arguments, 0);
        read.to = sc_number_argument(machine, arguments, 1);
    }
    cb_value step = arguments->count > 2 ? sc_number_argument(machine, arguments, 2) : cb_int(1);
    read.step = fabs(sc_real_of(step));
    read.has_reals = read.from.kind == CB_KIND_FLOAT || read.to.kind == CB_KIND_FLOAT ||
                     step.kind == CB_KIND_FLOAT;
    if (read.has_letters && read.has_reals)
        sc_bad_argument(machine, arguments, 2, "be an integer in a range of letters");
    return read;
}

static size_t count_range(sc_machine *machine, const sc_arguments *arguments, const range *bounds,
                          bool descends) {
    cb_value low = descends ? bounds->to : bounds->from;
    cb_value high = descends ? bounds->from : bounds->to;
    double span = bounds->has_reals ? sc_real_of(high) - sc_real_of(low)
                                    : (double)((uint64_t)high.integer - (uint64_t)low.integer);
    if (span == 0 && bounds->step > 0)
        return 1;
    if (!(bounds->step > 0) || bounds->step > span)
        sc_bad_argument(machine, arguments, 2, "not exceed the specified range");
    double steps = bounds->has_reals ? round(span / bounds->step) : floor(span / bounds->step);
    if (!(steps < MOST_ELEMENTS))
        SC_FAIL(machine, "The supplied range exceeds the maximum array size");
    return (size_t)steps + 1;
}

cb_value sc_range(sc_machine *machine, const sc_arguments *arguments) {
    range bounds = read_range(machine, arguments);
    bool descends = sc_compare_numbers(bounds.from, bounds.to) > 0;
    size_t count = count_range(machine, arguments, &bounds, descends);
    cb_value array = machine->ops->new_array(machine->heap, arguments->result, count);
    for (size_t i = 0; i < count; i++) {
        double offset = i ? (descends ? -bounds.step : bounds.step) * (double)i : 0;
        cb_value element = cb_float(sc_real_of(bounds.from) + offset);
        if (!bounds.has_reals)
            element = cb_int((int64_t)((uint64_t)bounds.from.integer +
                                       (uint64_t)sc_integer_of(cb_float(offset))));
        else if (descends ? element.real < sc_real_of(bounds.to)
                          : element.real > sc_real_of(bounds.to))
            break;
        if (bounds.has_letters)
            element = machine->ops->new_string(machine->heap, sc_scratch(machine, 0),
                                               &(char){(char)element.integer}, 1, 1);
        append(machine, array, element);
    }
    return array;
}

/* As PHP's: a list if holes before `start` would be fewer than the elements, and else a hash. */
static cb_value array_to_fill(sc_machine *machine, cb_value temp, int64_t start, int64_t count) {
    bool is_list = start >= 0 && start < count;
    cb_value array =
        machine->ops->new_array(machine->heap, temp, (size_t)(is_list ? start + count : count));
    if (start >= count && count > 0) { /* a negative key makes it a hash, and it stays one */
        const cb_place *outside = CB_AT(array, cb_element(cb_int(-1)));
        machine->ops->assign(machine->heap, outside, cb_null());
        machine->ops->unset(machine->heap, outside);
    }
    return array;
}

cb_value sc_array_fill(sc_machine *machine, const sc_arguments *arguments) {
    int64_t start = sc_integer_argument(machine, arguments, 0);
    int64_t count = sc_integer_argument(machine, arguments, 1);
    if (count < 0)
        sc_bad_argument(machine, arguments, 1, "be greater than or equal to 0");
    if ((double)count >= MOST_ELEMENTS || (count > 0 && start > INT64_MAX - (count - 1)))
        sc_bad_argument(machine, arguments, 1, "not be so large");
    /* Every element shares one value, even one that a literal or a scalar makes. */
    cb_value shared = sc_scratch(machine, 0);
    machine->ops->set(machine->heap, shared, arguments->values[2]);
    cb_value array = array_to_fill(machine, arguments->result, start, count);
    for (int64_t i = 0; i < count; i++) {
        sc_spend_step(machine);
        cb_value element = sc_copy(machine, sc_scratch(machine, 1), shared);
        machine->ops->assign(machine->heap, CB_AT(array, cb_element(cb_int(start + i))), element);
    }
    sc_release(machine, shared);
    return array;
}

cb_value sc_array_push(sc_machine *machine, const sc_arguments *arguments) {
    sc_array_argument(machine, arguments, 0);
    for (uint32_t i = 1; i < arguments->count; i++)
        append(machine, arguments->values[0], arguments->values[i]);
    return sc_count(machine, arguments);
}

static cb_value take_end(sc_machine *machine, const sc_arguments *arguments, bool shift) {
    sc_array_argument(machine, arguments, 0);
    cb_value result = arguments->discards_result ? cb_none() : arguments->result;
    return machine->ops->pop(machine->heap, result, CB_WHOLE(arguments->values[0]), shift);
}

cb_value sc_array_pop(sc_machine *machine, const sc_arguments *arguments) {
    return take_end(machine, arguments, false);
}

cb_value sc_array_shift(sc_machine *machine, const sc_arguments *arguments) {
    return take_end(machine, arguments, true);
}

/* `direction` is 1 for the largest and -1 for the smallest. The first of equals wins. */
static cb_value extreme_element(sc_machine *machine, const sc_arguments *arguments, int direction) {
    cb_view array = sc_array_argument(machine, arguments, 0);
    cb_cursor cursor = {0};
    cb_view best_key;
    cb_view best;
    if (!machine->ops->child(machine->heap, &array, &cursor, &best_key, &best))
        sc_bad_argument(machine, arguments, 0, "contain at least one element");
    for (cb_view key, value; machine->ops->child(machine->heap, &array, &cursor, &key, &value);) {
        if (sc_compare(machine, &best, &value) * direction < 0) {
            best = value;
            best_key = key;
        }
    }
    if (best.type < CB_STRING)
        return sc_immediate_of(&best);
    cb_value key = cb_int(best_key.integer);
    if (best_key.type == CB_STRING) {
        sc_begin_text(machine);
        sc_add_text(machine, (sc_text){best_key.bytes, best_key.length});
        key = sc_new_string(machine, sc_scratch(machine, 0));
    }
    cb_value element = machine->ops->fetch(machine->heap, arguments->result,
                                           CB_AT(arguments->values[0], cb_element(key)), true);
    sc_release(machine, key);
    return element;
}

static cb_value extreme(sc_machine *machine, const sc_arguments *arguments, int direction) {
    if (arguments->count == 1)
        return extreme_element(machine, arguments, direction);
    cb_value winner = arguments->values[0];
    cb_view best = sc_look(machine, winner);
    for (uint32_t i = 1; i < arguments->count; i++) {
        cb_view view = sc_look(machine, arguments->values[i]);
        if (sc_compare(machine, &view, &best) * direction > 0) {
            best = view;
            winner = arguments->values[i];
        }
    }
    return best.type < CB_STRING ? sc_immediate_of(&best)
                                 : sc_copy(machine, arguments->result, winner);
}

cb_value sc_min(sc_machine *machine, const sc_arguments *arguments) {
    return extreme(machine, arguments, -1);
}

cb_value sc_max(sc_machine *machine, const sc_arguments *arguments) {
    return extreme(machine, arguments, 1);
}
