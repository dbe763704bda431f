/* The charts of single cells: curves with a panel for each setting, bars with one for each group.
 */
#include "harness/report/plots.h"

#include <math.h>
#include <string.h>

#define FAR_TALLER                                                                                 \
    25.0 /* a heap this much above the median one would flatten it on a linear axis */

enum { MOST_SETTINGS = 4, ENOUGH_JOBS = 20 };

typedef void panel_filler(chart_panel *panel, cell_list cells);

static double column_value(const json_t *entry, const char *series, const char *name, size_t row) {
    const json_t *value =
        json_array_get(json_object_get(json_object_get(entry, series), name), row);
    return value ? json_number_value(value) : (double)NAN;
}

const char *failure_note(cell_list cells) {
    text_list names = {0};
    const char *cause = NULL;
    FOR_EACH (cell, cells) {
        if (!entry_is_ok((*cell)->entry)) {
            LIST_ADD(names, (*cell)->label);
            cause = cell_failure(*cell);
        }
    }
    if (names.count > 1)
        return pooled_printf("%zu failed: %s", names.count, listed(names));
    return cause ? pooled_printf("%s: %s", listed(names), cause) : NULL;
}

static void add_setting(text_list *settings, const char *setting) {
    FOR_EACH (known, *settings)
        if (strcmp(*known, setting) == 0)
            return;
    LIST_ADD(*settings, setting);
}

/* All of a short sweep. Of a long one, the default, any that a tuning picked, and the two ends. */
static text_list featured_settings(const study_group *group) {
    text_list all = {0}, featured = {0};
    FOR_EACH (cell, group->cells) {
        if (all.count <= MOST_SETTINGS)
            add_setting(&all, cell->setting);
        if (cell->role || !*cell->setting)
            add_setting(&featured, cell->setting);
    }
    if (all.count <= MOST_SETTINGS)
        return all;
    if (!group->tuning) {
        add_setting(&featured, group->cells.items[0].setting);
        add_setting(&featured, LIST_LAST(group->cells)->setting);
    }
    return featured;
}

static void add_curve_panel(chart *to, const study_group *group, const char *setting,
                            panel_filler *fill) {
    cell_list cells = {0};
    FOR_EACH (cell, group->cells)
        if (strcmp(cell->setting, setting) == 0)
            LIST_ADD(cells, cell);
    chart_panel panel = {.title = *setting ? pooled_printf("%s, %s", group->title, setting)
                                           : group->title,
                         .note = failure_note(cells)};
    fill(&panel, cells);
    if (panel.series.count > 0)
        LIST_ADD(to->panels, panel);
    FOR_EACH (cell, cells)
        FOR_EACH (series, panel.series)
            if (series->colour == (*cell)->colour)
                chart_add_key(to, (*cell)->engine, series->colour, MARKER_SQUARE);
}

static void plot_curves(chart_list *charts, const study *merged, chart made, panel_filler *fill) {
    FOR_EACH (group, merged->groups) {
        text_list settings = featured_settings(group);
        FOR_EACH (setting, settings)
            add_curve_panel(&made, group, *setting, fill);
    }
    chart_publish(charts, &made);
}

static chart_series heap_curve(const study_cell *cell, const char *clock) {
    chart_series curve = {.colour = cell->colour, .line = LINE_SOLID};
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
    if (tallest == 0 && !panel->note)
        panel->note = "nothing outlives its job";
}

static chart_series pause_curve(const study_cell *cell) {
    chart_series curve = {.colour = cell->colour, .line = LINE_STEPS};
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

/* A filler returns whether the cell had the figure. */
typedef bool bar_filler(chart_bar *bar, const json_t *entry);

static bool fill_throughput(chart_bar *bar, const json_t *entry) {
    double rate = entry_number(entry, "jobs_per_second");
    bar->ends[0] = rate;
    bar->text = rate < 100 ? pooled_printf("%.3g", rate)
                           : pooled_printf("%s", format_count(round(rate)).text);
    entry_interval(entry, "jobs_per_second", &bar->low, &bar->high);
    return !isnan(rate);
}

static bool fill_leaks(chart_bar *bar, const json_t *entry) {
    double leaked = entry_number(entry, "leaked_bytes");
    bar->ends[0] = leaked;
    bar->ends[1] = fmax(leaked, entry_number(entry, "garbage_bytes"));
    bar->ends[2] = bar->ends[1] + entry_number(entry, "live_bytes");
    bar->text = leaked > 0 ? pooled_printf("%s leaked", format_bytes(leaked).text) : "no leak";
    return !isnan(leaked);
}

static void plot_bars(chart_list *charts, const study *merged, chart made, chart_axis x,
                      bar_filler *fill) {
    FOR_EACH (group, merged->groups) {
        LIST_ADD(made.panels, (chart_panel){.title = group->title, .x = x});
        FOR_EACH (cell, group->cells) {
            chart_bar bar = {.label = cell->label, .colour = cell->colour};
            bool measured = fill(&bar, cell->entry);
            if (!entry_is_ok(cell->entry))
                bar = (chart_bar){.label = cell->label, .text = cell_failure(cell)};
            else if (!measured)
                bar.text = "not measured";
            chart_add_bar(&made, bar);
        }
    }
    chart_publish(charts, &made);
}

void plot_cells(chart_list *charts, const study *merged) {
    plot_curves(charts, merged,
                (chart){.name = "heap",
                        .title = "Heap over time",
                        .caption = "A sawtooth is garbage being collected; many teeth make a band. "
                                   "A ramp is a leak, or reachable data. Equal heaps share a line.",
                        .columns = 3},
                fill_heap);
    plot_curves(charts, merged,
                (chart){.name = "pauses",
                        .title = "Pause distribution",
                        .caption = "The share of pauses that are at most this long, in the median "
                                   "repeat. A dot marks the longest. Left is better.",
                        .columns = 3},
                fill_pauses);
    plot_bars(charts, merged,
              (chart){.name = "throughput",
                      .title = "Throughput",
                      .caption = "Medians, with their 95% intervals. Longer is better, but bars "
                                 "whose intervals overlap cannot be told apart.",
                      .columns = 3},
              (chart_axis){"jobs per second", UNIT_COUNT, SCALE_LINEAR, 0}, fill_throughput);
    chart leaks = {.name = "leaks",
                   .title = "Leaks",
                   .caption = "The heap after the last job. Leaked bytes are lost until the "
                              "request ends; waiting garbage goes at the next collection.",
                   .columns = 3};
    chart_add_key(&leaks, "leaked (full colour)", COLOUR_INK, MARKER_SQUARE);
    chart_add_key(&leaks, "waiting garbage (pale)", pale(COLOUR_INK), MARKER_SQUARE);
    chart_add_key(&leaks, "reachable (grey)", COLOUR_GREY, MARKER_SQUARE);
    plot_bars(charts, merged, leaks, (chart_axis){"heap", UNIT_BYTES, SCALE_LINEAR, 0}, fill_leaks);
}
