/*
 * One tuning, as it passes through its steps: survey, search, confirmation, advice.
 *
 * One engine decides: the real PHP if there is one, and otherwise the model. Every choice runs the
 * same number of jobs, so their times compare. A rule counts only once it has collected
 * CONFIRMING_COLLECTIONS times, and never collecting is not a choice at all.
 */
#ifndef CYCLEBENCH_HARNESS_TUNE_TUNING_H
#define CYCLEBENCH_HARNESS_TUNE_TUNING_H

#include "harness/run/trial.h"

enum { CONFIRMING_COLLECTIONS = 3, MOST_CHOICES = 128 };

/* The shares of the budget by which each step ends. */
#define RULES_END 0.38
#define FINALISTS_END 0.45
#define CONFIRMATION_END 0.75
#define BUFFERS_END 0.87
#define MODEL_END 0.92

/* A smaller gain is not worth a change, however sure it is. */
#define WORTHWHILE_SPEED_UP 1.05

typedef enum assessment {
    FITS,
    OVER_MEMORY,
    OVER_PAUSE,
    UNBOUNDED,   /* garbage outgrows the limit in a longer run, or is never freed */
    UNCONFIRMED, /* too few collections to tell */
    TOO_SLOW,    /* stopped, to save the budget */
    FAILED
} assessment;

typedef enum verdict { NO_VERDICT, CHANGE, KEEP_DEFAULT, INFEASIBLE, REACHABLE_GROWTH } verdict;

typedef struct choice {
    trial trial;
    double seconds;  /* that its last measurement took, process and walks included */
    bool confirming; /* a fresh trial of a choice that the search found */
    bool withdrawn;  /* it did not hold up in the confirmation */
} choice;

/* What the workload is like. A figure that could not be had is NaN. */
typedef struct survey {
    uint64_t asked;       /* jobs */
    uint64_t probed;      /* jobs after which `live` was found */
    double live;          /* reachable bytes */
    double most_live;     /* at any checkpoint */
    double growth;        /* of reachable bytes, per job */
    double heap_per_job;  /* with no collection */
    double roots_per_job; /* the same */
    growth samples;       /* of reachable bytes */
    uint64_t affordable;  /* jobs: `asked`, or fewer if the budget cannot pay for them */
} survey;

typedef struct tuning {
    cell base;                /* the default, on the engine that decides */
    const cb_strategy *model; /* NULL if none runs the script */
    double usable;            /* bytes of the memory limit that a choice may use */
    double max_pause;         /* 0 is no limit */
    double budget, began;
    bool cut_short; /* the budget ended the search */
    char *failure;  /* why there can be no verdict; or NULL */
    char *no_model; /* why the models refuse the script; or NULL */

    survey survey;
    size_t count;
    choice choices[MOST_CHOICES];

    verdict verdict;
    choice *standard;   /* the default */
    choice *challenger; /* the best rule, confirmed; or NULL */
    choice *nearest_miss;
    choice *best_buffer;
    choice *model_standard, *model_challenger;
} tuning;

/* The steps, in order. Each does nothing once the tuning has stopped. */
void tuning_survey(tuning *state);
void tuning_search_rules(tuning *state);
void tuning_confirm_rule(tuning *state);
void tuning_search_buffers(tuning *state);
void tuning_finish_on_model(tuning *state); /* the best buffer, and the prediction */
json_t *tuning_document(const tuning *state, int argc, char **argv);
void tuning_print(const json_t *document, FILE *out);

/* The PHP that applies a policy with one rule, as a new string. */
char *policy_snippet(const policy *rule);

/* Whether it has failed or been interrupted. */
bool tuning_stopped(const tuning *state);

/* Whether the engine that decides has a cycle collector at all. */
bool tuning_can_collect(const tuning *state);

/* The share of the budget that has gone. */
double tuning_spent(const tuning *state);

/* The default on the model, with the same jobs and limits. */
cell tuning_model_cell(const tuning *state);

choice *tuning_add(tuning *state, cell settings);
void tuning_measure(const tuning *state, choice *one, const char *step, double timeout);

/* Measures a choice again, with time to spare over what it took before. */
void tuning_remeasure(const tuning *state, choice *one, const char *step);
void tuning_forget_choices(tuning *state);

double reachable_at(const tuning *state, uint64_t job);

/* NaN for a choice that did not finish. */
double choice_seconds(const choice *one);
double choice_peak(const tuning *state, const choice *one);

/* The longest pause, or where the engine cannot time its own, the longest job. */
double choice_pause(const choice *one);

assessment choice_assess(const tuning *state, const choice *one);

/* Whether it is a between-job rule, rather than a root buffer's size or the default. */
bool choice_is_rule(const choice *one);

/* Of the searched rules that fit: the fastest, or one as good as that which needs less memory. */
choice *tuning_best_rule(tuning *state);

#endif
