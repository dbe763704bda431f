/* What a ratio of two cells shows, and the words for it in `run`, `tune`, `report` and `compare`.
 */
#ifndef CYCLEBENCH_HARNESS_RESULTS_RATIO_H
#define CYCLEBENCH_HARNESS_RESULTS_RATIO_H

#include "harness/results/statistics.h"

#include <jansson.h>

typedef enum ratio_finding {
    RATIO_UNCLEAR, /* no interval, or one that holds 1 and is wide */
    RATIO_SAME,    /* the whole interval is close to 1 */
    RATIO_LOWER,
    RATIO_HIGHER
} ratio_finding;

ratio_finding ratio_judge(estimate ratio);

/* Whether more rounds are unlikely to change what is said. It may be asked after every round. */
bool ratio_is_settled(estimate ratio, size_t rounds);

typedef struct ratio_text {
    char text[96];
} ratio_text;

/* With "faster" and "slower", for a ratio of times: "2.8x faster (2.6 to 3.0)", "same within 3%",
 * "unclear (1.20x faster to 1.35x slower)", "2.8x faster (one round)", or "-" if it is unknown. */
ratio_text ratio_words(estimate ratio, const char *lower, const char *higher);

/* The same words with no interval: "2.8x faster", "same" or "unclear". */
ratio_text ratio_brief(estimate ratio, const char *lower, const char *higher);

/* A timed figure of one entry over that of another from the same file, round by round. */
estimate entry_ratio(const json_t *entry, const json_t *other, const char *name);

/* The same for the time that a job takes, which also compares runs of different lengths. */
estimate entry_time_ratio(const json_t *entry, const json_t *other);

/* {value, low, high}, or null if the ratio is unknown. A new reference. */
json_t *ratio_as_json(estimate ratio);
estimate ratio_from_json(const json_t *ratio);

#endif
