/* What a group's figures say, in plain sentences. No winner is named where intervals overlap. */
#ifndef CYCLEBENCH_HARNESS_REPORT_FINDINGS_H
#define CYCLEBENCH_HARNESS_REPORT_FINDINGS_H

#include "harness/report/study.h"

text_list findings_of(const study_group *group);

/* The summary and notes of a file that draws its own conclusions: from `tune` or `leaks`. */
text_list findings_stated(const json_t *document);

#endif
