/* The page's part for the files of `cyclebench leaks`: their holders and their cycles. */
#ifndef CYCLEBENCH_HARNESS_REPORT_PAGE_LEAKS_H
#define CYCLEBENCH_HARNESS_REPORT_PAGE_LEAKS_H

#include "harness/report/study.h"

#include <stdio.h>

/* "worker.php on php85, leaks". */
const char *leaks_title(const study_source *file);

/* Writes nothing if there are no files. */
void leaks_write(FILE *out, source_list files);

#endif
