/* The charts with a curve for each cell, and a panel for each group and setting. */
#include "harness/report/plots.h"

#include "cyclebench/heap.h"
#include "harness/report/captions.h"

#include <math.h>
#include <string.h>

/* A heap this much above the median one would flatten it on a linear axis. */
#define FAR_TALLER 25.0
#define SAME_HEIGHT 0.01

/* More curves than MOST_CURVES are shared out among a row of panels. */
enum { MOST_SETTINGS = 4, MOST_CURVES = 8, ENOUGH_JOBS = 20 };

typedef void panel_filler(chart_panel *panel, cell_list cells);

static double column_value(const json_t *entry, const char *series, const char *name, size_t row) {
    const json_t *value =
        json_array_get(json_object_get(json_object_get(entry, series), name), row);
    return value ? json_number_value(value) : (double)NAN;
}

/* All of a short sweep. Of a long one, the default, any that a tuning picked, and the two ends. */
static text_list featured_settings(const study_group *group) {
    text_list all = {0}, featured = {0};
    FOR_EACH (cell, group->cells) {
        if (all.count <= MOST_SETTINGS)
            text_list_include(&all, cell->setting);
        if (cell->role || !*cell->setting)
            text_list_include(&featured, cell->setting);
    }
    if (all.count <= MOST_SETTINGS)
        return all;
    if (!group->tuning) {
        text_list_include(&featured, group->cells.items[0].setting);
        text_list_include(&featured, LIST_LAST(group->cells)->setting);
    }
    return featured;
}

/* The strategy's group; for real PHP's own collector, that of the PHPs. */
static const char *family_of(const study_cell *cell) {
    const cb_strategy *strategy = cb_strategy_named(entry_text(cell->entry, "strategy"));
    return (strategy ? strategy : cb_strategy_at(0))->group;
}

static void add_keys(chart *to, const chart_panel *panel, cell_list cells) {
    FOR_EACH (cell, cells) {
        chart_style line = {(*cell)->style.colour, MARKER_NONE, (*cell)->style.dash};
        FOR_EACH (series, panel->series)
            if (series->style.colour == line.colour && series->style.dash == line.dash)
                chart_add_key(to, (*cell)->engine, line);
    }
}

/* One family's curves, on the axes of the panel that has them all. */
static chart_panel family_panel(const chart_panel *whole, cell_list cells, const char *family,
                                panel_filler *fill) {
    cell_list members = {0};
    FOR_EACH (cell, cells)
        if (strcmp(family_of(*cell), family) == 0)
            LIST_ADD(members, *cell);
    chart_panel panel = {.title = pooled_printf("%s: %s", whole->title, family),
                         .note = failure_note(members)};
    fill(&panel, members);
    panel.x = whole->x;
    panel.y = whole->y;
    FOR_EACH (series, whole->series) {
        LIST_ADD(panel.series, *series);
        LIST_LAST(panel.series)->line = LINE_HIDDEN;
    }
    return panel;
}

static void end_row(chart *to) {
    while (to->panels.count % to->columns != 0)
        LIST_ADD(to->panels, (chart_panel){.title = NULL});
}

static void add_panels(chart *to, const study_group *group, const char *setting,
                       panel_filler *fill) {
    cell_list cells = {0};
    text_list families = {0};
    FOR_EACH (cell, group->cells) {
        if (strcmp(cell->setting, setting) == 0) {
            LIST_ADD(cells, cell);
            text_list_include(&families, family_of(cell));
        }
    }
    chart_panel whole = {.title = *setting ? pooled_printf("%s, %s", group->title, setting)
                                           : group->title,
                         .note = failure_note(cells)};
    fill(&whole, cells);
    if (whole.series.count == 0)
        return;
    add_keys(to, &whole, cells);
    if (cells.count <= MOST_CURVES || families.count == 1) {
        LIST_ADD(to->panels, whole);
        return;
    }
    if (!to->has_rows)
        to->columns = families.count;
    to->has_rows = true;
    end_row(to);
    FOR_EACH (family, families)
        LIST_ADD(to->panels, family_panel(&whole, cells, *family, fill));
    end_row(to);
}

static void plot(chart_list *charts, const study *merged, chart made, panel_filler *fill) {
    made.columns = 3;
    FOR_EACH (group, merged->groups) {
        text_list settings = featured_settings(group);
        FOR_EACH (setting, settings)
            add_panels(&made, group, *setting, fill);
    }
    chart_publish(charts, &made);
}

static chart_series heap_curve(const study_cell *cell, const char *clock) {
    chart_series curve = {.style = cell->style, .line = LINE_SOLID};
    double bytes;
    for (size_t i = 0; !isnan(bytes = column_value(cell->entry, "timeline", "bytes", i)); i++)
        LIST_ADD(curve.points,
                 (chart_point){.x = column_value(cell->entry, "timeline", clock, i), .y = bytes});
    if (curve.points.count > 0 && !entry_is_ok(cell->entry))
        LIST_LAST(curve.points)->marker = MARKER_CROSS;
    return curve;
}

static double height_of(const chart_series *curve) {
    double height = 0;
    FOR_EACH (point, curve->points)
        height = fmax(height, point->y);
    return height;
}

static int tallest_first(const void *a, const void *b) {
    return (height_of(a) < height_of(b)) - (height_of(a) > height_of(b));
}

static bool have_one_heap(const json_t *a, const json_t *b) {
    double peak = entry_number(a, "peak_bytes");
    return entry_is_ok(a) && entry_is_ok(b) &&
           entry_number(a, "total_runs") == entry_number(b, "total_runs") &&
           fabs(peak - entry_number(b, "peak_bytes")) <= peak * SAME_HEIGHT;
}

/* Names the largest set of curves that hide each other; or NULL. */
static const char *overlap_note(cell_list cells) {
    text_list largest = {0};
    FOR_EACH (cell, cells) {
        text_list alike = {0};
        FOR_EACH (other, cells)
            if (have_one_heap((*cell)->entry, (*other)->entry))
                text_list_include(&alike, (*other)->engine);
        if (alike.count > largest.count)
            largest = alike;
        if (2 * largest.count >= cells.count)
            break;
    }
    if (largest.count < 2)
        return NULL;
    return largest.count == cells.count ? "all alike" : pooled_printf("alike: %s", listed(largest));
}

/* Jobs are the better clock, as they line the strategies up and repeat exactly, unless they are
 * few. A low sawtooth is drawn after a tall one, which would hide it. */
static void fill_heap(chart_panel *panel, cell_list cells) {
    bool by_job = false;
    FOR_EACH (cell, cells)
        by_job = by_job || entry_number((*cell)->entry, "jobs_done") >= ENOUGH_JOBS;
    FOR_EACH (cell, cells) {
        chart_series curve = heap_curve(*cell, by_job ? "job" : "seconds");
        if (curve.points.count > 0)
            LIST_ADD(panel->series, curve);
    }
    if (panel->series.count == 0)
        return;
    qsort(panel->series.items, panel->series.count, sizeof(chart_series), tallest_first);
    double tallest = height_of(panel->series.items), lowest = height_of(LIST_LAST(panel->series));
    panel->x = by_job ? (chart_axis){"time (jobs done)", UNIT_COUNT, SCALE_LINEAR, 0}
                      : (chart_axis){"time", UNIT_SECONDS, SCALE_LINEAR, 0};
    panel->y = (chart_axis){"heap", UNIT_BYTES, SCALE_LINEAR, 0};
    if (lowest > 0 &&
        tallest > FAR_TALLER * height_of(&panel->series.items[panel->series.count / 2]))
        panel->y = (chart_axis){"heap", UNIT_BYTES, SCALE_LOG, lowest / 4};
    if (!panel->note)
        panel->note = tallest == 0 ? "nothing outlives its job" : overlap_note(cells);
}

static chart_series pause_curve(const study_cell *cell) {
    chart_series curve = {.style = cell->style, .line = LINE_STEPS};
    double total = 0, count;
    for (size_t i = 0; !isnan(count = column_value(cell->entry, "pause_histogram", "count", i));
         i++) {
        double seconds = column_value(cell->entry, "pause_histogram", "seconds", i);
        if (i == 0)
            LIST_ADD(curve.points, (chart_point){.x = seconds});
        total += count;
        LIST_ADD(curve.points, (chart_point){.x = seconds, .y = total});
    }
    FOR_EACH (point, curve.points) {
        point->marker = point->y == total ? MARKER_DOT : MARKER_NONE;
        point->y *= 100 / fmax(total, 1);
    }
    return curve;
}

static void fill_pauses(chart_panel *panel, cell_list cells) {
    text_list pauseless = {0};
    FOR_EACH (cell, cells) {
        chart_series curve = pause_curve(*cell);
        if (curve.points.count > 0)
            LIST_ADD(panel->series, curve);
        else if (entry_number((*cell)->entry, "pause_count") == 0)
            LIST_ADD(pauseless, (*cell)->engine);
    }
    if (!panel->note && pauseless.count > 0)
        panel->note = pooled_printf("no pause: %s", listed(pauseless));
    panel->x = (chart_axis){"pause", UNIT_SECONDS, SCALE_LOG, 0};
    panel->y = (chart_axis){"share of pauses", UNIT_PERCENT, SCALE_LINEAR, 0};
}

static chart_series utilisation_curve(const study_cell *cell) {
    chart_series curve = {.style = cell->style, .line = LINE_SOLID};
    double share;
    for (size_t i = 0; !isnan(share = column_value(cell->entry, "utilisation_curve", "share", i));
         i++) {
        double window = column_value(cell->entry, "utilisation_curve", "window_seconds", i);
        LIST_ADD(curve.points, (chart_point){.x = window, .y = 100 * share});
    }
    if (curve.points.count > 0)
        LIST_LAST(curve.points)->marker = MARKER_DOT;
    return curve;
}

static void fill_utilisation(chart_panel *panel, cell_list cells) {
    FOR_EACH (cell, cells) {
        chart_series curve = utilisation_curve(*cell);
        if (curve.points.count > 0)
            LIST_ADD(panel->series, curve);
    }
    panel->x = (chart_axis){"window", UNIT_SECONDS, SCALE_LOG, 0};
    panel->y = (chart_axis){"utilisation", UNIT_PERCENT, SCALE_LINEAR, 0};
}

void plot_curves(chart_list *charts, const study *merged) {
    plot(charts, merged,
         (chart){.name = "heap",
                 .title = "Heap over time",
                 .caption = "A sawtooth is garbage being collected; many teeth make a band. A ramp "
                            "is a leak, or reachable data. Heaps that are alike share a line."},
         fill_heap);
    plot(charts, merged,
         (chart){.name = "pauses",
                 .title = "Pause distribution",
                 .caption = "The share of pauses that are at most this long, in the first repeat. "
                            "A dot marks the longest. Left is better."},
         fill_pauses);
    plot(
        charts, merged,
        (chart){
            .name = "utilisation",
            .title = "Minimum mutator utilisation",
            .caption =
                "The least share of any window of this length that the program got, in the first "
                "repeat. "
                "Short pauses back to back count as one stall. Higher and further left is better."},
        fill_utilisation);
}
