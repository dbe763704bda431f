/* `cyclebench tune`. */
#ifndef CYCLEBENCH_HARNESS_TUNE_TUNE_H
#define CYCLEBENCH_HARNESS_TUNE_TUNE_H

int tune_command(int argc, char **argv);

#endif
