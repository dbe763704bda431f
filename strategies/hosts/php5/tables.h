/*
 * PHP 5's ordered hash table, for arrays and properties alike: one block for each element, on a
 * doubly linked list and on a chain. Nothing here runs a destructor or the collector.
 */
#ifndef CYCLEBENCH_PHP5_TABLES_H
#define CYCLEBENCH_PHP5_TABLES_H

#include "hosts/php5/layout.h"

p5_table *p5_new_table(cb_core *core, size_t capacity);
/* The copy shares every cell. */
p5_table *p5_copy_table(cb_core *core, const p5_table *source);
/* Frees a table whose buckets have gone. */
void p5_free_table(cb_core *core, p5_table *table);
size_t p5_table_bytes(const p5_table *table);

p5_bucket *p5_find(const p5_table *table, cb_key key);
/* Adds an element under a key that the table lacks. It takes over a count of `cell`. */
p5_bucket *p5_add(cb_core *core, p5_table *table, cb_key key, p5_cell *cell);
cb_key p5_next_key(cb_core *core, const p5_table *table);
/* Takes an element out and returns its cell. */
p5_cell *p5_remove(cb_core *core, p5_table *table, p5_bucket *bucket);
/* Numbers the integer keys from 0. */
void p5_renumber(p5_table *table);

CB_INLINE cb_key p5_key_of_bucket(const p5_bucket *bucket) {
    return (cb_key){bucket->has_name ? bucket->name : NULL, bucket->length, bucket->hash};
}

#endif
