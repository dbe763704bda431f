/*
 * Following a path through the shadow, inside a transaction. Each function touches all that it
 * passes, and refuses the transaction where PHP would warn or fail, or where versions differ.
 */
#ifndef CYCLEBENCH_HARNESS_STRESS_PLACES_H
#define CYCLEBENCH_HARNESS_STRESS_PLACES_H

#include "harness/stress/shadow.h"

/* The slot that a path names, or NULL if it is missing. */
shadow_slot *shadow_look_up(shadow *model, const stress_path *path);
/* A copy of the value there. What is missing is refused, or null if `quiet`. */
shadow_value shadow_read(shadow *model, const stress_path *path, bool quiet);

/* The value there, ready for SHADOW_SET and made if it is missing. NULL if refused. */
shadow_value *shadow_write(shadow *model, const stress_path *path);
/* The box there, made if need be. NULL if refused. */
shadow_box *shadow_reference(shadow *model, const stress_path *path);
/* The same for a slot of an object, or of an array that shadow_own_array() has just given. */
shadow_box *shadow_reference_child(shadow *model, shadow_slot *slot);

void shadow_store(shadow *model, const stress_path *path, shadow_slot source);
void shadow_unset(shadow *model, const stress_path *path);
void shadow_remove(shadow_array *array, const shadow_slot *slot);

#endif
