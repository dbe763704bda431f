/*
 * An episode: one heap, and a few short requests of statements that are generated or replayed.
 * It returns only if every check holds.
 */
#ifndef CYCLEBENCH_HARNESS_STRESS_EPISODE_H
#define CYCLEBENCH_HARNESS_STRESS_EPISODE_H

#include "harness/stress/finding.h"
#include "harness/stress/statement.h"

/* Written as the episode goes, so that it is whole even after a crash. */
typedef struct stress_record {
    stress_finding finding;
    stress_totals totals;
    stress_case trace; /* of the latest episode, up to the statement that is running */
} stress_record;

typedef struct stress_episode stress_episode;

/* One serves any number of episodes in turn. Give it to free() afterwards. */
stress_episode *stress_episode_create(stress_record *record);

/* Replays `script`, with a full check after each statement, or else generates statements from the
 * seed. Returns how many allocations the checking allocator saw. */
uint64_t stress_episode_run(stress_episode *episode, const stress_setup *setup,
                            const stress_case *script);

#endif
