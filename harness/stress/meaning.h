/*
 * What each statement does to the shadow. Every function here works inside an open transaction.
 */
#ifndef CYCLEBENCH_HARNESS_STRESS_MEANING_H
#define CYCLEBENCH_HARNESS_STRESS_MEANING_H

#include "harness/stress/shadow.h"

/* What the heap's side of a statement needs to know of the shadow's. */
typedef struct shadow_outcome {
    shadow_object *made[STRESS_ID_STEP]; /* by each operand, and by the statement itself */
    uint32_t met;                        /* as in stress_statement */
    bool binds_this;
} shadow_outcome;

enum { SHADOW_RESULT = STRESS_MAX_OPERANDS };

/* Any statement but a call or a loop. */
void shadow_apply(shadow *model, const stress_statement *statement, shadow_outcome *outcome);

void shadow_enter(shadow *model, const stress_statement *call, shadow_outcome *outcome);
void shadow_leave(shadow *model, const stress_statement *call, shadow_outcome *outcome);

void shadow_begin_loop(shadow *model, const stress_statement *statement);
/* False, with nothing done, after the last element. */
bool shadow_next(shadow *model, const stress_statement *statement);
void shadow_end_loop(shadow *model);

#endif
