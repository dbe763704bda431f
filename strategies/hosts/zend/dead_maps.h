/* Finds weak maps that nothing holds but their own values, while their keys live on. See weak.h. */
#ifndef CYCLEBENCH_HOSTS_ZEND_DEAD_MAPS_H
#define CYCLEBENCH_HOSTS_ZEND_DEAD_MAPS_H

#include "collectors/list.h"

/*
 * Looks at the maps that walks have met since the last call. Each that has newly proved dead comes
 * to own its values, and is reported as a possible root. True if there was one. Counts must be
 * exact, and the collector must be unable to start a run.
 */
bool cb_find_dead_maps(cb_gc *gc);

#endif
