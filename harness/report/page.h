/* The report's one HTML page. It has no script and loads nothing: the pictures are inside it. */
#ifndef CYCLEBENCH_HARNESS_REPORT_PAGE_H
#define CYCLEBENCH_HARNESS_REPORT_PAGE_H

#include "harness/report/study.h"

#include <stdio.h>

typedef struct page_picture {
    const char *name, *title, *caption;
    const char *svg;
} page_picture;

typedef LIST_OF(page_picture) picture_list;

void page_write(FILE *out, const study *merged, picture_list pictures);

#endif
