/*
 * Three steps. The warm-up is dropped. If the heap swings, only its troughs are kept, and if those
 * scatter, only the lowest of each stretch. What is left is the floor, whose shape decides.
 */
#include "harness/run/growth.h"

#include <math.h>

enum {
    FEWEST_TROUGHS = 3,
    STRETCHES = 8, /* also the points that it takes to tell a step from a slope */
    /* A rise under both of these is an engine's own bookkeeping. */
    JITTER_BYTES = 1024,
    JITTER_BYTES_PER_JOB = 8
};

#define WARM_UP_SHARE 0.2

/* A gap this many times the longest before it means that the flushes, or the rises, have ended.
 * It is over 2 so that an array which doubles is still rising. */
#define OVERDUE 2.2

/* A rise within this many times the floor's own scatter is none. */
#define CLEAR_OF_SCATTER 3

/* A share of the heap, or of a slope, that is too small to matter. */
#define NEGLIGIBLE 0.03

typedef struct curve {
    size_t count;
    double job[SERIES_MOST_POINTS], bytes[SERIES_MOST_POINTS];
} curve;

void growth_add(growth *record, uint64_t job, uint64_t bytes) {
    if (record->samples.used == 0 || job > record->samples.last.job)
        series_add(&record->samples, (point){job, job, bytes});
}

static void extend(curve *to, double job, double bytes) {
    to->job[to->count] = job;
    to->bytes[to->count++] = bytes;
}

static double last_job(const curve *points) { return points->job[points->count - 1]; }

static double span_of(const curve *points) { return last_job(points) - points->job[0]; }

static double rise_of(const curve *points) {
    return points->bytes[points->count - 1] - points->bytes[0];
}

/* Between points, on the line that joins them. */
static double bytes_at(const curve *points, double job) {
    size_t next = 1;
    while (next < points->count - 1 && points->job[next] < job)
        next++;
    double share = (job - points->job[next - 1]) / (points->job[next] - points->job[next - 1]);
    return points->bytes[next - 1] + share * (points->bytes[next] - points->bytes[next - 1]);
}

static double slope_between(const curve *points, double from, double to) {
    return (bytes_at(points, to) - bytes_at(points, from)) / (to - from);
}

static curve from_job(const curve *points, double job) {
    curve later = {0};
    for (size_t i = 0; i < points->count; i++)
        if (points->job[i] >= job)
            extend(&later, points->job[i], points->bytes[i]);
    return later;
}

static curve after_warm_up(const growth *record) {
    point points[SERIES_MOST_POINTS];
    size_t count = series_outline(&record->samples, points);
    curve all = {0};
    for (size_t i = 0; i < count; i++)
        extend(&all, (double)points[i].job, (double)points[i].value);
    return from_job(&all, WARM_UP_SHARE * (double)record->samples.last.job);
}

static double deepest_fall(const curve *points) {
    double peak = 0, deepest = 0;
    for (size_t i = 0; i < points->count; i++) {
        peak = fmax(peak, points->bytes[i]);
        deepest = fmax(deepest, peak - points->bytes[i]);
    }
    return deepest;
}

static bool is_jitter(double bytes, double jobs) {
    return bytes <= JITTER_BYTES && bytes < JITTER_BYTES_PER_JOB * jobs;
}

/* Where the later half of the run begins, or of the points if they all lie in it. */
static double middle_of(const curve *points) {
    double half = last_job(points) / 2;
    return points->job[0] < half ? half : points->job[0] + span_of(points) / 2;
}

/* The shape of a floor that never falls. */

static double step_at(const curve *floor, size_t i) {
    return floor->bytes[i] - floor->bytes[i - 1];
}

/* The point with the largest step up to it, other than `except`. */
static size_t largest_step(const curve *floor, size_t except) {
    size_t largest = except == 1 ? 2 : 1;
    for (size_t i = largest; i < floor->count; i++)
        if (i != except && step_at(floor, i) > step_at(floor, largest))
            largest = i;
    return largest;
}

/* Whether a point rises far more steeply than the floor as a whole, and by much of its rise. */
static bool is_jump(const curve *floor, size_t i) {
    double share = step_at(floor, i) / rise_of(floor);
    return share >= 0.1 && share >= 3 * (floor->job[i] - floor->job[i - 1]) / span_of(floor);
}

/* Something loaded once, late, makes a jump like no other; an array that doubles makes several. */
static void remove_lone_jump(curve *floor) {
    size_t largest = largest_step(floor, 0);
    double step = step_at(floor, largest);
    if (!is_jump(floor, largest) || step_at(floor, largest_step(floor, largest)) >= step / 3)
        return;
    for (size_t i = largest; i < floor->count; i++)
        floor->bytes[i] -= step;
}

/* The jobs since the floor last rose, if the next rise is overdue; otherwise 0. */
static double level_for(const curve *floor) {
    double rose = floor->job[0], longest_gap = 0;
    for (size_t i = 1; i < floor->count; i++) {
        if (step_at(floor, i) > 0) {
            longest_gap = fmax(longest_gap, floor->job[i] - rose);
            rose = floor->job[i];
        }
    }
    double level = last_job(floor) - rose;
    return level > OVERDUE * longest_gap ? level : 0;
}

/* The slope over the longest end of the run in which it does not flatten. */
static double steady_slope(const curve *floor, double scatter) {
    double end = last_job(floor), span = end - middle_of(floor), allowed_loss = 0.2;
    double closing = slope_between(floor, end - span / 4, end);
    for (int halvings = 0; halvings < 3 && end - span <= floor->job[floor->count - 2]; halvings++) {
        double first = slope_between(floor, end - span, end - span / 2);
        double second = slope_between(floor, end - span / 2, end), slack = scatter / (span / 2);
        if (fmin(second, 2 * closing) + slack >= (1 - allowed_loss) * first)
            return is_jitter((first + second) * span / 2, span) ? 0 : (first + second) / 2;
        span /= 2;
        allowed_loss /= 2;
    }
    return closing <= NEGLIGIBLE * rise_of(floor) / span_of(floor) ? 0 : (double)NAN;
}

static double slope_of_floor(curve floor, double scatter) {
    for (size_t i = floor.count - 1; i > 0; i--)
        floor.bytes[i - 1] = fmin(floor.bytes[i - 1], floor.bytes[i]);
    bool detailed = floor.count > STRETCHES;
    if (detailed)
        remove_lone_jump(&floor);
    double middle = middle_of(&floor), end = last_job(&floor);
    double late = slope_between(&floor, middle, end), level = level_for(&floor) / span_of(&floor);
    if (is_jitter(late * (end - middle), end - middle) || level >= 1.0 / STRETCHES)
        return 0;
    if (level >= NEGLIGIBLE)
        return NAN;
    if (detailed && is_jump(&floor, largest_step(&floor, 0)))
        return late >= slope_between(&floor, floor.job[0], middle) / 3 ? late : (double)NAN;
    return steady_slope(&floor, detailed ? step_at(&floor, largest_step(&floor, 0)) : scatter);
}

/* Finding the floor. */

static curve lowest_of_each_stretch(const curve *points) {
    curve lows = {0};
    for (size_t stretch = 0; stretch < STRETCHES; stretch++) {
        size_t low = stretch * points->count / STRETCHES;
        for (size_t i = low; i < (stretch + 1) * points->count / STRETCHES; i++)
            if (points->bytes[i] < points->bytes[low])
                low = i;
        extend(&lows, points->job[low], points->bytes[low]);
    }
    return lows;
}

/* Whether no point is further than this share of the whole rise from the line through the ends. */
static bool is_straight(const curve *points, double share) {
    double rise = rise_of(points), slope = rise / span_of(points);
    for (size_t i = 0; i < points->count; i++) {
        double on_line = points->bytes[0] + slope * (points->job[i] - points->job[0]);
        if (fabs(points->bytes[i] - on_line) > share * fabs(rise))
            return false;
    }
    return true;
}

/* Of points on the floor or near it. Changes are judged against the size of the `heap`. */
static double slope_through(const curve *points, double heap) {
    double scatter = deepest_fall(points);
    if (is_jitter(scatter, span_of(points)) && scatter <= NEGLIGIBLE * rise_of(points))
        return slope_of_floor(*points, 0);
    curve lows = points->count > STRETCHES ? lowest_of_each_stretch(points) : *points;
    double middle = middle_of(&lows), end = last_job(&lows), fall = deepest_fall(&lows);
    double rise = bytes_at(&lows, end) - bytes_at(&lows, middle);
    if (rise > CLEAR_OF_SCATTER * fall && (rise > scatter / 2 || is_straight(&lows, 0.05)))
        return slope_of_floor(lows, scatter / 2);
    return fmax(fall, rise) <= fmax(NEGLIGIBLE * heap, JITTER_BYTES) ? 0 : (double)NAN;
}

/* The lowest point between each fall and rise of at least half of the deepest fall. */
static curve troughs_of(const curve *points, double deepest) {
    curve troughs = {0};
    size_t peak = 0, low = 0;
    bool falling = false;
    for (size_t i = 1; i < points->count; i++) {
        double bytes = points->bytes[i];
        if (falling && bytes >= points->bytes[low] + deepest / 2) {
            extend(&troughs, points->job[low], points->bytes[low]);
            falling = false;
            peak = i;
        } else if (falling ? bytes < points->bytes[low]
                           : bytes <= points->bytes[peak] - deepest / 2) {
            falling = true;
            low = i;
        } else if (!falling && bytes > points->bytes[peak]) {
            peak = i;
        }
    }
    if (falling && points->bytes[peak] - points->bytes[low] >= 0.9 * deepest)
        extend(&troughs, points->job[low], points->bytes[low]);
    return troughs;
}

static bool swings_have_ended(const curve *troughs, double end) {
    double longest_gap = troughs->count == 1 ? troughs->job[0] : 0;
    for (size_t i = 1; i < troughs->count; i++)
        longest_gap = fmax(longest_gap, troughs->job[i] - troughs->job[i - 1]);
    return end - last_job(troughs) > fmax(OVERDUE * longest_gap, end / 4);
}

static double highest_of(const curve *points) {
    double highest = 0;
    for (size_t i = 0; i < points->count; i++)
        highest = fmax(highest, points->bytes[i]);
    return highest;
}

double growth_per_job(const growth *record) {
    curve points = after_warm_up(record);
    while (points.count >= GROWTH_FEWEST_SAMPLES) {
        double fall = deepest_fall(&points), heap = highest_of(&points), end = last_job(&points);
        if (fall == 0)
            return slope_of_floor(points, 0);
        curve troughs = troughs_of(&points, fall);
        if (swings_have_ended(&troughs, end)) {
            points = from_job(&points, last_job(&troughs));
        } else if (troughs.count >= FEWEST_TROUGHS && span_of(&troughs) >= end / 3) {
            return slope_through(&troughs, heap);
        } else if (fall <= fmax(rise_of(&points) / 10, fmax(NEGLIGIBLE * heap, JITTER_BYTES))) {
            return slope_through(&points, heap);
        } else {
            return troughs.count > 1 && is_jitter(fabs(rise_of(&troughs)), span_of(&troughs))
                       ? 0
                       : (double)NAN;
        }
    }
    return NAN;
}

bool growth_is_plain(const growth *record) {
    curve points = after_warm_up(record);
    return points.count >= GROWTH_FEWEST_SAMPLES && is_straight(&points, 0.01);
}
