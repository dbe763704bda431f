/*
 * From six samples on, the interval lies between two of the sorted samples. They are chosen so that
 * at least 95% of the time the true median is inside at every count at once, whatever the
 * distribution: a confidence sequence, which allows looking after each round. Fewer samples cannot
 * promise that: even the whole range of five is 93.75%. There the range is widened to Student's
 * interval for the mean of the logarithms, which is the median's if timings are log-normal.
 */
#include "harness/results/statistics.h"

#include "harness/util/memory.h"

#include <math.h>

/* The two-sided 95% points of Student's t, by the number of samples. */
static const double student[DISTRIBUTION_FREE_ROUNDS] = {
    [2] = 12.706, [3] = 4.303, [4] = 3.182, [5] = 2.776};

static int ascending(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* Of the 2.5% by which each end may ever miss, the part that may be spent up to this count. */
static double allowed_risk(size_t count) { return 0.025 * (1 - 2.2 / (double)count); }

/* How many samples can be left out at each end. An end misses when no more than that many have
 * fallen on its side of the true median; `chance[k]` is that of k there and no miss so far. */
static size_t spare_samples(size_t count) {
    double *chance = allocate_array(count + 1, sizeof *chance), risk = 0;
    size_t too_few = 0;
    chance[0] = 1;
    for (size_t taken = 1; taken <= count; taken++) {
        for (size_t k = taken; k > too_few; k--)
            chance[k] = (chance[k] + chance[k - 1]) / 2;
        chance[too_few] /= 2;
        if (risk + chance[too_few] <= allowed_risk(taken))
            risk += chance[too_few++];
    }
    free(chance);
    return too_few > 0 ? too_few - 1 : 0;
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
    bool known = count > 0;
    for (size_t i = 0; i < count; i++)
        known = known && isfinite(samples[i]);
    if (!known)
        return NO_ESTIMATE;
    qsort(samples, count, sizeof *samples, ascending);
    estimate result = {(samples[(count - 1) / 2] + samples[count / 2]) / 2, NAN, NAN};
    if (count == 1)
        return result;
    size_t spare = spare_samples(count);
    result.low = samples[spare];
    result.high = samples[count - 1 - spare];
    if (count < DISTRIBUTION_FREE_ROUNDS && result.low > 0 && result.low < result.high)
        widen_to_student(samples, count, &result);
    return result;
}

estimate estimate_ratio(const double *over, const double *under, size_t count) {
    double *ratios = allocate_array(count, sizeof *ratios);
    for (size_t i = 0; i < count; i++)
        ratios[i] = over[i] / under[i];
    estimate result = estimate_median(ratios, count);
    free(ratios);
    return result;
}

estimate estimate_inverse(estimate ratio) {
    return (estimate){1 / ratio.median, 1 / ratio.high, 1 / ratio.low};
}
