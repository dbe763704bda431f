/*
 * The roots that have names. What else PHP holds, such as constants and autoloaders, shows in the
 * counts. A root may be listed twice.
 */
#include "hosts/zend/leaks/roots.h"

#include "hosts/zend/leaks/blocks.h"

typedef struct scope {
    cb_snapshot *snapshot;
    const zend_class_entry *class; /* or NULL */
    const zend_string *function;   /* or NULL */
    uint32_t depth;
} scope;

static void add_root(cb_snapshot *snapshot, zval *slot, const char *name, uint32_t depth) {
    if (cb_leaks_is_block(slot)) {
        cb_snapshot_edge(snapshot, (uintptr_t)Z_COUNTED_P(slot),
                         cb_snapshot_name(snapshot, CB_LABEL_ROOT, name, strlen(name), depth));
    }
}

/* $name, Class::$name, function()::$name or Class::method()::$name. */
static void add_variable(const scope *within, const char *variable, zval *slot) {
    ZVAL_DEINDIRECT(slot);
    if (!cb_leaks_is_block(slot)) {
        return;
    }
    char name[CB_SNAPSHOT_LONGEST_NAME];
    snprintf(name, sizeof name, "%s%s%s%s$%s", within->class ? ZSTR_VAL(within->class->name) : "",
             within->class ? "::" : "", within->function ? ZSTR_VAL(within->function) : "",
             within->function ? "()::" : "", variable);
    add_root(within->snapshot, slot, name, within->depth);
}

/* Variables that a loop makes, as by $$name, are one root. */
static void add_table(const scope *within, HashTable *variables) {
    enum { MOST_NAMED = 1024 };
    uint32_t count = 0;
    zend_string *name;
    zval *slot;
    ZEND_HASH_FOREACH_STR_KEY_VAL(variables, name, slot) {
        bool is_named = name && (Z_TYPE_P(slot) == IS_INDIRECT || count++ < MOST_NAMED);
        add_variable(within, is_named ? ZSTR_VAL(name) : "GLOBALS[]", slot);
    }
    ZEND_HASH_FOREACH_END();
}

static void add_static_variables(cb_snapshot *snapshot, HashTable *functions,
                                 const zend_class_entry *class) {
    zend_function *function;
    ZEND_HASH_FOREACH_PTR(functions, function) {
        zend_op_array *code = &function->op_array;
        if (function->type == ZEND_USER_FUNCTION && code->scope == class &&
            ZEND_MAP_PTR(code->static_variables_ptr) &&
            ZEND_MAP_PTR_GET(code->static_variables_ptr)) {
            add_table(&(scope){snapshot, class, code->function_name, 0},
                      ZEND_MAP_PTR_GET(code->static_variables_ptr));
        }
    }
    ZEND_HASH_FOREACH_END();
}

static void add_static_properties(cb_snapshot *snapshot, zend_class_entry *class) {
    if (!class->default_static_members_count || !ZEND_MAP_PTR(class->static_members_table) ||
        !CE_STATIC_MEMBERS(class)) {
        return;
    }
    zend_string *name;
    zend_property_info *property;
    ZEND_HASH_FOREACH_STR_KEY_PTR(&class->properties_info, name, property) {
        if ((property->flags & ZEND_ACC_STATIC) && property->ce == class) {
            add_variable(&(scope){snapshot, class, NULL, 0}, ZSTR_VAL(name),
                         &CE_STATIC_MEMBERS(class)[property->offset]);
        }
    }
    ZEND_HASH_FOREACH_END();
}

static void add_classes(cb_snapshot *snapshot) {
    zval *entry;
    ZEND_HASH_FOREACH_VAL(EG(class_table), entry) {
        zend_class_entry *class = Z_PTR_P(entry);
        if (Z_TYPE_P(entry) == IS_PTR && class->type == ZEND_USER_CLASS &&
            (class->ce_flags & ZEND_ACC_LINKED)) {
            add_static_properties(snapshot, class);
            add_static_variables(snapshot, &class->function_table, class);
        }
    }
    ZEND_HASH_FOREACH_END();
}

static void add_handlers(cb_snapshot *snapshot, zend_stack *earlier, zval *current,
                         const char *name) {
    zval *handlers = zend_stack_base(earlier);
    for (int i = 0; i < zend_stack_count(earlier); i++) {
        add_root(snapshot, &handlers[i], name, 0);
    }
    add_root(snapshot, current, name, 0);
}

static void add_frame(cb_snapshot *snapshot, zend_execute_data *frame, uint32_t depth) {
    const zend_op_array *code = &frame->func->op_array;
    const scope within = {snapshot, code->scope, code->function_name, depth};
    if (Z_TYPE(frame->This) == IS_OBJECT) {
        zval object;
        ZVAL_OBJ(&object, Z_OBJ(frame->This));
        add_variable(&within, "this", &object);
    }
    if (!(ZEND_CALL_INFO(frame) & ZEND_CALL_HAS_SYMBOL_TABLE)) {
        for (int i = 0; i < code->last_var; i++) {
            add_variable(&within, ZSTR_VAL(code->vars[i]), ZEND_CALL_VAR_NUM(frame, i));
        }
    } else if (frame->symbol_table != &EG(symbol_table)) {
        add_table(&within, frame->symbol_table);
    }
}

/* Outermost first: those frames last longest. */
static void add_frames(cb_snapshot *snapshot) {
    zend_stack frames;
    zend_stack_init(&frames, sizeof(zend_execute_data *));
    for (zend_execute_data *at = EG(current_execute_data); at; at = at->prev_execute_data) {
        if (at->func && ZEND_USER_CODE(at->func->type) &&
            !(at->func->common.fn_flags & ZEND_ACC_CALL_VIA_TRAMPOLINE)) {
            zend_stack_push(&frames, &at);
        }
    }
    for (uint32_t depth = 1; !zend_stack_is_empty(&frames); depth++) {
        add_frame(snapshot, *(zend_execute_data **)zend_stack_top(&frames), depth);
        zend_stack_del_top(&frames);
    }
    zend_stack_destroy(&frames);
}

void cb_leaks_list_roots(cb_snapshot *snapshot) {
    add_table(&(scope){.snapshot = snapshot}, &EG(symbol_table));
    add_classes(snapshot);
    add_static_variables(snapshot, EG(function_table), NULL);
    add_handlers(snapshot, &EG(user_error_handlers), &EG(user_error_handler),
                 "set_error_handler()");
    add_handlers(snapshot, &EG(user_exception_handlers), &EG(user_exception_handler),
                 "set_exception_handler()");
    add_frames(snapshot);
}
