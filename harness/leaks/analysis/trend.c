/*
 * A size that never falls grows if it rose several times, is still rising, and is not slowing.
 * One that does fall must end clear above all that it was at first. No buffer that is emptied can,
 * whatever its period, except by a chance that the looks' uneven spacing makes small.
 */
#include "harness/leaks/analysis/trend.h"

#include <math.h>

enum { FEWEST_RISES = 3 };

static double slope_from(const size_series *seen, size_t first) {
    double count = (double)(seen->count - first), mean = 0, covariance = 0, variance = 0;
    for (size_t i = first; i < seen->count; i++)
        mean += seen->at[i] / count;
    for (size_t i = first; i < seen->count; i++) {
        covariance += (seen->at[i] - mean) * (seen->size[i] - seen->size[first]);
        variance += (seen->at[i] - mean) * (seen->at[i] - mean);
    }
    return variance > 0 ? covariance / variance : 0;
}

double trend_slope(const size_series *seen) { return slope_from(seen, 0); }

static double time_at(const size_series *seen, double share) {
    return seen->at[0] + share * (seen->at[seen->count - 1] - seen->at[0]);
}

/* The last look at or before that share of the time; never the last of all. */
static size_t look_at(const size_series *seen, double share) {
    size_t look = 0;
    while (look + 2 < seen->count && seen->at[look + 1] <= time_at(seen, share))
        look++;
    return look;
}

static double size_at(const size_series *seen, double share) {
    size_t i = look_at(seen, share);
    double part = (time_at(seen, share) - seen->at[i]) / (seen->at[i + 1] - seen->at[i]);
    return seen->size[i] + part * (seen->size[i + 1] - seen->size[i]);
}

static double common_divisor(double a, double b) {
    while (b > 0) {
        double rest = fmod(a, b);
        a = b;
        b = rest;
    }
    return a;
}

/* `step` is the size of one addition. Few additions at random times may seem to slow by chance. */
static bool is_slowing(const size_series *seen, double step) {
    double early = size_at(seen, 1.0 / 3) - size_at(seen, 0);
    double middle = size_at(seen, 2.0 / 3) - size_at(seen, 1.0 / 3);
    double late = size_at(seen, 1) - size_at(seen, 2.0 / 3);
    return late < 0.6 * early && late < 0.85 * middle &&
           early - late > 2.5 * sqrt((early + late) * step);
}

static trend trend_without_falls(const size_series *seen) {
    size_t rises = 0;
    double step = 0, smallest_rise = INFINITY, rest = 0, longest_rest = 0, first_rise = 0;
    for (size_t i = 1; i < seen->count; i++) {
        if (seen->size[i] == seen->size[i - 1]) {
            rest += seen->at[i] - seen->at[i - 1];
            continue;
        }
        if (rises++)
            longest_rest = fmax(longest_rest, rest);
        else
            first_rise = seen->at[i - 1];
        rest = 0;
        step = common_divisor(step, seen->size[i] - seen->size[i - 1]);
        smallest_rise = fmin(smallest_rise, seen->size[i] - seen->size[i - 1]);
    }
    /* Additions with rests between them are rare enough to have been seen one at a time. */
    step = longest_rest > 0 ? smallest_rise : step;
    if (rises < FEWEST_RISES || first_rise > time_at(seen, 2.0 / 3))
        return TREND_NONE;
    return rest > 2 * longest_rest || is_slowing(seen, step) ? TREND_LEVELS : TREND_GROWS;
}

static trend trend_with_falls(const size_series *seen, double largest_fall) {
    size_t third = (seen->count + 2) / 3;
    double early_high = -INFINITY, late_low = INFINITY;
    for (size_t i = 0; i < third; i++) {
        early_high = fmax(early_high, seen->size[i]);
        late_low = fmin(late_low, seen->size[seen->count - 1 - i]);
    }
    /* A size that only wanders seldom gets so far. */
    double gain = late_low - early_high;
    if (gain <= 0 || (gain < 0.25 * early_high && gain < 5 * largest_fall) || gain < largest_fall)
        return TREND_NONE;
    double slope = trend_slope(seen);
    bool keeps_on = slope_from(seen, look_at(seen, 0.5)) > 0.6 * slope &&
                    slope_from(seen, look_at(seen, 0.75)) > 0.3 * slope;
    return keeps_on ? TREND_GROWS : TREND_LEVELS;
}

trend trend_of(const size_series *seen) {
    if (seen->count < TREND_FEWEST_LOOKS)
        return TREND_NONE;
    double largest_fall = 0;
    for (size_t i = 1; i < seen->count; i++)
        largest_fall = fmax(largest_fall, seen->size[i - 1] - seen->size[i]);
    return largest_fall > 0 ? trend_with_falls(seen, largest_fall) : trend_without_falls(seen);
}

bool trend_is_unsettled(const size_series *seen) {
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < seen->count; i++) {
        bool is_late = 2 * i >= seen->count;
        low[is_late] = fmin(low[is_late], seen->size[i]);
        high[is_late] = fmax(high[is_late], seen->size[i]);
    }
    return seen->count > 1 && (low[1] > low[0] || high[1] > high[0]);
}
