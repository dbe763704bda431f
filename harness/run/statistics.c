/*
 * From six samples on, the interval lies between two of the sorted samples, and holds the true
 * median at least 95% of the time whatever the distribution. Fewer cannot promise that: even the
 * whole range of five is 93.75%. There the range is widened to Student's interval for the mean of
 * the logarithms, which is the median's if timings are log-normal.
 */
#include "harness/run/statistics.h"

#include <math.h>
#include <stdlib.h>

/* The two-sided 95% points of Student's t, by the number of samples. */
static const double student[] = {[2] = 12.706, [3] = 4.303, [4] = 3.182, [5] = 2.776};

static int ascending(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* How many samples can be left out at each end: the binomial tail may hold 2.5%. */
static size_t spare_samples(size_t count) {
    double term = pow(0.5, (double)count), tail = term;
    for (size_t spare = 0;; spare++) {
        term *= (double)(count - spare) / (double)(spare + 1);
        tail += term;
        if (tail > 0.025)
            return spare;
    }
}

static void widen_to_student(const double *samples, size_t count, estimate *result) {
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += log(samples[i]) / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += pow(log(samples[i]) - mean, 2);
    double reach = student[count] * sqrt(squares / (double)(count - 1) / (double)count);
    result->low = fmin(result->low, exp(mean - reach));
    result->high = fmax(result->high, fmin(exp(mean + reach), 1e18));
}

estimate estimate_median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, ascending);
    estimate result = {(samples[(count - 1) / 2] + samples[count / 2]) / 2, NAN, NAN};
    if (count == 1)
        return result;
    size_t spare = spare_samples(count);
    result.low = samples[spare];
    result.high = samples[count - 1 - spare];
    if (count < sizeof student / sizeof *student && result.low > 0 && result.low < result.high)
        widen_to_student(samples, count, &result);
    return result;
}
