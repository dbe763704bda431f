/*
 * The one method behind every interval and every comparison of times: the median of the rounds,
 * with a 95% interval that stays valid however the decision to stop measuring was made.
 */
#ifndef CYCLEBENCH_HARNESS_RESULTS_STATISTICS_H
#define CYCLEBENCH_HARNESS_RESULTS_STATISTICS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define MOST_REPEATS 1000

/* From this many rounds on, an interval assumes nothing about the shape of the noise. */
#define DISTRIBUTION_FREE_ROUNDS 6

typedef struct estimate {
    double median;
    double low, high; /* the median's 95% interval; NaN for a single sample */
} estimate;

#define NO_ESTIMATE ((estimate){NAN, NAN, NAN})

/* Of up to MOST_REPEATS samples in the order taken, none negative. All NaN if there are none, or
 * one is not finite. */
estimate estimate_median(const double *samples, size_t count);

/* The median of over[i] / under[i]. All NaN if any of them is unknown or divides by 0. */
estimate estimate_ratio(const double *over, const double *under, size_t count);

/* The same comparison, seen from the other side. */
estimate estimate_inverse(estimate ratio);

#endif
