/*
 * The charts that set cells against each other. In all of them, a track is the finished cells of
 * a group that differ only in their root buffer, in order of its size, and is drawn as one line.
 */
#include "harness/report/plots.h"

#include <math.h>
#include <string.h>

typedef LIST_OF(cell_list) track_list;

typedef enum measure { TIME, PAUSE, MEMORY, BUFFER } measure;

static double buffer_of(const study_cell *cell) {
    return fmax(0, entry_number(cell->entry, "root_buffer"));
}

static int by_buffer(const void *first, const void *second) {
    double a = buffer_of(*(const study_cell *const *)first);
    double b = buffer_of(*(const study_cell *const *)second);
    return (a > b) - (a < b);
}

static cell_list *track_for(track_list *tracks, const study_cell *cell) {
    FOR_EACH (track, *tracks)
        if (strcmp(track->items[0]->engine, cell->engine) == 0 &&
            strcmp(track->items[0]->policy, cell->policy) == 0)
            return track;
    LIST_ADD(*tracks, (cell_list){0});
    return LIST_LAST(*tracks);
}

static track_list tracks_of(const study_group *group) {
    track_list tracks = {0};
    FOR_EACH (cell, group->cells) {
        if (!entry_is_ok(cell->entry))
            continue;
        cell_list *track = track_for(&tracks, cell);
        LIST_ADD(*track, cell);
    }
    FOR_EACH (track, tracks)
        qsort(track->items, track->count, sizeof *track->items, by_buffer);
    return tracks;
}

static chart_axis axis_of(measure what, const study_group *group) {
    const chart_axis axes[] = {
        [TIME] = {group->equal_jobs ? "time" : "time per job", UNIT_SECONDS, SCALE_AUTO, 0},
        [PAUSE] = {"longest pause", UNIT_SECONDS, SCALE_AUTO, 0},
        [MEMORY] = {"memory", UNIT_BYTES, SCALE_ZOOM, 0},
        [BUFFER] = {"root buffer in roots", UNIT_COUNT, SCALE_LOG, 0}};
    return axes[what];
}

/* A point with only its y and the interval of that. */
static chart_point reading(measure what, const study_group *group, const study_cell *cell) {
    if (what == MEMORY || what == BUFFER)
        return (chart_point){.y = what == MEMORY ? cell_memory(cell) : buffer_of(cell)};
    const char *name = what == TIME ? "wall_seconds" : "pause_max_seconds";
    double jobs = what == TIME && !group->equal_jobs ? entry_number(cell->entry, "jobs") : 1;
    double low, high;
    if (!entry_interval(cell->entry, name, &low, &high))
        low = high = 0;
    jobs = fmax(jobs, 1);
    return (chart_point){
        .y = entry_number(cell->entry, name) / jobs, .low = low / jobs, .high = high / jobs};
}

/* A marker's shape tells the kind of policy, and is explained in the legend once it is used. */
static chart_marker marker_of(chart *to, const study_cell *cell) {
    static const struct {
        const char *name, *key;
        chart_marker marker;
    } rules[] = {{"collect_every", "collect every N jobs", MARKER_TRIANGLE},
                 {"collect_roots", "collect at N roots", MARKER_WEDGE},
                 {"collect_growth", "collect on growth", MARKER_DIAMOND},
                 {"request_jobs", "end the request", MARKER_PENTAGON}};
    const char *assessment = entry_text(cell->entry, "assessment");
    if (*assessment && strcmp(assessment, "fits") != 0) {
        chart_add_key(to, "ruled out: see the table", COLOUR_NOTE, MARKER_CROSS);
        return MARKER_CROSS;
    }
    if (json_is_true(json_object_get(cell->entry, "hypothetical"))) {
        chart_add_key(to, "hypothetical size", COLOUR_NOTE, MARKER_HOLLOW);
        return MARKER_HOLLOW;
    }
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (entry_number(cell->entry, rules[i].name) > 0) {
            chart_add_key(to, rules[i].key, COLOUR_NOTE, rules[i].marker);
            return rules[i].marker;
        }
    }
    return *cell->policy ? MARKER_SQUARE : MARKER_DOT;
}

static const char *label_of(const study_cell *cell, const cell_list *track) {
    figure_text size = format_count_option((uint64_t)buffer_of(cell));
    if (cell->role && *cell->setting)
        return pooled_printf("%s: %s", cell->role, *cell->policy ? cell->setting : size.text);
    if (cell->role)
        return cell->role;
    if (track->count == 1)
        return *cell->setting ? cell->setting : cell->engine;
    bool names_policy = *cell->policy && cell == *LIST_LAST(*track);
    return pooled_printf("%s%s%s", size.text, names_policy ? ", " : "",
                         names_policy ? cell->policy : "");
}

static chart_series series_of(chart *to, const study_group *group, const cell_list *track,
                              measure x, measure y) {
    chart_series series = {.colour = track->items[0]->colour,
                           .line = track->count > 1 ? LINE_SOLID : LINE_NONE};
    FOR_EACH (member, *track) {
        const study_cell *cell = *member;
        chart_point point = reading(y, group, cell);
        point.x = reading(x, group, cell).y;
        if (isnan(point.x) || isnan(point.y))
            continue;
        point.marker = marker_of(to, cell);
        if (x != BUFFER) {
            point.label = label_of(cell, track);
            point.ringed = cell->role != NULL;
        } else if (*cell->policy && member == LIST_LAST(*track)) {
            point.label = cell->policy;
        }
        LIST_ADD(series.points, point);
    }
    return series;
}

static chart_panel empty_panel(const study_group *group, measure x, measure y) {
    cell_list cells = {0};
    FOR_EACH (cell, group->cells)
        LIST_ADD(cells, cell);
    return (chart_panel){.title = group->title,
                         .note = failure_note(cells),
                         .x = axis_of(x, group),
                         .y = axis_of(y, group)};
}

static bool is_sweep(const study_group *group) {
    FOR_EACH (cell, group->cells)
        if (strcmp(cell->setting, group->cells.items[0].setting) != 0)
            return true;
    return false;
}

static void add_engine_keys(chart *to, track_list tracks) {
    FOR_EACH (track, tracks)
        chart_add_key(to, track->items[0]->engine, track->items[0]->colour, MARKER_DOT);
}

/* Time against memory is drawn for any comparison, and time against pause for sweeps. */
static void plot_trade_off(chart_list *charts, const study *merged, chart made, measure x) {
    FOR_EACH (group, merged->groups) {
        if (x == PAUSE ? !is_sweep(group) : group->cells.count == 1)
            continue;
        track_list tracks = tracks_of(group);
        chart_panel panel = empty_panel(group, x, TIME);
        text_list missing = {0};
        add_engine_keys(&made, tracks);
        FOR_EACH (track, tracks) {
            chart_series series = series_of(&made, group, track, x, TIME);
            if (series.points.count > 0)
                LIST_ADD(panel.series, series);
            else
                LIST_ADD(missing, track->items[0]->label);
        }
        if (missing.count > 0 && !panel.note)
            panel.note = pooled_printf("not measured: %s", listed(missing));
        if (panel.series.count > 0)
            LIST_ADD(made.panels, panel);
        if (is_sweep(group))
            made.columns = 2;
    }
    chart_publish(charts, &made);
}

static bool sweeps_buffer(const cell_list *track) {
    return buffer_of(track->items[0]) < buffer_of(*LIST_LAST(*track));
}

/* An engine that was measured at one size only, with no policy, is a level to compare with. */
static void add_buffer_panel(chart *to, const study_group *group, track_list tracks, measure y) {
    chart_panel panel = empty_panel(group, BUFFER, y);
    panel.title = pooled_printf("%s: %s", group->title, panel.y.title);
    FOR_EACH (track, tracks) {
        const study_cell *first = track->items[0];
        if (sweeps_buffer(track)) {
            LIST_ADD(panel.series, series_of(to, group, track, BUFFER, y));
        } else if (!*first->setting) {
            chart_series level = {.colour = first->colour, .line = LINE_LEVEL};
            LIST_ADD(level.points, (chart_point){.y = reading(y, group, first).y});
            if (level.points.items[0].y > 0)
                LIST_ADD(panel.series, level);
        }
    }
    LIST_ADD(to->panels, panel);
}

static void plot_root_buffer(chart_list *charts, const study *merged) {
    chart made = {.name = "root-buffer",
                  .title = "Root buffer size against time, pause and memory",
                  .caption = "Memory is the peak heap plus the collector's own. A dashed line was "
                             "measured at one size only. Lower is better.",
                  .columns = 3};
    FOR_EACH (group, merged->groups) {
        track_list tracks = tracks_of(group);
        bool swept = false;
        FOR_EACH (track, tracks)
            swept = swept || sweeps_buffer(track);
        if (!swept)
            continue;
        add_engine_keys(&made, tracks);
        for (measure y = TIME; y <= MEMORY; y++)
            add_buffer_panel(&made, group, tracks, y);
    }
    chart_publish(charts, &made);
}

void plot_sweeps(chart_list *charts, const study *merged) {
    plot_trade_off(charts, merged,
                   (chart){.name = "time-memory",
                           .title = "Time against memory",
                           .caption = "Memory is the peak heap plus the collector's own. A line "
                                      "joins root buffer sizes. Lower left is better.",
                           .columns = 3},
                   MEMORY);
    plot_trade_off(charts, merged,
                   (chart){.name = "time-pause",
                           .title = "Time against the longest pause",
                           .caption = "A line joins root buffer sizes. Lower left is better.",
                           .columns = 3},
                   PAUSE);
    plot_root_buffer(charts, merged);
}
