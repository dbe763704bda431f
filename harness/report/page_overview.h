/* The table that opens the findings: each workload's share of time in the collector, and each
 * cell's time against the baseline's. */
#ifndef CYCLEBENCH_HARNESS_REPORT_PAGE_OVERVIEW_H
#define CYCLEBENCH_HARNESS_REPORT_PAGE_OVERVIEW_H

#include "harness/report/study.h"

#include <stdio.h>

/* One table for each file of `run` that compares the same cells on several workloads. */
void overview_write(FILE *out, const study *merged);

#endif
