/* What is wrong with a script: each thing once, with the lines that it is on. */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_REFUSAL_FINDINGS_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_REFUSAL_FINDINGS_H

#include "workloads/script/names.h"

/* Findings with the same `subject` are one, under the first one's message. No text is copied. */
void sc_add_finding(sc_source *source, sc_names *findings, uint32_t line, const char *subject,
                    const char *message);
/* Makes them the source's error, in order of line. There is at least one; none can be added after.
 */
void sc_list_findings(sc_source *source, sc_names *findings);

#endif
