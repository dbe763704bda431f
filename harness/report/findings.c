/* One function for each topic. Times need their intervals; bytes repeat exactly and do not. */
#include "harness/report/findings.h"

#include <math.h>
#include <string.h>

#define RATE "jobs_per_second" /* unlike wall time, it compares runs of different lengths */
#define PAUSE "pause_max_seconds"
#define MEMORY "Peak memory, with the collector's own,"
#define NOTABLE 1.1 /* a smaller ratio of bytes is "about the same" */

#define SAY(said, ...) LIST_ADD(*(said), pooled_printf(__VA_ARGS__))

typedef double cell_figure(const study_cell *cell);

static double rate_of(const study_cell *cell) { return entry_number(cell->entry, RATE); }
static double pause_of(const study_cell *cell) { return entry_number(cell->entry, PAUSE); }
static double leak_of(const study_cell *cell) { return entry_number(cell->entry, "leaked_bytes"); }

static double growth_of(const study_cell *cell) {
    return entry_number(cell->entry, "growth_bytes_per_job");
}

/* The finished cells whose figure is above zero, and the two extremes if there are any. */
typedef struct field {
    cell_list cells;
    const study_cell *least, *most;
} field;

static field field_of(cell_list finished, cell_figure *figure) {
    field found = {0};
    FOR_EACH (cell, finished) {
        if (!(figure(*cell) > 0))
            continue;
        LIST_ADD(found.cells, *cell);
        if (!found.least || figure(*cell) < figure(found.least))
            found.least = *cell;
        if (!found.most || figure(*cell) > figure(found.most))
            found.most = *cell;
    }
    return found;
}

static const char *names_of(cell_list cells) {
    text_list names = {0};
    FOR_EACH (cell, cells)
        LIST_ADD(names, (*cell)->label);
    return listed(names);
}

static const char *times(double ratio) {
    return pooled_printf("%.*f times",
                         ratio < 1.01 ? 3
                         : ratio < 2  ? 2
                         : ratio < 20 ? 1
                                      : 0,
                         ratio);
}

static const char *speed_of(const study_cell *cell) {
    double rate = rate_of(cell);
    return rate < 100 ? pooled_printf("%.3g jobs a second", rate)
                      : pooled_printf("%s jobs a second", format_count(round(rate)).text);
}

static bool have_intervals(cell_list cells, const char *name) {
    double low, high;
    FOR_EACH (cell, cells)
        if (!entry_interval((*cell)->entry, name, &low, &high))
            return false;
    return true;
}

/* `among` continues "is fastest" and "No clear winner". Returns whether there is one. */
static bool rank_speed(text_list *said, field timed, const char *among) {
    cell_list level = {0}, slower = {0};
    FOR_EACH (cell, timed.cells) {
        if (entry_clearly_below((*cell)->entry, timed.most->entry, RATE))
            LIST_ADD(slower, *cell);
        else
            LIST_ADD(level, *cell);
    }
    const study_cell *next = field_of(slower, rate_of).most;
    bool clear = level.count == 1 && next;
    if (clear)
        SAY(said, "%s is fastest%s: %s, %s as fast as the next, %s.", timed.most->label, among,
            speed_of(timed.most), times(rate_of(timed.most) / rate_of(next)), next->label);
    else
        SAY(said, "No clear winner on speed%s: the intervals of %s overlap, at up to %s.", among,
            names_of(level), speed_of(timed.most));
    return clear;
}

static void tell_speed(text_list *said, cell_list finished) {
    field timed = field_of(finished, rate_of);
    if (!timed.most)
        return;
    if (timed.cells.count == 1) {
        SAY(said, "%s does %s.", timed.most->label, speed_of(timed.most));
        return;
    }
    if (!have_intervals(timed.cells, RATE)) {
        SAY(said, "One measurement cannot rank speeds: use --repeat 5 or more.");
        return;
    }
    bool won_by_leaking = rank_speed(said, timed, "") && leak_of(timed.most) > 0;
    cell_list sound = {0};
    FOR_EACH (cell, timed.cells)
        if (!(leak_of(*cell) > 0))
            LIST_ADD(sound, *cell);
    if (won_by_leaking && sound.count > 1)
        rank_speed(said, field_of(sound, rate_of), " among those that do not leak");
    if (timed.cells.count > 2 && entry_clearly_below(timed.least->entry, timed.most->entry, RATE))
        SAY(said, "At the slow end, %s takes %s as long as %s.", timed.least->label,
            times(rate_of(timed.most) / rate_of(timed.least)), timed.most->label);
}

static void tell_pauses(text_list *said, cell_list finished) {
    field paused = field_of(finished, pause_of);
    if (!paused.most)
        return;
    figure_text longest = format_seconds(pause_of(paused.most));
    if (entry_clearly_below(paused.least->entry, paused.most->entry, PAUSE))
        SAY(said, "The longest pause ranges from %s under %s to %s under %s.",
            format_seconds(pause_of(paused.least)).text, paused.least->label, longest.text,
            paused.most->label);
    else
        SAY(said, "Pauses last up to %s.", longest.text);
}

static void tell_memory(text_list *said, cell_list finished) {
    field sized = field_of(finished, cell_memory);
    if (!sized.most)
        return;
    figure_text most = format_bytes(cell_memory(sized.most));
    if (cell_memory(sized.most) > NOTABLE * cell_memory(sized.least))
        SAY(said, MEMORY " ranges from %s under %s to %s under %s.",
            format_bytes(cell_memory(sized.least)).text, sized.least->label, most.text,
            sized.most->label);
    else if (sized.cells.count > 1)
        SAY(said, MEMORY " is about the same for all, at up to %s.", most.text);
    else
        SAY(said, MEMORY " is %s.", most.text);
}

static void tell_leaks(text_list *said, cell_list finished) {
    field leaking = field_of(finished, leak_of), growing = field_of(finished, growth_of);
    if (leaking.most)
        SAY(said, "%s %s %s, which no collection frees before the request ends.",
            names_of(leaking.cells), leaking.cells.count > 1 ? "leak up to" : "leaks",
            format_bytes(leak_of(leaking.most)).text);
    if (growing.most)
        SAY(said,
            "Reachable data was still growing when the run ended, by up to %s a job. No collector "
            "can free what the program holds.",
            format_bytes(growth_of(growing.most)).text);
}

static void tell_failures(text_list *said, const study_group *group) {
    text_list failures = {0};
    FOR_EACH (cell, group->cells)
        if (!entry_is_ok(cell->entry))
            LIST_ADD(failures, pooled_printf("%s (%s)", cell->label, cell_failure(cell)));
    if (failures.count > 0)
        SAY(said, "Did not finish: %s.", listed(failures));
}

/* The tuner has weighed the limits and confirmed its choice, so its own words are the findings. */
static void tell_verdict(text_list *said, const json_t *tuning) {
    const char *summary = entry_text(tuning, "summary");
    LIST_ADD(*said, *summary ? summary : entry_text(tuning, "verdict"));
    const json_t *notes = json_object_get(tuning, "notes");
    for (size_t i = 0; i < json_array_size(notes); i++)
        LIST_ADD(*said, json_string_value(json_array_get(notes, i)));
}

text_list findings_of(const study_group *group) {
    text_list said = {0};
    if (group->tuning) {
        tell_verdict(&said, group->tuning);
        return said;
    }
    cell_list finished = {0};
    FOR_EACH (cell, group->cells)
        if (entry_is_ok(cell->entry))
            LIST_ADD(finished, cell);
    tell_failures(&said, group);
    tell_leaks(&said, finished);
    tell_speed(&said, finished);
    tell_pauses(&said, finished);
    tell_memory(&said, finished);
    return said;
}
