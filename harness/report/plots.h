/* What is plotted. Each function adds the charts for which it finds figures, and no empty one. */
#ifndef CYCLEBENCH_HARNESS_REPORT_PLOTS_H
#define CYCLEBENCH_HARNESS_REPORT_PLOTS_H

#include "harness/report/chart.h"
#include "harness/report/study.h"

/* heap, pauses, throughput and leaks. */
void plot_cells(chart_list *charts, const study *merged);

/* time-memory, time-pause and root-buffer. */
void plot_sweeps(chart_list *charts, const study *merged);

/* micro and micro-scaling from Google Benchmark's JSON, and hyperfine from hyperfine's. */
void plot_tools(chart_list *charts, source_list sources);

/* "Google Benchmark" or "hyperfine" if the document is that tool's; otherwise NULL. */
const char *tool_of(const json_t *document);

/* "php52: out of memory at job 744" for the failures among some cells; or NULL. */
const char *failure_note(cell_list cells);

#endif
