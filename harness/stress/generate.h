/*
 * The random choices: an episode's settings, and statements that are likely to suit the shadow as
 * it stands. The shadow has the last word on each. All of it follows from the seed.
 */
#ifndef CYCLEBENCH_HARNESS_STRESS_GENERATE_H
#define CYCLEBENCH_HARNESS_STRESS_GENERATE_H

#include "harness/stress/shadow.h"

enum { STRESS_MENU_SIZE = 256 };

/* Each episode has its own taste, so that some are all references and others all destructors. */
typedef struct stress_generator {
    uint64_t state;
    shadow *model;
    uint8_t kinds[STRESS_MENU_SIZE]; /* each as often as it should come up */
    uint8_t forms[STRESS_MENU_SIZE];
    uint32_t variables;          /* how many of a scope's are used */
    uint32_t keep_percent;       /* of writes that go into a container, rather than replace it */
    uint32_t cycle_percent;      /* of stores into a container */
    uint32_t destructor_percent; /* of new objects */
} stress_generator;

/* Seeds form one cycle, so any episode can be the first of a run. */
uint64_t stress_next_seed(uint64_t seed);
stress_setup stress_choose_setup(const cb_strategy *strategy, uint64_t seed);

void stress_generator_open(stress_generator *generator, shadow *model, const stress_setup *setup);
uint32_t stress_random_below(stress_generator *generator, uint32_t bound);

/* Fills in all but the id and the block. */
void stress_propose(stress_generator *generator, stress_statement *statement);
/* What a call returns, chosen at the end of its body. */
void stress_propose_result(stress_generator *generator, stress_statement *call);

#endif
