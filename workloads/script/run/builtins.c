/* The table of built-in functions, their arguments, and the short ones. */
#include "workloads/script/run/builtins.h"

#include <math.h>
#include <strings.h>
#include <time.h>

#include "cyclebench/memory.h"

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

static void add_filling(sc_machine *machine, sc_text filling, size_t count) {
    char *bytes = sc_lengthen_text(machine, count);
    for (size_t i = 0; i < count; i++)
        bytes[i] = filling.bytes[i % filling.length];
}

static cb_value pad(sc_machine *machine, const sc_arguments *arguments) {
    sc_digits rooms[2];
    sc_text text = sc_text_argument(machine, arguments, 0, &rooms[0]);
    int64_t length = sc_integer_argument(machine, arguments, 1);
    sc_text filling =
        arguments->count > 2 ? sc_text_argument(machine, arguments, 2, &rooms[1]) : SC_TEXT(" ");
    int64_t side = arguments->count > 3 ? sc_integer_argument(machine, arguments, 3) : SC_PAD_RIGHT;
    size_t missing = length > (int64_t)text.length ? (size_t)length - text.length : 0;
    if (missing && filling.length == 0)
        sc_bad_argument(machine, arguments, 2, "be a non-empty string");
    if (missing && (side < SC_PAD_LEFT || side > SC_PAD_BOTH))
        sc_bad_argument(machine, arguments, 3, "be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH");
    uint64_t limit = cb_memory_limit(machine->heap);
    if (limit && missing > limit) /* the heap refuses it, before the buffer has taken as much */
        return machine->ops->new_string(machine->heap, arguments->result, " ", 1, (size_t)length);
    size_t before = side == SC_PAD_LEFT ? missing : side == SC_PAD_BOTH ? missing / 2 : 0;
    sc_begin_text(machine);
    add_filling(machine, filling, before);
    sc_add_text(machine, text);
    add_filling(machine, filling, missing - before);
    return sc_new_string(machine, arguments->result);
}

static double first_real(sc_machine *machine, const sc_arguments *arguments) {
    return sc_real_of(sc_number_argument(machine, arguments, 0));
}

static cb_value round_down(sc_machine *machine, const sc_arguments *arguments) {
    return cb_float(floor(first_real(machine, arguments)));
}

static cb_value round_up(sc_machine *machine, const sc_arguments *arguments) {
    return cb_float(ceil(first_real(machine, arguments)));
}

static cb_value square_root(sc_machine *machine, const sc_arguments *arguments) {
    return cb_float(sqrt(first_real(machine, arguments)));
}

static cb_value absolute(sc_machine *machine, const sc_arguments *arguments) {
    cb_value number = sc_number_argument(machine, arguments, 0);
    if (number.kind == CB_KIND_FLOAT || number.integer == INT64_MIN)
        return cb_float(fabs(sc_real_of(number)));
    return cb_int(number.integer < 0 ? -number.integer : number.integer);
}

static cb_value power(sc_machine *machine, const sc_arguments *arguments) {
    return sc_binary(machine, arguments->result, SC_POWER, arguments->values[0],
                     arguments->values[1]);
}

static cb_value round_number(sc_machine *machine, const sc_arguments *arguments) {
    double real = first_real(machine, arguments);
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
    int64_t now = sc_nanoseconds();
    if (sc_flag_argument(machine, arguments, 0))
        return cb_int(now);
    cb_value pair = machine->ops->new_array(machine->heap, arguments->result, 2);
    machine->ops->assign(machine->heap, CB_AT(pair, cb_append()),
                         cb_int(now / SC_NANOSECONDS_PER_SECOND));
    machine->ops->assign(machine->heap, CB_AT(pair, cb_append()),
                         cb_int(now % SC_NANOSECONDS_PER_SECOND));
    return pair;
}

/* The compiler has seen to it that the name is php://memory. */
static cb_value open_memory(sc_machine *machine, const sc_arguments *arguments) {
    return machine->ops->new_resource(machine->heap, arguments->result);
}

static const sc_builtin builtins[] = {
    {"abs", 1, 1, absolute, false},
    {"array_fill", 3, 3, sc_array_fill, false},
    {"array_pop", 1, 1, sc_array_pop, true},
    {"array_push", 1, SC_ANY_COUNT, sc_array_push, true},
    {"array_shift", 1, 1, sc_array_shift, true},
    {"ceil", 1, 1, round_up, false},
    {"count", 1, 1, sc_count, false},
    {"floor", 1, 1, round_down, false},
    {"fopen", 2, 2, open_memory, false},
    {"gc_collect_cycles", 0, 0, sc_collect, false},
    {"gc_disable", 0, 0, sc_disable_gc, false},
    {"gc_enable", 0, 0, sc_enable_gc, false},
    {"gc_enabled", 0, 0, sc_is_gc_enabled, false},
    {"gc_mem_caches", 0, 0, sc_free_caches, false},
    {"gc_status", 0, 0, sc_gc_status, false},
    {"hrtime", 0, 1, hrtime, false},
    {"ini_set", 2, 2, sc_ini_set, false},
    {"intdiv", 2, 2, divide_integers, false},
    {"max", 1, SC_ANY_COUNT, sc_max, false},
    {"memory_get_peak_usage", 0, 1, sc_peak_usage, false},
    {"memory_get_usage", 0, 1, sc_memory_usage, false},
    {"memory_reset_peak_usage", 0, 0, sc_reset_peak_usage, false},
    {"microtime", 0, 1, microtime, false},
    {"min", 1, SC_ANY_COUNT, sc_min, false},
    {"mt_rand", 0, 2, sc_mt_rand, false},
    {"mt_srand", 0, 1, sc_mt_srand, false},
    {"number_format", 1, 4, sc_number_format, false},
    {"pow", 2, 2, power, false},
    {"printf", 1, SC_ANY_COUNT, sc_print_formatted, false},
    {"range", 2, 3, sc_range, false},
    {"round", 1, 2, round_number, false},
    {"sprintf", 1, SC_ANY_COUNT, sc_format, false},
    {"sqrt", 1, 1, square_root, false},
    {"str_pad", 2, 4, pad, false},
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
