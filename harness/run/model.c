/*
 * Runs a workload on a strategy, in a child process, and records it.
 *
 * Times count from the start of set-up, and the clock stands still during walks. A job's latency
 * leaves out what happens between jobs: a rule's collection, and the change of request.
 */
#include "harness/run/engines.h"

#include "harness/run/allocator.h"
#include "harness/run/progress.h"
#include "harness/run/stride.h"
#include "harness/util/clock.h"
#include "workloads/script/script.h"

#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

/* Destructors can make new garbage for ever, so the search for leaks must stop somewhere. */
enum { MOST_FINAL_COLLECTIONS = 64 };

typedef struct runner {
    const cell *cell;
    cb_workload *workload;
    cb_heap *heap;
    measurement *found;
    bool inspect;
    bool has_rules;
    bool set_up;       /* the request's set-up is over */
    bool between_jobs; /* a rule is collecting */

    uint64_t origin;     /* the clock's reading at time 0 */
    uint64_t jobs_began; /* the end of the first set-up */
    uint64_t lap_began;
    uint64_t pause_began;
    uint64_t paused;
    stride pace;

    uint64_t request_jobs;
    uint64_t request_ends; /* before this job */
    uint64_t until_every;  /* jobs before --collect-every is due */
    uint64_t base_bytes;   /* after the last collection */
    uint64_t base_runs;
    uint64_t collections;
} runner;

static uint64_t now(const runner *run) { return clock_nanoseconds() - run->origin; }

static cb_status status_of(const runner *run) {
    cb_status status;
    run->heap->ops->status(run->heap, &status);
    return status;
}

static void record_heap(runner *run, uint64_t at) {
    measurement_add_heap(run->found, at, status_of(run).bytes);
}

static void hear_pause_began(void *context) {
    runner *run = context;
    uint64_t bytes = status_of(run).bytes;
    run->pause_began = now(run);
    measurement_add_heap(run->found, run->pause_began, bytes);
}

static void hear_pause_ended(void *context) {
    runner *run = context;
    uint64_t ended = now(run), length = ended - run->pause_began;
    run->paused += length;
    if (run->between_jobs)
        run->lap_began += length;
    measurement_add_pause(run->found, run->pause_began, length);
    record_heap(run, ended);
}

static void rebase(runner *run) {
    cb_status status = status_of(run);
    run->base_bytes = status.bytes;
    run->base_runs = status.runs;
}

static bool rule_is_due(runner *run) {
    const policy *rules = &run->cell->policy;
    if (rules->every && --run->until_every == 0) {
        run->until_every = rules->every;
        return true;
    }
    if (!rules->roots && !rules->growth)
        return false;
    cb_status status = status_of(run);
    if (!rules->gc_off && status.runs != run->base_runs)
        rebase(run);
    return (rules->roots && status.roots >= rules->roots) ||
           (rules->growth && status.bytes >= run->base_bytes + rules->growth);
}

static void collect_by_rule(runner *run) {
    run->between_jobs = true;
    run->heap->ops->collect(run->heap);
    run->between_jobs = false;
    run->collections++;
    rebase(run);
}

static void begin_request(runner *run) {
    run->request_ends = run->found->jobs_done + run->request_jobs;
    run->until_every = run->cell->policy.every;
    run->workload->exited = run->set_up = false;
    run->heap->ops->begin_request(run->heap);
    run->workload->set_up(run->workload, run->heap);
    run->set_up = !run->workload->exited;
    rebase(run);
}

static void count_request(runner *run) {
    cb_status status = status_of(run);
    measurement_sum(run->found, REQUESTS, 1);
    measurement_sum(run->found, TOTAL_RUNS, (double)status.runs);
    measurement_sum(run->found, TOTAL_COLLECTED, (double)status.collected);
}

static void change_request(runner *run) {
    bool recording = !run->cell->recorders_off;
    uint64_t began = recording ? now(run) : 0;
    if (recording)
        record_heap(run, began);
    count_request(run);
    run->heap->ops->end_request(run->heap);
    begin_request(run);
    if (recording) {
        uint64_t ended = now(run);
        record_heap(run, ended);
        run->lap_began += ended - began;
    }
}

static int exit_status(const runner *run) {
    return run->cell->subject->generator ? 0 : cb_script_exit_status(run->workload);
}

/* A script with no job() may end each of its requests with exit. */
static bool has_quit(const runner *run) {
    return run->workload->exited && (!run->workload->single_job || exit_status(run) != 0);
}

static void run_jobs(runner *run, uint64_t count) {
    cb_workload *workload = run->workload;
    measurement *found = run->found;
    for (; count > 0; count--) {
        if (found->jobs_done == run->request_ends && !has_quit(run))
            change_request(run);
        if (has_quit(run))
            return;
        workload->job(workload, run->heap, (int64_t)found->jobs_done);
        found->jobs_done++;
        if (run->has_rules && !workload->exited && rule_is_due(run))
            collect_by_rule(run);
    }
}

static uint64_t time_jobs(runner *run, uint64_t count) {
    run_jobs(run, count);
    uint64_t ended = now(run), length = ended - run->lap_began;
    run->lap_began = ended;
    return length;
}

static void run_stride(runner *run, uint64_t most) {
    uint64_t count = stride_next(&run->pace), began = run->lap_began;
    if (count > most)
        count = most;
    uint64_t batch = count > 1 ? time_jobs(run, count - 1) : 0;
    uint64_t single = time_jobs(run, 1);
    stride_took(&run->pace, count, run->lap_began - began);
    if (!run->cell->recorders_off) {
        measurement_add_jobs(run->found, count, batch, single);
        record_heap(run, run->lap_began);
    }
}

static bool walk(const runner *run, uint64_t *live, uint64_t *unreachable) {
    if (!allocator_walk_apart(run->heap, live))
        return false;
    cb_status status = status_of(run);
    *unreachable = status.bytes - *live;
    *live -= status.table_bytes; /* garbage makes the handle table grow too */
    return true;
}

static void sample_reachable(runner *run) {
    uint64_t stopped = now(run), live, unreachable;
    if (walk(run, &live, &unreachable))
        growth_add(&run->found->reachable, run->found->jobs_done, live);
    run->origin += now(run) - stopped;
}

/* Runs until so many eighths of the jobs are done, or of the duration is over. */
static void run_until(runner *run, uint64_t eighths) {
    uint64_t bound = cell_job_bound(run->cell);
    uint64_t jobs =
        bound / LAST_CHECKPOINT * eighths + bound % LAST_CHECKPOINT * eighths / LAST_CHECKPOINT;
    double seconds = run->cell->duration * (double)eighths / LAST_CHECKPOINT;
    uint64_t deadline = seconds > 0 ? run->jobs_began + 1 + (uint64_t)(seconds * 1e9) : UINT64_MAX;
    if (run->cell->recorders_off && seconds == 0)
        run_jobs(run, jobs - run->found->jobs_done);
    while (run->found->jobs_done < jobs && run->lap_began < deadline && !has_quit(run))
        run_stride(run, jobs - run->found->jobs_done);
}

static void run_workload(cb_heap *heap, void *context) {
    (void)heap;
    runner *run = context;
    run->origin = clock_nanoseconds();
    measurement_add_heap(run->found, 0, 0);
    begin_request(run);
    run->jobs_began = run->lap_began = now(run);
    record_heap(run, run->jobs_began);
    bool sampling =
        run->inspect && !run->cell->recorders_off && run->request_ends >= cell_job_bound(run->cell);
    for (uint64_t eighths = FIRST_CHECKPOINT; sampling && eighths < LAST_CHECKPOINT; eighths++) {
        run_until(run, eighths);
        sample_reachable(run);
    }
    run_until(run, LAST_CHECKPOINT);
}

static void record_end(runner *run) {
    uint64_t ended = now(run);
    measurement *found = run->found;
    cb_status status = status_of(run);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    record_heap(run, ended);
    count_request(run);
    found->wall_seconds = to_seconds(ended);
    found->pauses_known = !run->cell->recorders_off;
    found->gc_seconds = found->pauses_known ? to_seconds(run->paused) : (double)NAN;
    found->peak_rss_bytes = (double)usage.ru_maxrss * 1024;
    found->resident_bytes = allocator_resident_bytes();
    found->figures[RUNS] = (double)status.runs;
    found->figures[COLLECTED] = (double)status.collected;
    found->figures[THRESHOLD] = (double)status.threshold;
    found->figures[ROOTS] = (double)status.roots;
    found->figures[POLICY_COLLECTIONS] = (double)run->collections;
    found->figures[PEAK_BYTES] = (double)status.peak_bytes;
    found->figures[COLLECTOR_BYTES] = (double)status.collector_bytes;
}

static void collect_everything(cb_heap *heap, void *context) {
    for (int round = 0; round < MOST_FINAL_COLLECTIONS; round++) {
        uint64_t before = status_of(context).bytes;
        uint64_t freed = heap->ops->collect(heap);
        cb_status after = status_of(context);
        if (freed == 0 && after.bytes == before && after.roots == 0)
            return;
    }
}

static void inspect_heap(runner *run) {
    measurement *found = run->found;
    uint64_t live, unreachable;
    if (!walk(run, &live, &unreachable))
        return;
    growth_add(&found->reachable, found->jobs_done, live);
    found->figures[LIVE_BYTES] = (double)live;
    found->figures[GARBAGE_BYTES] = (double)unreachable;
    /* These last pauses are no part of the measurement. */
    run->found = measurement_create();
    if (unreachable == 0 ||
        (cb_guard(run->heap, collect_everything, run) == CB_OK && walk(run, &live, &unreachable)))
        found->figures[LEAKED_BYTES] = (double)unreachable;
    measurement_free(run->found);
    run->found = found;
}

static void record_outcome(runner *run, cb_fault fault) {
    const char *place = run->workload->location ? run->workload->location(run->workload) : NULL;
    if (fault == CB_OUT_OF_MEMORY || fault == CB_ERROR)
        measurement_end(run->found, fault == CB_ERROR ? OUTCOME_ERROR : OUTCOME_OUT_OF_MEMORY,
                        "%s%s%s", place ? place : "", place ? ": " : "",
                        cb_fault_message(run->heap));
    else if (run->workload->exited)
        measurement_end_by_exit(run->found, exit_status(run), run->set_up);
    else
        run->found->outcome = OUTCOME_OK;
}

/* Shared pages are not mapped in a new child; faulting them in is not the workload's cost. */
static void touch_pages(measurement *found) {
    volatile char *bytes = (volatile char *)found;
    for (size_t at = 0; at < sizeof *found; at += (size_t)getpagesize())
        bytes[at] = bytes[at];
}

static int measure_in_child(void *context) {
    runner *run = context;
    const cell *settings = run->cell;
    cb_config config = {.root_buffer = (uint32_t)settings->root_buffer,
                        .gc_off = settings->policy.gc_off,
                        .memory_limit = settings->memory_limit,
                        .slice_work = (uint32_t)settings->slice};
    if (!settings->recorders_off)
        config.listener = (cb_listener){hear_pause_began, hear_pause_ended, NULL, run};
    run->heap = must(cb_heap_create(settings->strategy, run->workload->program, &config));
    touch_pages(run->found);
    cb_fault fault = cb_guard(run->heap, run_workload, run);
    if (fault == CB_STOPPED && run->set_up) /* exit, from a destructor, ended this job */
        run->found->jobs_done++;
    record_end(run);
    if (fault == CB_OK && run->inspect)
        inspect_heap(run);
    record_outcome(run, fault);
    return 0;
}

void model_measure(const cell *settings, bool inspect, measurement *found) {
    const policy *rules = &settings->policy;
    cb_workload *workload = settings->subject->workload;
    uint64_t request_jobs = workload->single_job ? 1 : settings->request_jobs;
    runner run = {.cell = settings,
                  .workload = workload,
                  .found = found,
                  .inspect = inspect,
                  .has_rules = rules->every || rules->roots || rules->growth,
                  .request_jobs = request_jobs ? request_jobs : INT64_MAX};
    found->single_job = workload->single_job;
    process_result child = process_run(&(process_spec){.function = measure_in_child,
                                                       .context = &run,
                                                       .discard_output = true,
                                                       .timeout = settings->timeout,
                                                       .tick = progress_draw});
    if (found->outcome == OUTCOME_NONE)
        measurement_end_as_process(found, &child, settings->timeout);
    process_result_free(&child);
}
