/* Fits an axis to its values: a range, round ticks, and a unit that people read. */
#ifndef CYCLEBENCH_HARNESS_REPORT_AXIS_H
#define CYCLEBENCH_HARNESS_REPORT_AXIS_H

#include "harness/report/chart.h"

/* The values seen so far; all zeroes is none. */
typedef struct axis_extent {
    double least_positive, most;
    bool has_zero;
} axis_extent;

typedef struct axis_tick {
    double value;
    const char *label;
} axis_tick;

/* Always low < high, and 0 < low if it is logarithmic. */
typedef struct axis {
    const char *title; /* a linear axis has its unit here, a logarithmic one in each tick */
    bool logarithmic;
    double low, high;
    LIST_OF(axis_tick) ticks;
} axis;

void axis_include(axis_extent *extent, double value); /* ignores NaN */

/* A linear axis keeps the share `spare` of its length free, beyond the largest value. */
axis axis_fit(const chart_axis *spec, axis_extent extent, size_t most_ticks, double spare);

/* Where a value lies, from 0 to 1. */
double axis_position(const axis *on, double value);

#endif
