/* `cyclebench exec`: runs a script's top level on one strategy, and prints what it prints. */
#ifndef CYCLEBENCH_HARNESS_EXEC_EXEC_H
#define CYCLEBENCH_HARNESS_EXEC_EXEC_H

int exec_command(int argc, char **argv);

#endif
