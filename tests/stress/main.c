/* `cyclebench stress` alone, for plant.sh to link with a faulty strategy. */
#include "harness/stress/command.h"

int main(int argc, char **argv) { return stress_command(argc - 1, argv + 1); }
