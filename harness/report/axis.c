/* Ticks come from a ladder of round numbers: the finest whose rungs have room. */
#include "harness/report/axis.h"

#include <math.h>

#define FAR_APART 12.0     /* the ratio above which SCALE_AUTO is logarithmic */
#define ZOOM_APART 5.0     /* the same for SCALE_ZOOM */
#define CLOSE_TOGETHER 1.6 /* the ratio below which SCALE_ZOOM leaves out zero */
#define LEAST_LOG_SPAN 6.0 /* holds two ticks wherever it lies */
#define LEAST_RATIO 1.25   /* shown either way, so that a small difference looks small */
#define NEGLIGIBLE 1e-15   /* and below: zero */
#define ENORMOUS 1e30      /* and above: missing */

typedef struct unit_step {
    double size;
    const char *name;
} unit_step;

/* The largest step that `value` fills. */
static unit_step step_for(chart_unit unit, double value) {
    static const unit_step steps[][5] = {
        [UNIT_COUNT] = {{1, ""}, {1e3, "k"}, {1e6, "M"}, {1e9, "G"}},
        [UNIT_SECONDS] = {{1e-9, "ns"}, {1e-6, "us"}, {1e-3, "ms"}, {1, "s"}},
        [UNIT_BYTES] = {{1, "B"}, {0x1p10, "KiB"}, {0x1p20, "MiB"}, {0x1p30, "GiB"}},
        [UNIT_PERCENT] = {{1, "%"}}};
    const unit_step *step = steps[unit];
    while (step[1].name && value >= step[1].size * 0.999)
        step++;
    return *step;
}

static const char *label_with_unit(chart_unit unit, double value) {
    unit_step step = step_for(unit, value);
    return pooled_printf("%.4g%s%s", value / step.size, unit == UNIT_COUNT ? "" : " ", step.name);
}

/* Rung 0 is 1, and the ladder goes ... 0.5, 1, 2, 5, 10 ... */
static double decimal_rung(int rung) {
    static const double digits[] = {1, 2, 5};
    int decade = (int)floor(rung / 3.0);
    return digits[rung - 3 * decade] * pow(10, decade);
}

static axis fit_linear(const chart_axis *spec, double low, double high, size_t most_ticks) {
    axis fitted = {.title = spec->title, .low = low, .high = high};
    unit_step step = step_for(spec->unit, high);
    double span = (high - low) / step.size;
    int rung = 3 * (int)floor(log10(span / (double)most_ticks));
    while (span / decimal_rung(rung) >= (double)most_ticks)
        rung++;
    int first = (int)ceil(low / step.size / decimal_rung(rung));
    for (int i = first; i * decimal_rung(rung) * step.size <= high; i++) {
        double steps = i * decimal_rung(rung), value = steps * step.size;
        LIST_ADD(fitted.ticks,
                 (axis_tick){value, spec->unit == UNIT_COUNT ? label_with_unit(UNIT_COUNT, value)
                                                             : pooled_printf("%g", steps)});
    }
    if (spec->unit != UNIT_COUNT)
        fitted.title = pooled_printf("%s (%s)", spec->title, step.name);
    return fitted;
}

/* Bytes climb by powers of two, and the rest by the decimal ladder. */
static void add_log_ticks(axis *fitted, chart_unit unit, int stride) {
    double rungs_below = unit == UNIT_BYTES ? log2(fitted->low) : 3 * log10(fitted->low);
    for (int rung = stride * ((int)floor(rungs_below / stride) - 1);; rung += stride) {
        double value = unit == UNIT_BYTES ? exp2(rung) : decimal_rung(rung);
        if (value > fitted->high)
            return;
        if (value >= fitted->low)
            LIST_ADD(fitted->ticks, (axis_tick){value, label_with_unit(unit, value)});
    }
}

static axis fit_logarithmic(const chart_axis *spec, double low, double high, size_t most_ticks) {
    double margin = fmax(pow(high / low, 0.07), sqrt(LEAST_LOG_SPAN * low / high));
    axis fitted = {.title = pooled_printf("%s (log scale)", spec->title),
                   .logarithmic = true,
                   .low = low <= spec->floor ? low : low / margin,
                   .high = high * margin};
    add_log_ticks(&fitted, spec->unit, 1);
    int widening = spec->unit == UNIT_BYTES ? 1 : 3;
    for (int stride = widening; fitted.ticks.count > most_ticks; stride += widening) {
        fitted.ticks.count = 0;
        add_log_ticks(&fitted, spec->unit, stride);
    }
    return fitted;
}

static axis fit_ratios(const chart_axis *spec, axis_extent extent, size_t most_ticks) {
    double low = fmin(extent.most > 0 ? extent.least_positive : 1, 1 / LEAST_RATIO);
    double high = fmax(extent.most, LEAST_RATIO);
    if (high > LEAST_LOG_SPAN / 2 * low)
        return fit_logarithmic(spec, low, high, most_ticks);
    return fit_linear(spec, low * 0.97, high * 1.03, most_ticks);
}

void axis_include(axis_extent *extent, double value) {
    if (value <= NEGLIGIBLE) {
        extent->has_zero = true;
    } else if (value < ENORMOUS) {
        extent->least_positive = extent->most > 0 ? fmin(extent->least_positive, value) : value;
        extent->most = fmax(extent->most, value);
    }
}

axis axis_fit(const chart_axis *spec, axis_extent extent, size_t most_ticks, double spare) {
    if (spec->ceiling > 0)
        extent.most = fmin(extent.most, spec->ceiling);
    bool far_apart =
        !extent.has_zero &&
        extent.most > (spec->scale == SCALE_ZOOM ? ZOOM_APART : FAR_APART) * extent.least_positive;
    if (extent.most > spec->floor &&
        (spec->scale == SCALE_LOG || (spec->scale >= SCALE_AUTO && far_apart)))
        return fit_logarithmic(spec, fmax(extent.least_positive, spec->floor), extent.most,
                               most_ticks);
    if (spec->scale == SCALE_RATIO)
        return fit_ratios(spec, extent, most_ticks);
    if (spec->scale == SCALE_ZOOM && !extent.has_zero &&
        extent.most < CLOSE_TOGETHER * extent.least_positive)
        return fit_linear(spec, extent.least_positive * 0.9, extent.most * 1.1, most_ticks);
    if (spec->unit == UNIT_PERCENT)
        extent.most = fmax(extent.most, 100);
    axis fitted = fit_linear(spec, 0, extent.most > 0 ? extent.most / (1 - spare) : 1, most_ticks);
    if (extent.most == 0)
        fitted.ticks.count = 1; /* all is zero, and there is no scale to show */
    return fitted;
}

double axis_position(const axis *on, double value) {
    value = fmin(fmax(value, on->low), on->high);
    return on->logarithmic ? log(value / on->low) / log(on->high / on->low)
                           : (value - on->low) / (on->high - on->low);
}
