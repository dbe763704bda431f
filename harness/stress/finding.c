/* Naming and raising the failures of finding.h. */
#include "harness/stress/finding.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *stress_check_name(stress_check check) {
    static const char *const names[] = {
        [STRESS_PASSED] = "ok",           [STRESS_FREED_LIVE] = "freed",
        [STRESS_WRONG_VALUE] = "value",   [STRESS_WRONG_COUNT] = "count",
        [STRESS_WRONG_BUFFER] = "buffer", [STRESS_GARBAGE_LEFT] = "garbage",
        [STRESS_WRONG_BYTES] = "bytes",   [STRESS_WRONG_DESTRUCTOR] = "destructor",
        [STRESS_WRONG_MEMORY] = "memory", [STRESS_WRONG_EVENT] = "event",
        [STRESS_WRONG_FAULT] = "fault",   [STRESS_WRONG_SCALING] = "scaling",
        [STRESS_CRASHED] = "crash",       [STRESS_HUNG] = "hang",
    };
    return names[check];
}

void stress_fail(stress_finding *finding, stress_check check, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
    finding->check = check;
    _Exit(EXIT_FAILURE);
}
