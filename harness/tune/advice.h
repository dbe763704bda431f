/* A finished tuning in words, and as lines to paste. Every text is new, and the caller frees it. */
#ifndef CYCLEBENCH_HARNESS_TUNE_ADVICE_H
#define CYCLEBENCH_HARNESS_TUNE_ADVICE_H

#include "harness/tune/tuning.h"

char *advice_summary(const tuning *state);
json_t *advice_notes(const tuning *state);

/* "gc_disable() and a collection every 100 jobs". */
char *describe_choice(const tuning *state, const choice *one);

/* The PHP that applies a worker's rule; NULL for any other choice, or for none. */
char *choice_snippet(const tuning *state, const choice *one);

/* The command line that applies any other change; otherwise NULL. */
char *choice_command(const tuning *state, const choice *one);

/* The `cyclebench leaks` command for the same workload. */
char *leaks_invocation(const tuning *state);

/* Whether the choice computed something else than a default that always computes the same. */
bool choice_differs(const tuning *state, const choice *one);

#endif
