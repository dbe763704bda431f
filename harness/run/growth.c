/* Tells steady growth from a warm-up and from swings. */
#include "harness/run/growth.h"

#include <math.h>
#include <stdbool.h>

enum { FEWEST_SAMPLES = 4 };

/* How many standard errors above 0 the trend of a swinging heap must be. */
#define CLEAR_TREND 5.0

void growth_add(growth *samples, uint64_t job, uint64_t bytes) {
    if (samples->count == CHECKPOINTS ||
        (samples->count > 0 && samples->jobs[samples->count - 1] == (double)job))
        samples->count--;
    samples->jobs[samples->count] = (double)job;
    samples->bytes[samples->count++] = (double)bytes;
}

static double slope_from(const growth *samples, size_t first) {
    size_t last = samples->count - 1;
    return (samples->bytes[last] - samples->bytes[first]) /
           (samples->jobs[last] - samples->jobs[first]);
}

/* The least-squares slope if it stands clear of the scatter, otherwise 0. */
static double clear_trend(const growth *samples) {
    double count = (double)samples->count, mean_job = 0, mean_bytes = 0, xx = 0, xy = 0, yy = 0;
    for (size_t i = 0; i < samples->count; i++) {
        mean_job += samples->jobs[i] / count;
        mean_bytes += samples->bytes[i] / count;
    }
    for (size_t i = 0; i < samples->count; i++) {
        double x = samples->jobs[i] - mean_job, y = samples->bytes[i] - mean_bytes;
        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    double slope = xy / xx;
    double error = sqrt(fmax(yy - slope * xy, 0) / (count - 2) / xx);
    return slope > CLEAR_TREND * error ? slope : 0;
}

double growth_per_job(const growth *samples) {
    if (samples->count < FEWEST_SAMPLES)
        return NAN;
    bool was_level = false, rose_again = false;
    for (size_t i = 1; i < samples->count; i++) {
        double change = samples->bytes[i] - samples->bytes[i - 1];
        if (change < 0)
            return clear_trend(samples);
        rose_again = rose_again || (was_level && change > 0);
        was_level = was_level || change == 0;
    }
    if (rose_again) /* in steps, as an array doubles; one doubling falls in the second half */
        return slope_from(samples, 1);
    if (was_level) /* a warm-up that has ended */
        return 0;
    return fmin(slope_from(samples, 1), slope_from(samples, samples->count - 3));
}
