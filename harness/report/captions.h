/* Words that several plots share. They claim only what holds for the cells that they are given. */
#ifndef CYCLEBENCH_HARNESS_REPORT_CAPTIONS_H
#define CYCLEBENCH_HARNESS_REPORT_CAPTIONS_H

#include "harness/report/study.h"

/* "php52: out of memory at job 744" for the failures among some cells; or NULL. */
const char *failure_note(cell_list cells);

/* A sentence on what "memory" holds. */
const char *memory_caption(cell_list cells);

#endif
