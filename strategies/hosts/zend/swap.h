/*
 * Puts the collector that cyclebench.collector names in place of the engine's, for the life of the
 * process. The engine's own root buffer then stays empty.
 *
 * The engine still keeps the two switches, gc_enabled() and gc_protected(). The collector is in
 * charge from the start of a request to the end of its destructors, or to a fatal error, which may
 * leave a run half done. At other times roots are ignored and nothing is collected.
 */
#ifndef CYCLEBENCH_HOSTS_ZEND_SWAP_H
#define CYCLEBENCH_HOSTS_ZEND_SWAP_H

#include "hosts/zend/report.h"

extern const cb_zend_part cb_swap_part;

/* Visits the buffered roots. False if the collector is the engine's, which does not show them. */
bool cb_zend_each_buffered(void (*visit)(void *context, zend_refcounted *block), void *context);

void cb_swap_request_safe_point(void);

/* Nanoseconds in this request, for gc_status(), which has them from PHP 8.3. */
extern struct cb_swap_times {
    uint64_t began;
    uint64_t destructing;
    uint64_t freeing;
} cb_swap_times;

static inline uint64_t cb_swap_clock(void) {
    return PHP_VERSION_ID >= 80300 ? cb_report_clock() : 0;
}

#endif
