/* printf(), sprintf() and number_format(). Each builds its text in the machine's buffer. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "cyclebench/memory.h"
#include "workloads/script/run/builtins.h"

enum { NO_PRECISION = -1, MOST_DECIMALS = 53, LONGEST_NUMBER = 400 };

/* One conversion: %[argument$][flags][width][.precision]letter */
typedef struct conversion {
    int argument; /* or 0 for the next one */
    char padding;
    bool aligns_left;
    bool shows_plus;
    int width;
    int precision;
    char letter;
} conversion;

static int read_count(sc_machine *machine, const char **at) {
    int count = 0;
    for (; isdigit((unsigned char)**at); ++*at) {
        count = count * 10 + (**at - '0');
        if (count > SC_MAX_PADDING)
            SC_FAIL(machine, "A number above %d in a format is not supported", SC_MAX_PADDING);
    }
    return count;
}

/* Reads from after the % to after the letter. A NUL stands at `end`. */
static conversion read_conversion(sc_machine *machine, const char **from, const char *end) {
    conversion spec = {.padding = ' ', .precision = NO_PRECISION};
    const char *at = *from;
    if (at[strspn(at, "0123456789")] == '$') {
        spec.argument = read_count(machine, &at);
        if (spec.argument == 0)
            SC_FAIL(machine, "Argument number specifier must be greater than zero");
        at++;
    }
    for (; at < end && *at && strchr("-+0 '", *at); at++) {
        spec.aligns_left |= *at == '-';
        spec.shows_plus |= *at == '+';
        if (*at == '0' || *at == ' ')
            spec.padding = *at;
        else if (*at == '\'' && at + 1 < end)
            spec.padding = *++at;
    }
    spec.width = read_count(machine, &at);
    if (*at == '.') {
        at++;
        spec.precision = read_count(machine, &at);
    }
    at += *at == 'l';
    if (at == end)
        SC_FAIL(machine, "Missing format specifier at end of string");
    spec.letter = *at;
    *from = at + 1;
    return spec;
}

static void add_padded(sc_machine *machine, const conversion *spec, sc_text text, bool has_sign) {
    size_t missing = (size_t)spec->width > text.length ? (size_t)spec->width - text.length : 0;
    size_t before = spec->aligns_left ? text.length : has_sign && spec->padding == '0';
    sc_add_text(machine, (sc_text){text.bytes, before});
    sc_add_padding(machine, spec->padding, missing);
    sc_add_text(machine, (sc_text){text.bytes + before, text.length - before});
}

static void add_number(sc_machine *machine, const conversion *spec, const char *text) {
    add_padded(machine, spec, (sc_text){text, strlen(text)}, *text == '-' || *text == '+');
}

static void add_integer(sc_machine *machine, conversion spec, int64_t integer) {
    bool is_decimal = strchr("du", spec.letter);
    bool is_signed = is_decimal && spec.letter != 'u';
    uint64_t base = is_decimal ? 10 : spec.letter == 'b' ? 2 : spec.letter == 'o' ? 8 : 16;
    uint64_t rest = is_signed && integer < 0 ? -(uint64_t)integer : (uint64_t)integer;
    char text[66] = "";
    char *at = text + sizeof text - 1;
    do
        *--at = (spec.letter == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[rest % base];
    while ((rest /= base) > 0);
    if (is_signed && (integer < 0 || spec.shows_plus))
        *--at = integer < 0 ? '-' : '+';
    if (is_decimal && spec.aligns_left && spec.padding == '0')
        spec.padding = ' ';
    add_number(machine, &spec, is_decimal || spec.precision == NO_PRECISION ? at : "");
}

static void add_real(sc_machine *machine, const conversion *spec, double real) {
    int precision = spec->precision == NO_PRECISION ? 6 : spec->precision;
    if (precision > MOST_DECIMALS) {
        sc_warn(machine, "Notice",
                "Requested precision of %d digits was truncated to PHP maximum of %d digits",
                precision, MOST_DECIMALS);
        precision = MOST_DECIMALS;
    }
    if (!isfinite(real)) { /* PHP 8.2 drops the sign and the padding */
        sc_add_text(machine, isnan(real) ? SC_TEXT("NaN") : SC_TEXT("INF"));
        return;
    }
    char style = (char)tolower(spec->letter);
    bool is_negative = style == 'g' ? signbit(real) : real < 0;
    char text[LONGEST_NUMBER];
    char *digits = stpcpy(text, is_negative ? "-" : spec->shows_plus ? "+" : "");
    size_t room = sizeof text - 1;
    if (style == 'g')
        snprintf(digits, room, "%s", sc_format_real(fabs(real), precision ? precision : 1).text);
    else
        snprintf(digits, room, style == 'f' ? "%.*f" : "%.*E", precision, fabs(real));
    char *exponent = strchr(digits, 'E');
    if (exponent) /* with no leading zero, unlike C's */
        sprintf(exponent, "%c%+ld", isupper(spec->letter) ? 'E' : 'e',
                strtol(exponent + 1, NULL, 10));
    add_number(machine, spec, text);
}

static void add_converted(sc_machine *machine, const conversion *spec, const cb_view *view) {
    if (spec->letter == 's') {
        sc_digits room;
        sc_text text = sc_to_text(machine, view, &room);
        if (spec->precision != NO_PRECISION && (size_t)spec->precision < text.length)
            text.length = (size_t)spec->precision;
        add_padded(machine, spec, text, false);
    } else if (spec->letter == 'c') {
        sc_add_padding(machine, (char)sc_to_integer(machine, view), 1);
    } else if (spec->letter && strchr("duboxX", spec->letter)) {
        add_integer(machine, *spec, sc_to_integer(machine, view));
    } else if (spec->letter && strchr("fFeEgG", spec->letter)) {
        add_real(machine, spec, sc_to_real(machine, view));
    } else {
        SC_FAIL(machine, "The format specifier \"%c\" is unknown or not supported",
                isgraph((unsigned char)spec->letter) ? spec->letter : '?');
    }
}

static void build_formatted(sc_machine *machine, const sc_arguments *arguments) {
    sc_digits room;
    sc_text format = sc_text_argument(machine, arguments, 0, &room);
    const char *end = format.bytes + format.length;
    uint32_t next = 1;
    sc_begin_text(machine);
    for (const char *at = format.bytes; at < end;) {
        if (at[0] != '%' || at[1] == '%') {
            sc_add_padding(machine, *at, 1);
            at += 1 + (*at == '%');
            continue;
        }
        at++;
        conversion spec = read_conversion(machine, &at, end);
        uint32_t i = spec.argument ? (uint32_t)spec.argument : next++;
        if (i >= arguments->count)
            SC_FAIL(machine, "%u arguments are required, %u given", i + 1, arguments->count);
        cb_view view = sc_look(machine, arguments->values[i]);
        add_converted(machine, &spec, &view);
    }
}

cb_value sc_print_formatted(sc_machine *machine, const sc_arguments *arguments) {
    build_formatted(machine, arguments);
    sc_print(machine, sc_held_text(machine));
    return cb_int((int64_t)sc_held_text(machine).length);
}

cb_value sc_format(sc_machine *machine, const sc_arguments *arguments) {
    build_formatted(machine, arguments);
    sc_text text = sc_held_text(machine);
    return cb_new_formatted_string(machine->heap, arguments->result, text.bytes, text.length);
}

/* A separator that is left out, or null, is the usual one. */
static sc_text separator(sc_machine *machine, const sc_arguments *arguments, uint32_t i,
                         sc_text usual, sc_digits *room) {
    if (i >= arguments->count || sc_look(machine, arguments->values[i]).type == CB_NULL)
        return usual;
    return sc_text_argument(machine, arguments, i, room);
}

cb_value sc_number_format(sc_machine *machine, const sc_arguments *arguments) {
    double real = sc_real_of(sc_number_argument(machine, arguments, 0));
    int64_t decimals = arguments->count > 1 ? sc_integer_argument(machine, arguments, 1) : 0;
    if (decimals > MOST_DECIMALS)
        SC_FAIL(machine, "More than %d decimals are not supported", MOST_DECIMALS);
    decimals = decimals < 0 ? 0 : decimals;
    sc_digits rooms[2];
    sc_text point = separator(machine, arguments, 2, SC_TEXT("."), &rooms[0]);
    sc_text thousands = separator(machine, arguments, 3, SC_TEXT(","), &rooms[1]);
    real = sc_round(real, decimals);
    char digits[LONGEST_NUMBER];
    snprintf(digits, sizeof digits, "%.*f", (int)decimals, fabs(real));
    size_t whole = strcspn(digits, ".");
    sc_begin_text(machine);
    sc_add_padding(machine, '-', real < 0 && isfinite(real));
    for (size_t i = 0; digits[i]; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            sc_add_text(machine, thousands);
        sc_add_text(machine, i == whole ? point : (sc_text){&digits[i], 1});
    }
    return sc_new_string(machine, arguments->result);
}
