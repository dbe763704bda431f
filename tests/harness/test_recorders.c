/* Intervals, percentiles, thinning, strides and growth, on made-up numbers. */
#include "unit.h"

#include "harness/results/statistics.h"
#include "harness/run/histogram.h"
#include "harness/run/series.h"
#include "harness/run/stride.h"

#include <math.h>
#include <stdlib.h>

/* Skewed, as timings are, and not log-normal. Its median is 1 + ln 2. */
static double skewed(unsigned short *seed) { return 1 - log(1 - erand48(seed)); }

/* With the same median. Under six samples, the promise is only for this shape. */
static double log_normal(unsigned short *seed) {
    double radius = sqrt(-2 * log(1 - erand48(seed)));
    return (1 + M_LN2) * exp(radius * cos(2 * M_PI * erand48(seed)));
}

TEST(intervals_hold_the_median_95_times_in_100) {
    enum { TRIALS = 4000 };
    unsigned short seed[3] = {1, 2, 3};
    for (size_t count = 2; count <= 20; count++) {
        int held = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            double samples[20];
            for (size_t i = 0; i < count; i++)
                samples[i] = count < 6 ? log_normal(seed) : skewed(seed);
            estimate found = estimate_median(samples, count);
            held += found.low <= 1 + M_LN2 && 1 + M_LN2 <= found.high;
        }
        assert_in_range(held, TRIALS * 94 / 100, TRIALS);
    }
}

TEST(intervals_shed_outliers_from_eleven_samples) {
    estimate eleven = estimate_median((double[]){900, 1, 10, 4, 5, 6, 7, 8, 9, 3, 2}, 11);
    assert_true(eleven.low == 2 && eleven.median == 6 && eleven.high == 10);
    estimate one = estimate_median((double[]){3}, 1);
    assert_true(one.median == 3 && isnan(one.low));
}

TEST(percentiles_are_close_and_the_maximum_exact) {
    static histogram durations;
    assert_int_equal(histogram_quantile(&durations, 0.5), 0);
    for (uint64_t i = 1; i <= 100000; i++)
        histogram_add(&durations, i, 1);
    assert_in_range(histogram_quantile(&durations, 0.5), 49200, 50800);
    assert_in_range(histogram_quantile(&durations, 0.99), 97400, 100000);
    histogram_add(&durations, UINT64_MAX, 1);
    assert_int_equal(histogram_quantile(&durations, 1), UINT64_MAX);
}

TEST(thinning_keeps_every_tooth) {
    static series heap;
    for (uint64_t i = 0; i < 1000000; i++)
        series_add(&heap, (point){i, i, i % 20000});
    point points[SERIES_MOST_POINTS];
    size_t count = series_outline(&heap, points), peaks = 0, troughs = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(i == 0 || points[i - 1].at < points[i].at);
        peaks += points[i].value == 19999;
        troughs += points[i].value == 0;
    }
    assert_int_equal(peaks, 50);
    assert_int_equal(troughs, 50);
}

static uint64_t strides_for(stride *pace, uint64_t jobs, uint64_t nanoseconds_each) {
    uint64_t strides = 0;
    for (uint64_t done = 0; done < jobs; strides++) {
        uint64_t count = stride_next(pace);
        stride_took(pace, count, count * nanoseconds_each);
        done += count;
    }
    return strides;
}

TEST(only_short_jobs_share_a_reading_of_the_clock) {
    stride pace = {0};
    assert_int_equal(strides_for(&pace, 1000, 10000), 1000);
    assert_in_range(strides_for(&pace, 1000000, 50), 2800, 3600);
    strides_for(&pace, 1, 1000000);
    assert_int_equal(strides_for(&pace, 1000, 1000000), 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_hold_the_median_95_times_in_100),
        cmocka_unit_test(intervals_shed_outliers_from_eleven_samples),
        cmocka_unit_test(percentiles_are_close_and_the_maximum_exact),
        cmocka_unit_test(thinning_keeps_every_tooth),
        cmocka_unit_test(only_short_jobs_share_a_reading_of_the_clock)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
