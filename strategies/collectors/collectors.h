/* PHP's own collectors, and the rules in which their versions differ. */
#ifndef CYCLEBENCH_COLLECTORS_COLLECTORS_H
#define CYCLEBENCH_COLLECTORS_COLLECTORS_H

#include "core/parts.h"

typedef struct cb_fixed_rules {
    bool frees_deaf;               /* the live children of garbage are not rooted */
    bool lost_objects_stay_purple; /* an object that found no room is never offered again */
    bool destructs_oldest_first;
} cb_fixed_rules;

typedef struct cb_adaptive_rules {
    /* The lowest threshold holds one root fewer than the first. */
    bool floor_is_one_lower;
    bool rises_when_still_full;
    /* Garbage with a destructor waits for a second run, which follows at once. Otherwise it is
     * freed by the run that finds it, and the live children of garbage are not rooted. */
    bool reruns_after_destructors;
    bool roots_temporaries; /* after a run */
    bool skips_temporaries; /* in a run */
} cb_adaptive_rules;

extern const cb_collector cb_no_collector;
extern const cb_collector cb_fixed_collector;
extern const cb_collector cb_adaptive_collector;

#endif
