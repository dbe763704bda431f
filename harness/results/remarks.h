/* What is said under a table: rows that failed or carry a note, the fastest, growth and marks. */
#ifndef CYCLEBENCH_HARNESS_RESULTS_REMARKS_H
#define CYCLEBENCH_HARNESS_RESULTS_REMARKS_H

#include "harness/results/results.h"

#include <stdio.h>

#define HYPOTHETICAL_MARK "*"
#define PREEMPTED_MARK "~"

bool entry_is_hypothetical(const json_t *entry);

/* Whether so many repeats were preempted that its medians are affected. */
bool entry_is_preempted(const json_t *entry);

/* "timeout at job 3: ...", as a new string. */
char *entry_failure(const json_t *entry);

/* Each prints whole lines, or nothing. `rows` are the entries of one workload, and each line
 * begins with `prefix`. */
void remark_on_notes(const json_t *rows, const char *prefix, FILE *out);
void remark_on_fastest(const json_t *rows, const char *prefix, FILE *out);
void remark_on_drift(const json_t *rows, const json_t *baseline, const char *prefix, FILE *out);
void remark_on_growth(const json_t *rows, const char *prefix, FILE *out);

/* The same for all entries, with `prefix` before the first line only. */
void remark_on_marks(const json_t *entries, const char *prefix, FILE *out);

#endif
