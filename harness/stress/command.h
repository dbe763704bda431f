/* `cyclebench stress`: random operations on each strategy, checked against an oracle. */
#ifndef CYCLEBENCH_HARNESS_STRESS_COMMAND_H
#define CYCLEBENCH_HARNESS_STRESS_COMMAND_H

int stress_command(int argc, char **argv);

#endif
