/* The monotonic clock. */
#ifndef CYCLEBENCH_HARNESS_UTIL_CLOCK_H
#define CYCLEBENCH_HARNESS_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline double to_seconds(uint64_t nanoseconds) { return (double)nanoseconds / 1e9; }

static inline double clock_seconds(void) { return to_seconds(clock_nanoseconds()); }

#endif
