/* A set of names, numbered from 0 in the order of their first mention. All zeroes is empty. */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_NAMES_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_NAMES_H

#include "workloads/script/source.h"

#define SC_NOT_FOUND UINT32_MAX

typedef struct sc_name {
    sc_text text;
    void *item; /* the owner's; starts as NULL */
} sc_name;

typedef struct sc_names {
    sc_name *entries;
    uint32_t count;
    uint32_t *slots; /* open addressing, at most half full: an entry's number plus 1 */
    uint32_t slot_count;
    bool ignores_case;
} sc_names;

uint32_t sc_find_name(const sc_names *names, sc_text text); /* or SC_NOT_FOUND */
void *sc_find_item(const sc_names *names, sc_text text);    /* or NULL */

/* The name's number, new or old. The text is not copied. */
uint32_t sc_add_name(sc_source *source, sc_names *names, sc_text text);

/* False, changing nothing, if the name is there already. */
bool sc_add_item(sc_source *source, sc_names *names, sc_text text, void *item);

#endif
