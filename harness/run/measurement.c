/* The recorders, which the models' runner and real PHP's reader both feed. */
#include "harness/run/measurement.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

measurement *measurement_create(void) {
    void *pages =
        mmap(NULL, sizeof(measurement), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    measurement *found = must(pages == MAP_FAILED ? NULL : pages);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        found->figures[i] = NAN;
    found->resident_bytes = found->peak_rss_bytes = found->gc_seconds = found->cpu_seconds = NAN;
    return found;
}

void measurement_free(measurement *found) {
    if (found)
        munmap(found, sizeof *found);
}

void measurement_end(measurement *found, outcome ending, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(found->message, sizeof found->message, format, arguments);
    va_end(arguments);
    text_flatten(found->message);
    found->outcome = ending;
}

void measurement_note(measurement *found, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = text_vprintf(format, arguments);
    va_end(arguments);
    text_flatten(line);
    text_append(&line, "\n");
    size_t used = strlen(found->notes);
    if (!strstr(found->notes, line) && used + strlen(line) < sizeof found->notes)
        memcpy(found->notes + used, line, strlen(line) + 1);
    free(line);
}

void measurement_end_as_process(measurement *found, const process_result *child, double timeout) {
    const char *said = child->errors.bytes + strspn(child->errors.bytes, "\n");
    switch (child->ending) {
    case PROCESS_EXITED:
        measurement_end(found, OUTCOME_CRASHED, "ended early with exit status %d%s%s", child->code,
                        *said ? ": " : "", said);
        break;
    case PROCESS_SIGNALLED:
        measurement_end(found, OUTCOME_CRASHED, "killed by signal %d (%s)", child->code,
                        strsignal(child->code));
        break;
    case PROCESS_TIMED_OUT:
        measurement_end(found, OUTCOME_TIMEOUT, "not finished after %s",
                        format_seconds(timeout).text);
        break;
    case PROCESS_NOT_STARTED:
        measurement_end(found, OUTCOME_ERROR, "cannot start a process: %s", strerror(child->code));
        break;
    case PROCESS_INTERRUPTED:
        break;
    }
}

void measurement_end_by_exit(measurement *found, int status, bool set_up) {
    if (status != 0)
        measurement_end(found, OUTCOME_ERROR, "the script called exit(%d)", status);
    else if (found->single_job)
        found->outcome = OUTCOME_OK;
    else if (!set_up)
        measurement_end(found, OUTCOME_ERROR, "the script called exit before its first job");
    else
        measurement_end(found, OUTCOME_OK, "the script called exit in job %" PRIu64,
                        found->jobs_done - 1);
    found->exited = !found->single_job;
}

void measurement_add_jobs(measurement *found, uint64_t count, uint64_t batch, uint64_t single) {
    histogram_add(&found->job_times, single, count);
    if (batch > found->longest_batch)
        found->longest_batch = batch;
    uint64_t together = count > 1 ? count - 1 : 1;
    if (together > found->jobs_per_timing)
        found->jobs_per_timing = together;
}

void measurement_add_pause(measurement *found, uint64_t began, uint64_t nanoseconds) {
    histogram_add(&found->pause_times, nanoseconds, 1);
    series_add(&found->pauses, (point){found->jobs_done, began, nanoseconds});
}

void measurement_add_heap(measurement *found, uint64_t at, uint64_t bytes) {
    series_add(&found->timeline, (point){found->jobs_done, at, bytes});
}

void measurement_add_reachable(measurement *found, uint64_t jobs_done, uint64_t bytes) {
    growth_add(&found->reachable, jobs_done, bytes);
}

void measurement_add_usage(measurement *found, double cpu_seconds, uint64_t waits,
                           uint64_t preemptions) {
    found->cpu_seconds = fmax(found->cpu_seconds, 0) + cpu_seconds;
    found->waits += waits;
    found->preemptions += preemptions;
}

void measurement_sum(measurement *found, figure which, double amount) {
    found->figures[which] = fmax(found->figures[which], 0) + amount;
}

void measurement_raise(measurement *found, figure which, double amount) {
    found->figures[which] = fmax(found->figures[which], amount);
}
