/* `cyclebench tune`. */
#ifndef CYCLEBENCH_HARNESS_TUNE_TUNE_H
#define CYCLEBENCH_HARNESS_TUNE_TUNE_H

int tune_command(int argc, char **argv);

/* The names in its results file that hold lines to paste. At most one is not null. */
#define PASTED_NAMES "php", "command_line", "alternative_php", "alternative_command_line"

#endif
