/* The tracing collectors. host.h says what they ask of a host, and heap.h what they share. */
#ifndef CYCLEBENCH_COLLECTORS_TRACING_COLLECTORS_H
#define CYCLEBENCH_COLLECTORS_TRACING_COLLECTORS_H

#include "collectors/tracing/heap.h"

extern const cb_tracing_collector cb_mark_sweep;
extern const cb_tracing_collector cb_mark_compact;
extern const cb_tracing_collector cb_copying;
extern const cb_tracing_collector cb_incremental;
extern const cb_tracing_collector cb_generational;

#endif
