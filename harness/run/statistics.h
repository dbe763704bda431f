/* The median of a few timings, and how far it can be trusted. */
#ifndef CYCLEBENCH_HARNESS_RUN_STATISTICS_H
#define CYCLEBENCH_HARNESS_RUN_STATISTICS_H

#include <stddef.h>

#define MOST_REPEATS 1000

typedef struct estimate {
    double median;
    double low, high; /* the median's 95% interval; NaN for a single sample */
} estimate;

/* From 1 to MOST_REPEATS samples, none negative. Sorts them. */
estimate estimate_median(double *samples, size_t count);

#endif
