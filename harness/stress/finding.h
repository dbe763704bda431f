/*
 * What a child process tells its parent: the check that failed, and how much was done.
 *
 * A failed check ends the process at once, since nothing about a broken heap can be trusted.
 */
#ifndef CYCLEBENCH_HARNESS_STRESS_FINDING_H
#define CYCLEBENCH_HARNESS_STRESS_FINDING_H

#include "cyclebench/heap.h"

typedef enum stress_check {
    STRESS_PASSED,
    STRESS_FREED_LIVE,
    STRESS_WRONG_VALUE,
    STRESS_WRONG_COUNT,
    STRESS_WRONG_BUFFER,
    STRESS_GARBAGE_LEFT,
    STRESS_WRONG_DESTRUCTOR,
    STRESS_WRONG_BYTES,
    STRESS_WRONG_MEMORY,
    STRESS_WRONG_EVENT,
    STRESS_WRONG_FAULT,
    STRESS_WRONG_SCALING,
    STRESS_CRASHED,
    STRESS_HUNG
} stress_check;

typedef struct stress_finding {
    stress_check check;
    char message[256];
} stress_finding;

#define STRESS_OPERATION_INDEX(name) (offsetof(cb_operations, name) / sizeof(void (*)(void)))

typedef struct stress_totals {
    uint64_t operations; /* calls through the vtable, inspections apart */
    uint64_t calls[STRESS_OPERATION_INDEX(peek)];
    uint64_t episodes;
    uint64_t pauses;
    uint64_t destructors;
    uint64_t resurrections;
    uint64_t sweeps;
    uint64_t allowed_leaks; /* sweeps that left what the real engine leaves too */
    uint64_t failed_allocations;
    uint64_t failed_in_collector;
} stress_totals;

const char *stress_check_name(stress_check check);

_Noreturn void stress_fail(stress_finding *finding, stress_check check, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
