/* `cyclebench compare`. */
#ifndef CYCLEBENCH_HARNESS_COMPARE_COMPARE_H
#define CYCLEBENCH_HARNESS_COMPARE_COMPARE_H

int compare_command(int argc, char **argv);

#endif
