/* var_dump() and xdebug_debug_zval(). They only inspect, so every view stays valid throughout. */
#include <inttypes.h>

#include "workloads/script/run/builtins.h"

/* Xdebug's defaults. */
enum { EXPANDED_LEVELS = 2, SHOWN_CHILDREN = 128, SHOWN_BYTES = 512 };

/* The containers that are being printed, innermost first. */
typedef struct path {
    const struct path *outer;
    cb_node container;
    uint32_t depth;
} path;

static bool is_on_path(const path *inside, const cb_view *view) {
    while (inside && inside->container.id != view->container.id)
        inside = inside->outer;
    return inside && view->length > 0;
}

static uint32_t depth_of(const path *inside) { return inside ? inside->depth : 0; }

static const sc_class *class_of(const sc_machine *machine, const cb_view *view) {
    return view->type == CB_OBJECT ? sc_class_of(machine, view->class_id) : NULL;
}

static const sc_property *declared_property(const sc_class *class, const cb_view *key) {
    const sc_property *property = sc_property_of(class, (sc_text){key->bytes, key->length});
    return property && !(property->declaration->flags & SC_STATIC) ? property : NULL;
}

static unsigned flags_of(const sc_property *property) {
    return property ? property->declaration->flags : 0;
}

static void dump_key(sc_machine *machine, const cb_view *key, const sc_property *property,
                     int indent) {
    if (key->type == CB_INT) {
        sc_printf(machine, "%*s[%" PRId64 "]=>\n", indent, "", key->integer);
        return;
    }
    sc_printf(machine, "%*s[\"", indent, "");
    sc_print(machine, (sc_text){key->bytes, key->length});
    if (flags_of(property) & SC_PRIVATE)
        sc_printf(machine, "\":\"%s\":private]=>\n", property->class->declaration->text.bytes);
    else
        sc_printf(machine, "\"%s]=>\n", flags_of(property) & SC_PROTECTED ? ":protected" : "");
}

/* Shows the typed properties with no value, from number `from` up to `until`. */
static void dump_uninitialised(sc_machine *machine, const sc_class *class, uint32_t from,
                               uint32_t until, int indent) {
    for (; from < until; from++) {
        const sc_node *node = class->properties[from]->declaration;
        if (!node->second)
            continue;
        cb_view key = {.type = CB_STRING, .bytes = node->text.bytes, .length = node->text.length};
        dump_key(machine, &key, class->properties[from], indent);
        sc_printf(machine, "%*suninitialized(%s)\n", indent, "", node->second->text.bytes);
    }
}

static void dump(sc_machine *machine, const cb_view *view, const path *inside);

static void dump_children(sc_machine *machine, const cb_view *view, const path *outer) {
    const path inside = {outer, view->container, depth_of(outer) + 1};
    const sc_class *class = class_of(machine, view);
    uint32_t declared_count = class ? class->property_count : 0;
    uint32_t shown = 0;
    int indent = 2 * (int)inside.depth;
    sc_check_depth(machine, inside.depth);
    cb_cursor cursor = {0};
    for (cb_view key, value; machine->ops->child(machine->heap, view, &cursor, &key, &value);) {
        const sc_property *property = class ? declared_property(class, &key) : NULL;
        uint32_t number = property ? property->number : declared_count;
        dump_uninitialised(machine, class, shown, number, indent);
        shown = number >= shown ? number + 1 : shown;
        dump_key(machine, &key, property, indent);
        dump(machine, &value, &inside);
    }
    dump_uninitialised(machine, class, shown, declared_count, indent);
}

static __attribute__((noinline)) void dump_leaf(sc_machine *machine, const cb_view *view) {
    if (view->type == CB_STRING) {
        sc_printf(machine, "string(%zu) \"", view->length);
        sc_print(machine, (sc_text){view->bytes, view->length});
        sc_printf(machine, "\"\n");
    } else if (view->type == CB_FLOAT) {
        sc_printf(machine, "float(%s)\n", sc_format_real(view->real, SC_SHORTEST).text);
    } else if (view->type == CB_INT) {
        sc_printf(machine, "int(%" PRId64 ")\n", view->integer);
    } else if (view->type == CB_BOOL) {
        sc_printf(machine, "bool(%s)\n", view->integer ? "true" : "false");
    } else if (view->type == CB_RESOURCE) {
        sc_printf(machine, "resource(%" PRId64 ") of type (stream)\n", view->integer);
    } else {
        sc_printf(machine, "NULL\n");
    }
}

static void dump(sc_machine *machine, const cb_view *view, const path *inside) {
    int indent = 2 * (int)depth_of(inside);
    bool is_container = view->type == CB_ARRAY || view->type == CB_OBJECT;
    if (is_container && is_on_path(inside, view)) {
        sc_printf(machine, "%*s*RECURSION*\n", indent, "");
        return;
    }
    sc_printf(machine, "%*s%s", indent, "",
              inside && view->is_reference && view->refcount != 1 ? "&" : "");
    if (!is_container) {
        dump_leaf(machine, view);
        return;
    }
    bool is_closure = view->type == CB_OBJECT && view->class_id == CB_CLOSURE;
    if (view->type == CB_ARRAY)
        sc_printf(machine, "array(%zu) {\n", view->length);
    else
        sc_printf(machine, "object(%s)#%" PRId64 " (%zu) {\n", sc_type_name(machine, view),
                  view->integer, is_closure ? 0 : view->length);
    if (!is_closure)
        dump_children(machine, view, inside);
    sc_printf(machine, "%*s}\n", indent, "");
}

cb_value sc_var_dump(sc_machine *machine, const sc_arguments *arguments) {
    for (uint32_t i = 0; i < arguments->count; i++) {
        cb_view view = sc_look(machine, arguments->values[i]);
        dump(machine, &view, NULL);
    }
    return cb_null();
}

static void debug_string(sc_machine *machine, const cb_view *view) {
    static const char specials[] = "\a\b\t\n\v\f\r'\\";
    static const char letters[] = "abtnvfr'\\";
    sc_printf(machine, "'");
    for (size_t i = 0; i < view->length && i < SHOWN_BYTES; i++) {
        unsigned char byte = (unsigned char)view->bytes[i];
        const char *special = memchr(specials, byte, sizeof specials - 1);
        if (special)
            sc_printf(machine, "\\%c", letters[special - specials]);
        else
            sc_printf(machine, byte < ' ' ? "\\%03o" : "%c", byte);
    }
    sc_printf(machine, "'%s", view->length > SHOWN_BYTES ? "..." : "");
}

static void debug_key(sc_machine *machine, const cb_view *parent, const cb_view *key) {
    if (parent->type == CB_OBJECT) {
        unsigned flags = flags_of(declared_property(class_of(machine, parent), key));
        sc_printf(machine, "%s $%s = ",
                  flags & SC_PRIVATE     ? "private"
                  : flags & SC_PROTECTED ? "protected"
                                         : "public",
                  key->bytes);
        return;
    }
    if (key->type == CB_INT)
        sc_printf(machine, "%" PRId64, key->integer);
    else
        debug_string(machine, key);
    sc_printf(machine, " => ");
}

static void debug(sc_machine *machine, const cb_view *view, const path *inside);

static void debug_children(sc_machine *machine, const cb_view *view, const path *outer) {
    const path inside = {outer, view->container, depth_of(outer) + 1};
    if (inside.depth > EXPANDED_LEVELS) {
        sc_printf(machine, "...");
        return;
    }
    sc_spend_step(machine);
    cb_cursor cursor = {0};
    cb_view key;
    cb_view value;
    for (int i = 0; machine->ops->child(machine->heap, view, &cursor, &key, &value); i++) {
        sc_printf(machine, "%s", i == 0 ? "" : view->type == CB_ARRAY ? ", " : "; ");
        if (i == SHOWN_CHILDREN) {
            sc_printf(machine, "...");
            return;
        }
        debug_key(machine, view, &key);
        debug(machine, &value, &inside);
    }
}

static void debug_counts(sc_machine *machine, const cb_view *view) {
    bool names_constants = machine->heap->strategy->php_version >= 70300;
    if (view->is_shared_constant && !view->is_reference && names_constants)
        sc_printf(machine, "(%s, is_ref=0)=", view->type == CB_STRING ? "interned" : "immutable");
    else
        sc_printf(machine, "(refcount=%u, is_ref=%d)=", view->refcount, view->is_reference);
}

static void debug(sc_machine *machine, const cb_view *view, const path *inside) {
    debug_counts(machine, view);
    if ((view->type == CB_ARRAY || view->type == CB_OBJECT) && is_on_path(inside, view)) {
        sc_printf(machine, "...");
    } else if (view->type == CB_ARRAY) {
        sc_printf(machine, "array (");
        debug_children(machine, view, inside);
        sc_printf(machine, ")");
    } else if (view->type == CB_OBJECT) {
        sc_printf(machine, "class %s { ", sc_type_name(machine, view));
        if (view->class_id != CB_CLOSURE)
            debug_children(machine, view, inside);
        sc_printf(machine, " }");
    } else if (view->type == CB_STRING) {
        debug_string(machine, view);
    } else if (view->type == CB_RESOURCE) {
        sc_printf(machine, "resource(%" PRId64 ") of type (stream)", view->integer);
    } else if (view->type == CB_NULL || view->type == CB_BOOL) {
        sc_printf(machine, "%s", view->type == CB_NULL ? "NULL" : view->integer ? "TRUE" : "FALSE");
    } else {
        sc_printf(machine, "%s", sc_format_immediate(sc_immediate_of(view)).text);
    }
}

static cb_view variable_named(sc_machine *machine, sc_text name) {
    const sc_function *function = machine->frame->function;
    if (name.bytes[0] == '$')
        name = (sc_text){name.bytes + 1, name.length - 1};
    uint32_t index = sc_find_name(&function->variables, name);
    cb_value variable = function->number == 0 ? cb_global(index) : cb_local(index);
    cb_view view = {.type = CB_UNDEFINED};
    if (index != SC_NOT_FOUND)
        machine->ops->peek(machine->heap, CB_WHOLE(variable), &view);
    else if (function->has_this && strcmp(name.bytes, "this") == 0)
        machine->ops->peek(machine->heap, CB_WHOLE(cb_this()), &view);
    return view;
}

cb_value sc_debug_zval(sc_machine *machine, const sc_arguments *arguments) {
    for (uint32_t i = 0; i < arguments->count; i++) {
        sc_digits room;
        sc_text name = sc_text_argument(machine, arguments, i, &room);
        cb_view view = variable_named(machine, name);
        if (view.type != CB_UNDEFINED) {
            sc_printf(machine, "%s: ", name.bytes);
            debug(machine, &view, NULL);
            sc_printf(machine, "\n");
        } else if (!sc_is_php5(machine)) {
            sc_printf(machine, "%s: no such symbol\n", name.bytes);
        }
    }
    return cb_null();
}
