/*
 * The list of all that is unsupported in a script that has been refused.
 *
 * The parser and the compiler decide what is accepted, and stop at the first thing that is not.
 * The survey only explains. It reads tokens, so it sees into code that could not be parsed.
 */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_REFUSAL_SURVEY_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_REFUSAL_SURVEY_H

#include "workloads/script/syntax/lexer.h"

/* Rewrites the source's error, which holds the first refusal. */
void sc_survey(sc_source *source, const sc_token *tokens);

#endif
