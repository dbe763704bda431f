/*
 * The state of a running episode, shared by episode.c (heaps, requests and the heap's callbacks)
 * and blocks.c (the statements inside them).
 */
#ifndef CYCLEBENCH_HARNESS_STRESS_STATE_H
#define CYCLEBENCH_HARNESS_STRESS_STATE_H

#include "harness/stress/allocator.h"
#include "harness/stress/compare.h"
#include "harness/stress/episode.h"
#include "harness/stress/generate.h"
#include "harness/stress/perform.h"

struct stress_episode {
    stress_record *record;
    const stress_setup *setup;
    const stress_case *script; /* NULL while generating */
    uint32_t statements_left;
    uint32_t next_id;
    uint32_t unaudited; /* statements since the last audit */
    uint64_t audited_runs;
    uint64_t progress;        /* rises with each node freed and each destructor */
    uint32_t fragile;         /* pending statements that cannot bear a meddling destructor */
    bool exited;              /* the request's statements are over */
    bool ending;              /* inside end_request */
    bool blind;               /* a destructor has meddled, so the shadow's values are void */
    bool paused;              /* the collector is at work */
    uint64_t runs_at_rooting; /* when a root was last buffered outside a pause */
    uint64_t allocations_before_pause;
    stress_performer performer;
    stress_generator generator;
    stress_allocator allocator;
    stress_comparer comparer;
    ledger book;
    shadow model;
};

/* Runs the script's statements of this block, or generates up to `length`. */
void stress_run_block(stress_episode *episode, stress_block block, uint32_t length);

/* Adds to the trace. NULL if that is full. */
stress_statement *stress_trace(stress_episode *episode, const stress_statement *statement);

/* All the checks that hold between statements. */
void stress_audit(stress_episode *episode);

#endif
