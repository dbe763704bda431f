/* `cyclebench report`: plots and one HTML page, made from results files alone. */
#ifndef CYCLEBENCH_HARNESS_REPORT_REPORT_H
#define CYCLEBENCH_HARNESS_REPORT_REPORT_H

int report_command(int argc, char **argv);

#endif
