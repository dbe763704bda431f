/* Running gnuplot. A function that fails has said why on standard error. */
#ifndef CYCLEBENCH_HARNESS_REPORT_GNUPLOT_H
#define CYCLEBENCH_HARNESS_REPORT_GNUPLOT_H

#include <stdbool.h>
#include <stddef.h>

bool gnuplot_is_there(void);

/* The picture that FOLDER/NAME.gp makes as "svg" or "png", in the pool; or NULL. */
const char *gnuplot_draw(const char *folder, const char *name, const char *format, size_t *length);

#endif
