/*
 * The explicit stack of a traversal, so that none recurses. It is a local value whose address
 * never leaves inlined code, so it lives in registers. No destructor may run while one is open.
 */
#ifndef CYCLEBENCH_COLLECTORS_STACK_H
#define CYCLEBENCH_COLLECTORS_STACK_H

#include "collectors/collector.h"

typedef struct cb_stack {
    cb_gc *gc;
    cb_block **items;
    size_t depth;
    size_t capacity;
} cb_stack;

CB_INLINE cb_stack cb_stack_open(cb_gc *gc) {
    return (cb_stack){gc, gc->stack.items, 0, gc->stack.capacity};
}

CB_INLINE void cb_stack_push(cb_stack *stack, cb_block *block) {
    if (CB_UNLIKELY(stack->depth == stack->capacity)) {
        cb_list_grow(stack->gc, &stack->gc->stack);
        stack->items = stack->gc->stack.items;
        stack->capacity = stack->gc->stack.capacity;
    }
    stack->items[stack->depth++] = block;
}

/* NULL once only `floor` entries are left. */
CB_INLINE cb_block *cb_stack_pop(cb_stack *stack, size_t floor) {
    return stack->depth > floor ? stack->items[--stack->depth] : NULL;
}

#endif
