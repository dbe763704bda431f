/*
 * A PHP script as a workload: the top level is set-up and job($n) is a job.
 *
 * A script is parsed and compiled once, when it is opened; whatever is not supported is refused
 * then. It can touch no file, process or socket: all that it prints goes to `output`.
 *
 * Running one, under cb_guard():
 * - With a job(): call `set_up` after each begin_request, then `job`. `default_jobs` is 1,000.
 * - With none, `single_job` is set and `default_jobs` is 1: `set_up` only resets the script's own
 *   state, and `job` runs the top level.
 * - After `exit`, `exited` is set and the call returns; end the request next. An `exit` inside a
 *   destructor cannot return, so it also raises CB_STOPPED, even from end_request.
 * - A run-time error raises CB_ERROR; `location` then gives the "FILE:LINE" to put before it.
 */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_SCRIPT_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_SCRIPT_H

#include <stdio.h>

#include "workloads/workload.h"

#define CB_SCRIPT_DEFAULT_JOBS 1000

/* All zeroes are the defaults. */
typedef struct cb_script_options {
    FILE *output;        /* what the script prints, PHP's warnings included; NULL discards it */
    bool top_level_only; /* as `php FILE` runs it: a single job, even if job() is declared */
    uint64_t step_limit; /* loop passes and calls in a request, then CB_ERROR; 0 is none */
    /* Called after each simple statement outside destructors; may inspect the heap. Or NULL. */
    void (*statement_ended)(void *context);
    void *context;
} cb_script_options;

/* Lines of "FILE:LINE: what is wrong" or "FILE: ...". The last has no newline. */
typedef struct cb_script_error {
    char text[32 * 1024];
} cb_script_error;

/* NULL, with `error` filled in, if the script is refused. Free it with `workload->close`. */
cb_workload *cb_script_open(const char *path, const cb_script_options *options,
                            cb_script_error *error);

/* The same from memory. `name` stands for the file in messages. Both are copied. */
cb_workload *cb_script_open_text(const char *name, const char *text, size_t length,
                                 const cb_script_options *options, cb_script_error *error);

/* The rest take only what the two functions above returned. */
uint32_t cb_script_line(const cb_workload *workload);   /* that is running; 0 outside the script */
int cb_script_exit_status(const cb_workload *workload); /* what `exit` was given, or 0 */

const char *cb_script_class_name(const cb_workload *workload, uint32_t class_id);
/* "$name" or "Class::$name", for any cb_global(index) of the program. */
const char *cb_script_global_name(const cb_workload *workload, uint32_t index);
/* "name", "Class::name" or "{closure}" of the running function; NULL at the top level. */
const char *cb_script_function_name(const cb_workload *workload);
uint32_t cb_script_closure_line(const cb_workload *workload, uint32_t closure_code);

/* The text of a line, without the space around it. It is not followed by a NUL. */
const char *cb_script_line_text(const cb_workload *workload, uint32_t line, size_t *length);

/* Steps, from 0, through the running function's variables and then the globals; NULL at the end. */
const char *cb_script_variable(const cb_workload *workload, uint32_t number, cb_value *variable);

#endif
