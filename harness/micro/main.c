/* cyclebench-micro: registers each benchmark for each strategy, as BENCHMARK/STRATEGY[/NODES]. */
#include "harness/micro/fixture.h"

#include <stdio.h>
#include <stdlib.h>

static size_t count_of(const micro_benchmark *benchmarks) {
    size_t count = 0;
    while (benchmarks[count].name) {
        count++;
    }
    return count;
}

/* Fills in cases from `next` on, and returns the first that it did not use. */
static micro_case *register_all(micro_case *next, const micro_benchmark *benchmarks,
                                bool collects) {
    for (const micro_benchmark *benchmark = benchmarks; benchmark->name; benchmark++) {
        for (size_t i = 0; i < cb_strategy_count(); i++, next++) {
            char name[128];
            *next = (micro_case){benchmark, cb_strategy_at(i)};
            snprintf(name, sizeof name, "%s/%s", benchmark->name, next->strategy->name);
            if (!collects) {
                micro_register(name, micro_run_case, next);
            } else if (!next->strategy->traits.leaks_cycles) {
                micro_register_sized(name, micro_run_case, next, SMALLEST_GRAPH, LARGEST_GRAPH);
            }
        }
    }
    return next;
}

int main(int argc, char **argv) {
    const size_t benchmarks = count_of(micro_operations) + count_of(micro_collections);
    micro_case *cases = calloc(benchmarks * cb_strategy_count(), sizeof *cases);
    if (!cases) {
        perror("cyclebench-micro");
        return 1;
    }
    register_all(register_all(cases, micro_operations, false), micro_collections, true);
    const int status = micro_main(argc, argv);
    free(cases);
    return status;
}
