/* Only the children are pinned: the parent, which reads their reports, stays out of their way. */
#include "harness/run/rounds.h"

#include <pthread.h>
#include <sched.h>

static int round_core = -1; /* none, outside a round */

static void pin_new_child(void) {
    if (round_core < 0)
        return;
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)round_core, &only);
    sched_setaffinity(0, sizeof only, &only);
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, pin_new_child); }

/* Each order is taken forwards and then backwards, and the next starts one further on. */
static size_t index_at(size_t round, size_t count, size_t position) {
    return (round / 2 + (round % 2 ? count - 1 - position : position)) % count;
}

void round_take(size_t round, size_t count, round_step *step, void *context) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    round_core = sched_getcpu(); /* where the scheduler last found room */
    for (size_t position = 0; position < count; position++)
        step(context, index_at(round, count, position));
    round_core = -1;
}
