/* A quantity is decimal digits, perhaps a fraction, and a suffix from its kind's table. */
#include "harness/cli/quantity.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"

typedef struct unit {
    const char *suffix;
    double factor;
} unit;

static const unit count_units[] = {{"", 1}, {"k", 1e3}, {"m", 1e6}, {"g", 1e9}, {NULL, 0}};

static const unit size_units[] = {{"", 1},         {"b", 1},       {"k", 0x1p10},   {"kb", 0x1p10},
                                  {"kib", 0x1p10}, {"m", 0x1p20},  {"mb", 0x1p20},  {"mib", 0x1p20},
                                  {"g", 0x1p30},   {"gb", 0x1p30}, {"gib", 0x1p30}, {NULL, 0}};

static const unit time_units[] = {{"", 1},  {"ns", 1e-9}, {"us", 1e-6}, {"µs", 1e-6}, {"ms", 1e-3},
                                  {"s", 1}, {"m", 60},    {"min", 60},  {"h", 3600},  {NULL, 0}};

static bool parse_amount(const char *text, const unit *units, double *amount) {
    const char *suffix = text + strspn(text, DIGITS);
    if (*suffix == '.' && strspn(suffix + 1, DIGITS) > 0)
        suffix += 1 + strspn(suffix + 1, DIGITS);
    if (suffix == text)
        return false;
    suffix += strspn(suffix, " ");
    for (; units->suffix; units++) {
        if (strcasecmp(suffix, units->suffix) == 0) {
            *amount = strtod(text, NULL) * units->factor;
            return *amount <= (double)QUANTITY_MAX;
        }
    }
    return false;
}

bool parse_count(const char *text, uint64_t *count) {
    if (*text && text[strspn(text, DIGITS)] == '\0') {
        errno = 0;
        *count = strtoull(text, NULL, 10);
        return errno == 0;
    }
    double amount = 0;
    if (!parse_amount(text, count_units, &amount) || fabs(amount - round(amount)) > 1e-6)
        return false;
    *count = (uint64_t)round(amount);
    return true;
}

bool parse_number(const char *text, double *number) {
    return parse_amount(text, count_units, number) || parse_amount(text, size_units, number);
}

bool parse_size(const char *text, uint64_t *bytes) {
    double amount = 0;
    if (!parse_amount(text, size_units, &amount) || (amount > 0 && amount < 1))
        return false;
    *bytes = (uint64_t)amount;
    return true;
}

bool parse_seconds(const char *text, double *seconds) {
    return parse_amount(text, time_units, seconds);
}
