/* `cyclebench leaks`: which cycles become garbage, and who holds what grows. */
#ifndef CYCLEBENCH_HARNESS_LEAKS_COMMAND_H
#define CYCLEBENCH_HARNESS_LEAKS_COMMAND_H

int leaks_main(int argc, char **argv);

#endif
