/* The PHP 7 value model, and the few rules in which its versions differ. */
#ifndef CYCLEBENCH_PHP7_RULES_H
#define CYCLEBENCH_PHP7_RULES_H

#include "core/parts.h"

typedef struct p7_rules {
    uint32_t packed_element_size;
    uint32_t hash_element_size; /* a bucket and its share of the index */
    uint32_t reference_size;
    uint32_t closure_size;
    uint32_t resource_size; /* with the memory stream behind it */
    /* Array literals are shared, not copied; [] and strings of up to one byte are constants. */
    bool shares_constants;
    bool continues_negative_key;     /* after the first key -5, the next is -4 rather than 0 */
    bool empty_array_starts_at_zero; /* but not in an array that began as [] */
    bool converts_without_growing;   /* a full list that becomes a hash keeps its capacity */
    bool empty_copy_keeps_capacity;  /* in the copy of an array that has been emptied */
    bool skips_self_assignment;      /* storing a variable's value in its own slot roots nothing */
    bool pops_quietly;               /* array_pop() moves the element out, and does not root it */
    bool unwinds_on_exit;            /* open frames are released before the globals */
    bool releases_globals;           /* value by value, before the request's heap is discarded */
} p7_rules;

extern const cb_model p7_model;
extern const cb_model p7_uncounted_model; /* for rules with 16-byte list elements */

#endif
