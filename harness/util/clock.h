/* The monotonic clock, and the process's own. */
#ifndef CYCLEBENCH_HARNESS_UTIL_CLOCK_H
#define CYCLEBENCH_HARNESS_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t clock_read(clockid_t which) {
    struct timespec now;
    clock_gettime(which, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t clock_nanoseconds(void) { return clock_read(CLOCK_MONOTONIC); }

/* User and system time. */
static inline uint64_t clock_cpu_nanoseconds(void) { return clock_read(CLOCK_PROCESS_CPUTIME_ID); }

static inline double to_seconds(uint64_t nanoseconds) { return (double)nanoseconds / 1e9; }

static inline double clock_seconds(void) { return to_seconds(clock_nanoseconds()); }

#endif
