/* What the files of the model with no counts share. */
#ifndef CYCLEBENCH_PHP7_UNCOUNTED_MODEL_H
#define CYCLEBENCH_PHP7_UNCOUNTED_MODEL_H

#include "hosts/php7/operations.h"

/* Puts a safe point in front of each operation that allocates. */
void p7_add_safe_points(cb_operations *operations);

#endif
