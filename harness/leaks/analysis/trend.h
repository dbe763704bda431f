/* Whether a size, seen at several times, grows without bound. */
#ifndef CYCLEBENCH_HARNESS_LEAKS_ANALYSIS_TREND_H
#define CYCLEBENCH_HARNESS_LEAKS_ANALYSIS_TREND_H

#include <stdbool.h>
#include <stddef.h>

enum { TREND_FEWEST_LOOKS = 5, TREND_MOST_LOOKS = 96 };

/* Sizes are whole numbers, and times rise. */
typedef struct size_series {
    size_t count;
    double at[TREND_MOST_LOOKS];
    double size[TREND_MOST_LOOKS];
} size_series;

typedef enum trend {
    TREND_NONE,   /* constant, or it rises and falls, as a buffer that is flushed does */
    TREND_LEVELS, /* it rose, but has stopped or is slowing, as a cache does */
    TREND_GROWS
} trend;

trend trend_of(const size_series *seen);

/* Whether its least or its greatest size is higher in the later half of the looks. A longer run
 * may then show a slow leak. */
bool trend_is_unsettled(const size_series *seen);

/* By least squares. */
double trend_slope(const size_series *seen);

#endif
