/* Google Benchmark for benchmarks written in C. Nothing here knows of heaps or strategies. */
#ifndef CYCLEBENCH_HARNESS_MICRO_SHIM_H
#define CYCLEBENCH_HARNESS_MICRO_SHIM_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct micro_state micro_state;
typedef void micro_function(micro_state *state, const void *context);

/* `context` must outlive micro_main(). */
void micro_register(const char *name, micro_function *function, const void *context);

/*
 * The same for sizes from `smallest` to `largest` in steps of ten times. Each gets a
 * `seconds_per_node` counter, and the family gets a fitted complexity.
 */
void micro_register_sized(const char *name, micro_function *function, const void *context,
                          int64_t smallest, int64_t largest);

/* Takes Google Benchmark's flags and runs what they select. Returns the exit status. */
int micro_main(int argc, char **argv);

/* Time runs from the first call until one returns false. Each true asks for `batch` iterations. */
bool micro_keep_running(micro_state *state, int64_t batch);
void micro_pause(micro_state *state);
void micro_resume(micro_state *state);
int64_t micro_size(const micro_state *state);

/* Reports the benchmark as failed, and makes the exit status 1. The caller must then return. */
void micro_fail(micro_state *state, const char *message);

#ifdef __cplusplus
}
#endif

#endif
