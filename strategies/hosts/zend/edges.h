/*
 * The one walk over the edges of a block of the real engine: an array, an object or a reference.
 *
 * It visits each slot that holds a count, once. It runs no PHP code and changes no count. A visitor
 * must not start another walk, because an object's `get_gc` may answer in a buffer that all share.
 *
 * - An object's property table is a block of its own, since others may hold it too. Its slot is on
 *   the stack. Its IS_INDIRECT slots lead to declared properties or a frame's variables; `get_gc`
 *   lists those in one way or the other, never both.
 * - Immutable arrays and interned strings have no count, so no edge leads to them.
 * - The table of globals belongs to the engine. No edge leads to it.
 * - A WeakMap holds its values, and not its keys.
 */
#ifndef CYCLEBENCH_HOSTS_ZEND_EDGES_H
#define CYCLEBENCH_HOSTS_ZEND_EDGES_H

#include <php.h>

#define CB_ZEND_INLINE static inline __attribute__((always_inline))

typedef void cb_zend_slot_visitor(void *context, zval *slot);

CB_ZEND_INLINE void cb_zend_each_in_list(zval *slot, uint32_t count, cb_zend_slot_visitor *visit,
                                         void *context) {
    for (; count > 0; count--, slot++) {
        if (Z_REFCOUNTED_P(slot)) {
            visit(context, slot);
        }
    }
}

CB_ZEND_INLINE void cb_zend_each_in_array(zend_array *array, cb_zend_slot_visitor *visit,
                                          void *context) {
    if (HT_IS_PACKED(array)) {
        cb_zend_each_in_list(array->arPacked, array->nNumUsed, visit, context);
        return;
    }
    for (Bucket *bucket = array->arData, *end = bucket + array->nNumUsed; bucket != end; bucket++) {
        zval *slot = &bucket->val;
        ZVAL_DEINDIRECT(slot);
        if (Z_REFCOUNTED_P(slot)) {
            visit(context, slot);
        }
    }
}

CB_ZEND_INLINE void cb_zend_each_in_object(zend_object *object, cb_zend_slot_visitor *visit,
                                           void *context) {
    if (UNEXPECTED(OBJ_FLAGS(object) & IS_OBJ_FREE_CALLED)) {
        return;
    }
    zval *slots;
    int count;
    zend_array *table = object->handlers->get_gc(object, &slots, &count);
    cb_zend_each_in_list(slots, (uint32_t)count, visit, context);
    if (table && table != &EG(symbol_table) && !(GC_FLAGS(table) & IS_ARRAY_IMMUTABLE)) {
        zval slot;
        ZVAL_ARR(&slot, table);
        visit(context, &slot);
    }
}

/* Any other counted block, such as a string or a resource, has no edges. */
CB_ZEND_INLINE void cb_zend_each_slot(zend_refcounted *block, cb_zend_slot_visitor *visit,
                                      void *context) {
    if (GC_TYPE(block) == IS_OBJECT) {
        cb_zend_each_in_object((zend_object *)block, visit, context);
    } else if (GC_TYPE(block) == IS_ARRAY) {
        cb_zend_each_in_array((zend_array *)block, visit, context);
    } else if (GC_TYPE(block) == IS_REFERENCE) {
        cb_zend_each_in_list(&((zend_reference *)block)->val, 1, visit, context);
    }
}

#endif
