/*
 * Measures a cell on a real PHP binary: one process for each request, running driver.php, whose
 * lines feed the same recorders as a model does. A line is a letter and its fields:
 *
 *   H job at bytes                      the heap
 *   J job at bytes count batch single   a stride of jobs
 *   P job at length                     a pause
 *   L job bytes                         reachable bytes
 *   E ...                               the request's figures (see `end_field`), and then one of
 *   D   done    S   no job()    X set_up   exit    M message   out of memory    F message   error
 */
#include "harness/run/engines.h"

#include "embedded/php_driver.h"
#include "harness/run/progress.h"
#include "harness/util/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { OLDEST_VERSION_ID = 70300, ANSWER_SECONDS = 30 };

enum end_field {
    END_JOB,
    END_AT,
    END_BYTES,
    END_PEAK,
    END_PEAK_REAL,
    END_RUNS,
    END_COLLECTED,
    END_THRESHOLD,
    END_ROOTS,
    END_COLLECTIONS,
    END_ALL_TIMED,
    END_PAUSED, /* negative if unknown */
    MOST_FIELDS
};

static const char *const environment[] = {"XDEBUG_MODE=off", NULL};

typedef struct reader {
    const cell *cell;
    measurement *found;
    uint64_t elapsed;    /* in earlier requests */
    uint64_t jobs_began; /* the end of the first set-up */
    double began;        /* by the clock, which also counts the start of each process */
    char ending;         /* the request's last letter, or 0 */
    bool set_up;
} reader;

static void read_end(reader *from, const uint64_t *field) {
    measurement *found = from->found;
    from->elapsed += field[END_AT];
    measurement_add_heap(found, from->elapsed, field[END_BYTES]);
    found->wall_seconds = to_seconds(from->elapsed);
    found->pauses_known = found->pauses_known && field[END_ALL_TIMED];
    found->gc_seconds +=
        (int64_t)field[END_PAUSED] < 0 ? (double)NAN : to_seconds(field[END_PAUSED]);
    found->figures[RUNS] = (double)field[END_RUNS];
    found->figures[COLLECTED] = (double)field[END_COLLECTED];
    found->figures[THRESHOLD] = (double)field[END_THRESHOLD];
    found->figures[ROOTS] = (double)field[END_ROOTS];
    measurement_sum(found, REQUESTS, 1);
    measurement_sum(found, TOTAL_RUNS, (double)field[END_RUNS]);
    measurement_sum(found, TOTAL_COLLECTED, (double)field[END_COLLECTED]);
    measurement_sum(found, POLICY_COLLECTIONS, (double)field[END_COLLECTIONS]);
    measurement_raise(found, PEAK_BYTES, (double)field[END_PEAK]);
    measurement_raise(found, PEAK_REAL_BYTES, (double)field[END_PEAK_REAL]);
}

static void read_figures(reader *from, char letter, const char *text) {
    uint64_t field[MOST_FIELDS];
    for (size_t i = 0; i < MOST_FIELDS; i++)
        field[i] = (uint64_t)strtoll(text, (char **)&text, 10);
    measurement *found = from->found;
    uint64_t at = from->elapsed + field[1];
    found->jobs_done = field[0];
    if (letter == 'H' && !from->jobs_began)
        from->jobs_began = at;
    if (letter == 'H' || letter == 'J')
        measurement_add_heap(found, at, field[2]);
    if (letter == 'J')
        measurement_add_jobs(found, field[3], field[4], field[5]);
    if (letter == 'P')
        measurement_add_pause(found, at, field[2]);
    if (letter == 'L')
        growth_add(&found->reachable, field[0], field[1]);
    if (letter == 'E')
        read_end(from, field);
}

static void read_line(void *context, const char *line) {
    reader *from = context;
    if (!*line || from->ending)
        return;
    const char *rest = line + 1 + (line[1] == ' ');
    if (strchr("HJPLE", *line))
        read_figures(from, *line, rest);
    if (strchr("DSXMF", *line))
        from->ending = *line;
    if (*line == 'X')
        from->set_up = *rest == '1';
    if (*line == 'M' || *line == 'F')
        measurement_end(from->found, *line == 'M' ? OUTCOME_OUT_OF_MEMORY : OUTCOME_ERROR, "%s",
                        rest);
}

/* `require` looks for a bare relative path in include_path first. */
static char *script_path(const subject *chosen) {
    if (chosen->twin)
        return text_printf("%s", "");
    return text_printf("%s%s", chosen->name[0] == '/' ? "" : "./", chosen->name);
}

static process_result run_request(reader *from, uint64_t last, double duration, double timeout) {
    const cell *settings = from->cell;
    const struct {
        const char *name;
        uint64_t value;
    } numbers[] = {{"first", from->found->jobs_done},
                   {"last", last},
                   {"duration", (uint64_t)ceil(duration * 1e9)},
                   {"limit", settings->memory_limit},
                   {"off", settings->policy.gc_off},
                   {"every", settings->policy.every},
                   {"roots", settings->policy.roots},
                   {"growth", settings->policy.growth},
                   {"record", !settings->recorders_off},
                   {"probe", settings->probe}};
    enum { FIXED_WORDS = 6 };
    char words[COUNT_OF(numbers)][32];
    const char *argv[FIXED_WORDS + COUNT_OF(numbers) + 2] = {settings->php->path,
                                                             "-d",
                                                             "display_errors=stderr",
                                                             "-r",
                                                             php_driver[0].bytes + strlen("<?php"),
                                                             "--"};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        snprintf(words[i], sizeof words[i], "%s=%" PRIu64, numbers[i].name, numbers[i].value);
        argv[FIXED_WORDS + i] = words[i];
    }
    char *path = script_path(settings->subject);
    argv[FIXED_WORDS + COUNT_OF(numbers)] = path;
    const char *twin = settings->subject->twin;
    from->ending = 0;
    process_result child = process_run(&(process_spec){.argv = argv,
                                                       .context = from,
                                                       .input = twin,
                                                       .input_length = twin ? strlen(twin) : 0,
                                                       .environment = environment,
                                                       .discard_output = true,
                                                       .timeout = timeout,
                                                       .tick = progress_draw,
                                                       .report_line = read_line});
    free(path);
    return child;
}

/* Leaves the outcome open if the request went well and another may follow. */
static void judge_request(reader *from, const process_result *child, uint64_t began) {
    measurement *found = from->found;
    const char *exhausted = strstr(child->errors.bytes, "Allowed memory size");
    found->peak_rss_bytes = fmax(found->peak_rss_bytes, (double)child->peak_rss_bytes);
    int status = child->ending == PROCESS_EXITED ? child->code : 0;
    if (from->ending == 'S') {
        found->single_job = true;
        found->jobs_done++;
        measurement_add_jobs(found, 1, 0, from->elapsed - began);
        if (status != 0)
            measurement_end_by_exit(found, status, true);
    } else if (from->ending == 'X') {
        found->jobs_done += from->set_up;
        measurement_end_by_exit(found, status, from->set_up);
    } else if (!from->ending && exhausted) { /* with no room left even to say so */
        measurement_end(found, OUTCOME_OUT_OF_MEMORY, "%.*s", (int)strcspn(exhausted, "\n"),
                        exhausted);
    } else if (!from->ending) {
        measurement_end_as_process(found, child, from->cell->timeout);
    }
}

static double duration_left(const reader *from) {
    double spent = from->elapsed ? clock_seconds() - from->began - to_seconds(from->jobs_began) : 0;
    return from->cell->duration - spent;
}

static bool is_complete(const reader *from) {
    const cell *settings = from->cell;
    if (settings->duration > 0 && duration_left(from) <= 0)
        return true;
    if (from->found->single_job && !settings->jobs && settings->duration == 0)
        return true;
    return from->found->jobs_done >= cell_job_bound(settings);
}

void real_measure(const cell *settings, measurement *found) {
    reader from = {.cell = settings, .found = found, .began = clock_seconds()};
    double deadline = from.began + settings->timeout;
    found->pauses_known = !settings->recorders_off;
    found->gc_seconds = settings->recorders_off ? (double)NAN : 0;
    measurement_add_heap(found, 0, 0);
    while (found->outcome == OUTCOME_NONE && !process_interrupted()) {
        uint64_t last = cell_job_bound(settings), began = from.elapsed;
        if (settings->request_jobs && settings->request_jobs < last - found->jobs_done)
            last = found->jobs_done + settings->request_jobs;
        process_result child =
            run_request(&from, last, settings->duration > 0 ? fmax(duration_left(&from), 1e-9) : 0,
                        fmax(deadline - clock_seconds(), 1e-9));
        judge_request(&from, &child, began);
        if (found->outcome == OUTCOME_NONE && from.ending &&
            (is_complete(&from) || (from.ending == 'D' && found->jobs_done < last)))
            found->outcome = OUTCOME_OK;
        process_result_free(&child);
    }
}

real_php real_php_open(const char *path) {
    static const char question[] =
        "gc_enable(); $status = function_exists('gc_status') ? gc_status() : array('threshold' => "
        "1);"
        "fwrite(fopen('php://fd/3', 'w'),"
        "  PHP_VERSION_ID . ' ' . ($status['threshold'] - 1) . ' ' . PHP_VERSION);";
    process_result child =
        process_run(&(process_spec){.argv = (const char *const[]){path, "-r", question, NULL},
                                    .environment = environment,
                                    .discard_output = true,
                                    .timeout = ANSWER_SECONDS});
    if (child.ending == PROCESS_NOT_STARTED)
        cli_fail("--php: cannot run '%s': %s; give the path of a PHP binary, 7.3 or later", path,
                 strerror(child.code));
    real_php php = {.path = path};
    char *answer = child.report.bytes;
    php.version_id = (uint32_t)strtoul(answer, &answer, 10);
    php.root_buffer = strtoull(answer, &answer, 10);
    snprintf(php.version, sizeof php.version, "%s", answer + (*answer == ' '));
    if (php.version_id == 0)
        cli_fail("--php: '%s' did not answer as PHP's command line does; give the path of a PHP "
                 "binary, 7.3 or later",
                 path);
    if (php.version_id < OLDEST_VERSION_ID)
        cli_fail("--php: '%s' is PHP %s; give 7.3 or later, which has gc_status()", path,
                 php.version);
    process_result_free(&child);
    return php;
}
