/*
 * The few nodes that a narration follows, and the words for them.
 *
 * A node gets its number when it is first named, so that short-lived temporaries use none up. The
 * list has a fixed size: narrating a large heap costs no memory.
 */
#ifndef CYCLEBENCH_HARNESS_EXEC_WATCHLIST_H
#define CYCLEBENCH_HARNESS_EXEC_WATCHLIST_H

#include "workloads/script/script.h"

enum { WATCHLIST_SIZE = 256 };

/* The points in a run at which nodes are looked at, in the order of their events. */
enum { BEFORE, MARKED, SCANNED, GATHERED, PHASE_COUNT };

typedef struct node_state {
    uint32_t count;
    cb_colour colour;
} node_state;

typedef struct watched {
    cb_node node;
    unsigned number; /* 0 until it is named */
    char *name;      /* as it was last given */
    char *portrait;  /* as it was last told, or NULL */
    bool was_born;   /* while the script ran; or else it is part of a literal */
    bool is_reachable;
    bool is_marked; /* by the tracing collector, in this run */
    bool is_in_table;
    node_state phases[PHASE_COUNT];
} watched;

typedef struct watchlist {
    cb_heap *heap;
    const cb_workload *script;
    watched items[WATCHLIST_SIZE];
    size_t count;
    unsigned last_number;
} watchlist;

watched *watchlist_find(watchlist *list, cb_node node); /* or NULL */
watched *watchlist_add(watchlist *list, cb_node node);  /* old or new; NULL if the list is full */
void watchlist_remove(watchlist *list, watched *item);  /* moves those after it */

/* "#3 array(2)"; valid until the item is named again or removed. */
const char *watchlist_name(watchlist *list, watched *item);

/* Adds what the script's variables hold, and all that the list reaches, until it has `limit`. */
void watchlist_complete(watchlist *list, size_t limit);

/* How a marking came to the item, as far as the list shows: ", from $a". To be freed. */
char *watchlist_way_to(watchlist *list, const watched *item);

/* Of a complete list: sets `is_reachable`, and describes an item in a string to be freed. */
void watchlist_find_reachable(watchlist *list);
char *watchlist_portrait(watchlist *list, watched *item);

#endif
