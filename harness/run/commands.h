/* `cyclebench list` and `cyclebench run`. */
#ifndef CYCLEBENCH_HARNESS_RUN_COMMANDS_H
#define CYCLEBENCH_HARNESS_RUN_COMMANDS_H

int list_command(int argc, char **argv);
int run_command(int argc, char **argv);

#endif
