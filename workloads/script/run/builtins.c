/* The table of built-in functions, their arguments, and the short ones. */
#include "workloads/script/run/builtins.h"

#include <strings.h>
#include <time.h>

void sc_bad_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i,
                     const char *requirement) {
    SC_FAIL(machine, "%s(): Argument #%u must %s", arguments->builtin->name, i + 1, requirement);
}

static _Noreturn void wrong_type(sc_machine *machine, const sc_arguments *arguments, uint32_t i,
                                 const char *wanted, const cb_view *given) {
    SC_FAIL(machine, "%s(): Argument #%u must be of type %s, %s given", arguments->builtin->name,
            i + 1, wanted, sc_type_name(machine, given));
}

cb_view sc_array_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i) {
    cb_view view = sc_look(machine, arguments->values[i]);
    if (view.type != CB_ARRAY)
        wrong_type(machine, arguments, i, "array", &view);
    return view;
}

cb_value sc_number_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i) {
    cb_value number = arguments->values[i];
    if (sc_is_number(number))
        return number;
    cb_view view = sc_look(machine, number);
    if (view.type < CB_STRING)
        return view.type == CB_FLOAT ? cb_float(view.real) : cb_int(view.integer);
    if (view.type > CB_STRING || sc_parse_number(view.bytes, view.length, &number) != SC_NUMERIC)
        wrong_type(machine, arguments, i, "int or float", &view);
    return number;
}

int64_t sc_integer_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i) {
    cb_value number = sc_number_argument(machine, arguments, i);
    if (number.kind == CB_KIND_INT)
        return number.integer;
    if (!(number.real >= -0x1p63 && number.real < 0x1p63))
        sc_bad_argument(machine, arguments, i, "be of type int, float given");
    return (int64_t)number.real;
}

sc_text sc_text_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i,
                         sc_digits *room) {
    cb_view view = sc_look(machine, arguments->values[i]);
    if (view.type > CB_STRING)
        wrong_type(machine, arguments, i, "string", &view);
    return sc_to_text(machine, &view, room);
}

bool sc_flag_argument(sc_machine *machine, const sc_arguments *arguments, uint32_t i) {
    if (i >= arguments->count)
        return false;
    cb_view view = sc_look(machine, arguments->values[i]);
    return sc_truth_of(&view);
}

static cb_value string_length(sc_machine *machine, const sc_arguments *arguments) {
    sc_digits room;
    return cb_int((int64_t)sc_text_argument(machine, arguments, 0, &room).length);
}

/* The first argument's bytes, outside the heap. */
static sc_text text_to_repeat(sc_machine *machine, const sc_arguments *arguments) {
    cb_value value = arguments->values[0];
    if (value.kind == CB_KIND_LITERAL) {
        const cb_literal_spec *literal = &machine->unit->program.literals[value.index];
        if (literal->type == CB_STRING)
            return (sc_text){literal->bytes, literal->length};
    }
    sc_digits room;
    sc_begin_text(machine);
    sc_add_text(machine, sc_text_argument(machine, arguments, 0, &room));
    return sc_held_text(machine);
}

static cb_value repeat(sc_machine *machine, const sc_arguments *arguments) {
    sc_text text = text_to_repeat(machine, arguments);
    int64_t times = sc_integer_argument(machine, arguments, 1);
    if (times < 0)
        sc_bad_argument(machine, arguments, 1, "be greater than or equal to 0");
    return machine->ops->new_string(machine->heap, arguments->result, text.bytes, text.length,
                                    text.length ? (size_t)times : 0);
}

static cb_value round_number(sc_machine *machine, const sc_arguments *arguments) {
    double real = sc_real_of(sc_number_argument(machine, arguments, 0));
    return cb_float(
        sc_round(real, arguments->count > 1 ? sc_integer_argument(machine, arguments, 1) : 0));
}

static cb_value divide_integers(sc_machine *machine, const sc_arguments *arguments) {
    int64_t dividend = sc_integer_argument(machine, arguments, 0);
    int64_t divisor = sc_integer_argument(machine, arguments, 1);
    if (divisor == 0)
        SC_FAIL(machine, "Division by zero");
    if (dividend == INT64_MIN && divisor == -1)
        SC_FAIL(machine, "Division of PHP_INT_MIN by -1 is not an integer");
    return cb_int(dividend / divisor);
}

static cb_value string_result(sc_machine *machine, const sc_arguments *arguments,
                              const sc_digits *digits) {
    return machine->ops->new_string(machine->heap, arguments->result, digits->text,
                                    strlen(digits->text), 1);
}

static cb_value microtime(sc_machine *machine, const sc_arguments *arguments) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    long microseconds = now.tv_nsec / 1000;
    if (sc_flag_argument(machine, arguments, 0))
        return cb_float((double)now.tv_sec + (double)microseconds / 1e6);
    sc_digits digits;
    snprintf(digits.text, sizeof digits.text, "0.%06ld00 %lld", microseconds,
             (long long)now.tv_sec);
    return string_result(machine, arguments, &digits);
}

static cb_value hrtime(sc_machine *machine, const sc_arguments *arguments) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (sc_flag_argument(machine, arguments, 0))
        return cb_int(now.tv_sec * INT64_C(1000000000) + now.tv_nsec);
    cb_value pair = machine->ops->new_array(machine->heap, arguments->result, 2);
    machine->ops->assign(machine->heap, CB_AT(pair, cb_append()), cb_int(now.tv_sec));
    machine->ops->assign(machine->heap, CB_AT(pair, cb_append()), cb_int(now.tv_nsec));
    return pair;
}

static cb_status status_of(const sc_machine *machine) {
    cb_status status;
    machine->ops->status(machine->heap, &status);
    return status;
}

/* With `true`, PHP counts the chunks that it has taken from the system. */
static cb_value usage(sc_machine *machine, const sc_arguments *arguments, uint64_t bytes) {
    uint64_t chunk = sc_is_php5(machine) ? 256 * 1024 : 2 * 1024 * 1024;
    if (sc_flag_argument(machine, arguments, 0))
        bytes = (bytes / chunk + 1) * chunk;
    return cb_int((int64_t)bytes);
}

static cb_value memory_usage(sc_machine *machine, const sc_arguments *arguments) {
    return usage(machine, arguments, status_of(machine).bytes);
}

static cb_value peak_usage(sc_machine *machine, const sc_arguments *arguments) {
    return usage(machine, arguments, status_of(machine).peak_bytes);
}

static cb_value collect(sc_machine *machine, const sc_arguments *arguments) {
    (void)arguments;
    return cb_int((int64_t)machine->ops->collect(machine->heap));
}

static cb_value enable_gc(sc_machine *machine, const sc_arguments *arguments) {
    (void)arguments;
    machine->workload->tried_gc_enable = true;
    if (!machine->workload->holds_gc_off)
        machine->ops->enable_gc(machine->heap, true);
    return cb_null();
}

static cb_value disable_gc(sc_machine *machine, const sc_arguments *arguments) {
    (void)arguments;
    machine->ops->enable_gc(machine->heap, false);
    return cb_null();
}

static cb_value is_gc_enabled(sc_machine *machine, const sc_arguments *arguments) {
    (void)arguments;
    return cb_bool(status_of(machine).gc_enabled);
}

static cb_value gc_status(sc_machine *machine, const sc_arguments *arguments) {
    cb_status status = status_of(machine);
    const uint64_t figures[] = {[SC_LITERAL_RUNS] = status.runs,
                                [SC_LITERAL_COLLECTED] = status.collected,
                                [SC_LITERAL_THRESHOLD] = status.threshold,
                                [SC_LITERAL_ROOTS] = status.roots};
    cb_value array =
        machine->ops->new_array(machine->heap, arguments->result, SC_COUNT_OF(figures));
    for (size_t i = 0; i < SC_COUNT_OF(figures); i++)
        machine->ops->assign(machine->heap, CB_AT(array, cb_element(cb_literal((int64_t)i))),
                             cb_int((int64_t)figures[i]));
    return array;
}

/* The compiler has seen to it that the name is php://memory. */
static cb_value open_memory(sc_machine *machine, const sc_arguments *arguments) {
    return machine->ops->new_resource(machine->heap, arguments->result);
}

static const sc_builtin builtins[] = {
    {"array_fill", 3, 3, sc_array_fill, false},
    {"array_pop", 1, 1, sc_array_pop, true},
    {"array_push", 1, SC_ANY_COUNT, sc_array_push, true},
    {"array_shift", 1, 1, sc_array_shift, true},
    {"count", 1, 1, sc_count, false},
    {"fopen", 2, 2, open_memory, false},
    {"gc_collect_cycles", 0, 0, collect, false},
    {"gc_disable", 0, 0, disable_gc, false},
    {"gc_enable", 0, 0, enable_gc, false},
    {"gc_enabled", 0, 0, is_gc_enabled, false},
    {"gc_status", 0, 0, gc_status, false},
    {"hrtime", 0, 1, hrtime, false},
    {"intdiv", 2, 2, divide_integers, false},
    {"max", 1, SC_ANY_COUNT, sc_max, false},
    {"memory_get_peak_usage", 0, 1, peak_usage, false},
    {"memory_get_usage", 0, 1, memory_usage, false},
    {"microtime", 0, 1, microtime, false},
    {"min", 1, SC_ANY_COUNT, sc_min, false},
    {"mt_rand", 0, 2, sc_mt_rand, false},
    {"mt_srand", 0, 1, sc_mt_srand, false},
    {"number_format", 1, 4, sc_number_format, false},
    {"printf", 1, SC_ANY_COUNT, sc_print_formatted, false},
    {"range", 2, 3, sc_range, false},
    {"round", 1, 2, round_number, false},
    {"sprintf", 1, SC_ANY_COUNT, sc_format, false},
    {"str_repeat", 2, 2, repeat, false},
    {"strlen", 1, 1, string_length, false},
    {"var_dump", 1, SC_ANY_COUNT, sc_var_dump, false},
    {"xdebug_debug_zval", 1, SC_ANY_COUNT, sc_debug_zval, false},
};

const sc_builtin *sc_builtin_named(const char *name) {
    for (size_t i = 0; i < SC_COUNT_OF(builtins); i++)
        if (strcasecmp(name, builtins[i].name) == 0)
            return &builtins[i];
    return NULL;
}

static cb_value version_id(sc_machine *machine, const sc_arguments *arguments) {
    (void)arguments;
    return cb_int(machine->heap->strategy->php_version);
}

static cb_value major_version(sc_machine *machine, const sc_arguments *arguments) {
    return cb_int(version_id(machine, arguments).integer / 10000);
}

static cb_value minor_version(sc_machine *machine, const sc_arguments *arguments) {
    return cb_int(version_id(machine, arguments).integer / 100 % 100);
}

static cb_value version(sc_machine *machine, const sc_arguments *arguments) {
    uint32_t id = machine->heap->strategy->php_version;
    sc_digits digits;
    snprintf(digits.text, sizeof digits.text, "%u.%u.%u", id / 10000, id / 100 % 100, id % 100);
    return string_result(machine, arguments, &digits);
}

const sc_builtin *sc_version_constant(const char *name) {
    static const sc_builtin constants[] = {{"PHP_VERSION", .body = version},
                                           {"PHP_VERSION_ID", .body = version_id},
                                           {"PHP_MAJOR_VERSION", .body = major_version},
                                           {"PHP_MINOR_VERSION", .body = minor_version}};
    for (size_t i = 0; i < SC_COUNT_OF(constants); i++)
        if (strcmp(name, constants[i].name) == 0)
            return &constants[i];
    return NULL;
}
