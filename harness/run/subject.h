/* What `-w` and `-p` name: a built-in workload at chosen sizes, or a user's script. */
#ifndef CYCLEBENCH_HARNESS_RUN_SUBJECT_H
#define CYCLEBENCH_HARNESS_RUN_SUBJECT_H

#include "harness/cli/options.h"
#include "workloads/generators/generators.h"

typedef struct subject {
    const char *name;              /* the generator's, or the script's path */
    const cb_generator *generator; /* NULL for a script */
    int64_t values[CB_MAX_PARAMETERS];
    uint64_t default_jobs;
    cb_workload *workload; /* what the models run; NULL until it is opened */
    char *twin;            /* what real PHP runs for a generator; NULL until it is needed */
} subject;

typedef struct subjects {
    size_t count;
    subject *items;
} subjects;

/* No names is every generator. Each NAME=VALUE applies to the workloads that have NAME. A wrong
 * name or value, or a script that cannot be read, is a wrong call. */
subjects subjects_choose(const cli_names *names, const cli_names *parameters);
void subjects_free(subjects *chosen);

/* Readies a subject for the models. Returns NULL, or a new string that says why they refuse it. */
char *subject_open(subject *chosen);

/* Prints what subject_open() returned, as `exec` would, and exits as for a wrong call. */
_Noreturn void subject_refuse(const char *refusal);

/* Readies a subject for real PHP. A generator with no twin is a wrong call. */
void subject_open_twin(subject *chosen);

#endif
