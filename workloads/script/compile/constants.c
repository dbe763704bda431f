/* Named constants, and folding: what PHP's compiler works out itself never runs here either. */
#include <float.h>
#include <math.h>
#include <string.h>

#include "workloads/script/compile/compiler.h"

/* Longer strings are joined at run time, so that folding cannot make a small script huge. */
enum { LONGEST_FOLDED_STRING = 4096 };

#define REAL_INIT(x)                                                                               \
    {                                                                                              \
        CB_KIND_FLOAT, { .real = (x) }                                                             \
    }

static const struct {
    const char *name;
    cb_value value;
    const char *text;
} predefined[] = {
    {"PHP_EOL", .text = "\n"},
    {"DIRECTORY_SEPARATOR", .text = "/"},
    {"PHP_INT_MAX", .value = CB_INT_INIT(INT64_MAX)},
    {"PHP_INT_MIN", .value = CB_INT_INIT(INT64_MIN)},
    {"PHP_INT_SIZE", .value = CB_INT_INIT(8)},
    {"PHP_FLOAT_DIG", .value = CB_INT_INIT(DBL_DIG)},
    {"PHP_FLOAT_EPSILON", .value = REAL_INIT(DBL_EPSILON)},
    {"PHP_FLOAT_MAX", .value = REAL_INIT(DBL_MAX)},
    {"PHP_FLOAT_MIN", .value = REAL_INIT(DBL_MIN)},
    {"INF", .value = REAL_INIT((double)INFINITY)},
    {"NAN", .value = REAL_INIT((double)NAN)},
    {"STR_PAD_LEFT", .value = CB_INT_INIT(SC_PAD_LEFT)},
    {"STR_PAD_RIGHT", .value = CB_INT_INIT(SC_PAD_RIGHT)},
    {"STR_PAD_BOTH", .value = CB_INT_INIT(SC_PAD_BOTH)},
    {"M_PI", .value = REAL_INIT(M_PI)},
    {"M_E", .value = REAL_INIT(M_E)},
};

bool sc_is_predefined(const char *name) {
    for (size_t i = 0; i < SC_COUNT_OF(predefined); i++)
        if (strcmp(name, predefined[i].name) == 0)
            return true;
    return sc_version_constant(name) ||
           sc_is_one_of(name,
                        "null true false __LINE__ __FILE__ __CLASS__ __FUNCTION__ __METHOD__");
}

static bool is_constant(const sc_node *node) {
    return node->kind == SC_NODE_VALUE || node->kind == SC_NODE_STRING;
}

static bool is_scalar(const sc_node *node) {
    return node->kind == SC_NODE_STRING || cb_is_immediate(node->value);
}

static void become_value(sc_node *node, cb_value value) {
    node->kind = SC_NODE_VALUE;
    node->value = value;
}

static void become_string(sc_node *node, sc_text text) {
    node->kind = SC_NODE_STRING;
    node->text = text;
}

static void become(sc_node *node, const sc_node *constant) {
    node->kind = constant->kind;
    node->value = constant->value;
    node->text = constant->text;
}

static void require_constant(sc_compiler *compiler, sc_node *node, const sc_class *scope) {
    if (!sc_fold(compiler, node, scope))
        SC_REFUSE(compiler, node, SC_NOT_CONSTANT);
}

static void fold_definition(sc_compiler *compiler, sc_node *node, const sc_node *definition,
                            const sc_class *scope) {
    if (definition->first->flags & SC_FOLDING)
        SC_REFUSE(compiler, node, "the constant %s refers to itself", definition->text.bytes);
    require_constant(compiler, definition->first, scope);
    become(node, definition->first);
}

static void fold_predefined(sc_compiler *compiler, sc_node *node) {
    for (size_t i = 0; i < SC_COUNT_OF(predefined); i++) {
        if (strcmp(node->text.bytes, predefined[i].name) != 0)
            continue;
        if (predefined[i].text)
            become_string(node, (sc_text){predefined[i].text, strlen(predefined[i].text)});
        else
            become_value(node, predefined[i].value);
        return;
    }
    if (!sc_version_constant(node->text.bytes))
        SC_REFUSE(compiler, node, SC_UNKNOWN_CONSTANT, node->text.bytes);
}

static void fold_name(sc_compiler *compiler, sc_node *node) {
    const char *name = node->text.bytes;
    const sc_node *definition = sc_find_item(&compiler->constants, node->text);
    if (sc_is_one_of(name, "null"))
        become_value(node, cb_null());
    else if (sc_is_one_of(name, "true false"))
        become_value(node, cb_bool(sc_is_one_of(name, "true")));
    else if (sc_is_one_of(name, "__LINE__"))
        become_value(node, cb_int(node->line));
    else if (definition)
        fold_definition(compiler, node, definition, NULL);
    else
        fold_predefined(compiler, node);
}

static void fold_class_constant(sc_compiler *compiler, sc_node *node, const sc_class *scope) {
    const sc_class *class = sc_class_named(compiler, node->first, scope);
    if (sc_is_one_of(node->text.bytes, "class")) {
        bool is_relative = sc_is_one_of(node->first->text.bytes, "self parent");
        become_string(node, class && is_relative ? class->declaration->text : node->first->text);
        return;
    }
    for (; class; class = class->parent) {
        const sc_node *definition = sc_find_item(&class->constants, node->text);
        if (definition) {
            fold_definition(compiler, node, definition, class);
            return;
        }
    }
    SC_REFUSE(compiler, node, "the constant %s::%s is not declared", node->first->text.bytes,
              node->text.bytes);
}

static sc_text text_of(sc_compiler *compiler, const sc_node *scalar) {
    if (scalar->kind == SC_NODE_STRING)
        return scalar->text;
    return sc_print_text(compiler->source, "%s", sc_format_immediate(scalar->value).text);
}

static void fold_concatenation(sc_compiler *compiler, sc_node *node) {
    sc_text left = text_of(compiler, node->first);
    sc_text right = text_of(compiler, node->second);
    size_t length = left.length + right.length;
    if (length > LONGEST_FOLDED_STRING)
        return;
    char *bytes = sc_allocate(compiler->source, length + 1, 1);
    memcpy(mempcpy(bytes, left.bytes, left.length), right.bytes, right.length);
    become_string(node, (sc_text){bytes, length});
}

static void fold_binary(sc_compiler *compiler, sc_node *node, const sc_class *scope) {
    const sc_node *a = node->first;
    const sc_node *b = node->second;
    if (!sc_fold(compiler, node->first, scope) || !sc_fold(compiler, node->second, scope) ||
        !is_scalar(a) || !is_scalar(b))
        return;
    cb_value result;
    if (node->op == SC_CONCATENATE)
        fold_concatenation(compiler, node);
    else if (sc_is_arithmetic(node->op) && a->kind == SC_NODE_VALUE && b->kind == SC_NODE_VALUE &&
             sc_is_number(a->value) && sc_is_number(b->value) &&
             !sc_calculate(node->op, a->value, b->value, &result))
        become_value(node, result);
}

static bool fold_item(sc_compiler *compiler, sc_node *item, const sc_class *scope) {
    sc_node *key = item->first;
    if (key && !(sc_fold(compiler, key, scope) &&
                 (key->kind == SC_NODE_STRING || key->value.kind == CB_KIND_INT)))
        return false;
    /* An append after the key PHP_INT_MAX is a run-time error, so such an array is not folded. */
    if (key && key->kind == SC_NODE_VALUE && key->value.integer > INT64_MAX / 2 && item->next)
        return false;
    return !(item->flags & SC_BY_REFERENCE) && sc_fold(compiler, item->second, scope);
}

static void fold_array(sc_compiler *compiler, sc_node *node, const sc_class *scope) {
    for (sc_node *item = node->first; item; item = item->next)
        if (!fold_item(compiler, item, scope))
            return;
    size_t count = sc_count_nodes(node->first);
    cb_literal_entry *entries = sc_allocate(compiler->source, count, sizeof *entries);
    cb_literal_entry *entry = entries;
    for (sc_node *item = node->first; item; item = item->next, entry++) {
        entry->key = item->first ? sc_constant(compiler, item->first, scope) : cb_none();
        entry->value = sc_constant(compiler, item->second, scope);
    }
    become_value(node, sc_add_literal(compiler, (cb_literal_spec){CB_ARRAY, count, NULL, entries}));
}

bool sc_fold(sc_compiler *compiler, sc_node *node, const sc_class *scope) {
    if (is_constant(node) || (node->flags & SC_FOLDED))
        return is_constant(node);
    if (++compiler->fold_depth > SC_MAX_NESTING)
        SC_REFUSE(compiler, node, "nesting deeper than %d levels is not supported", SC_MAX_NESTING);
    node->flags |= SC_FOLDING;
    if (node->kind == SC_NODE_CONSTANT)
        fold_name(compiler, node);
    else if (node->kind == SC_NODE_CLASS_CONSTANT)
        fold_class_constant(compiler, node, scope);
    else if (node->kind == SC_NODE_BINARY)
        fold_binary(compiler, node, scope);
    else if (node->kind == SC_NODE_ARRAY)
        fold_array(compiler, node, scope);
    node->flags ^= SC_FOLDING | SC_FOLDED;
    compiler->fold_depth--;
    return is_constant(node);
}

cb_value sc_constant(sc_compiler *compiler, sc_node *node, const sc_class *scope) {
    require_constant(compiler, node, scope);
    return node->kind == SC_NODE_STRING ? sc_string_literal(compiler, node->text) : node->value;
}
