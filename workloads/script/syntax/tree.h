/*
 * The syntax tree. Each child may be the head of a list, linked by `next`.
 *
 * No tree is higher than SC_MAX_NESTING, so whatever walks one may recurse.
 */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_SYNTAX_TREE_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_SYNTAX_TREE_H

#include <string.h>

#include "workloads/script/number.h"
#include "workloads/script/syntax/lexer.h"

/* The comments name `first`, `second`, `third` and `fourth`; a child in brackets may be NULL. */
typedef enum sc_node_kind {
    SC_NODE_VALUE,           /* `value`: an immediate, or the literal of a folded array */
    SC_NODE_STRING,          /* `text` */
    SC_NODE_TEMPLATE,        /* pieces */
    SC_NODE_ARRAY,           /* [items] */
    SC_NODE_ITEM,            /* [key], value */
    SC_NODE_CONSTANT,        /* `text` */
    SC_NODE_CLASS_CONSTANT,  /* class; `text` */
    SC_NODE_VARIABLE,        /* `text` */
    SC_NODE_STATIC_PROPERTY, /* class; `text` */
    SC_NODE_ELEMENT,         /* base, [key] */
    SC_NODE_PROPERTY,        /* base, name */
    SC_NODE_BINARY,          /* left, right; `op` */
    SC_NODE_NOT,             /* operand */
    SC_NODE_CAST,            /* operand; `type` */
    SC_NODE_BIT_NOT,         /* operand */
    SC_NODE_SILENCE,         /* operand */
    SC_NODE_TERNARY,         /* condition, [then], else */
    SC_NODE_INSTANCEOF,      /* operand, class */
    SC_NODE_ISSET,           /* operand */
    SC_NODE_EMPTY,           /* operand */
    SC_NODE_CLOSURE,         /* [parameters], [captured variables], body */

    /* Expressions from here on may change variables or run other code. */
    SC_NODE_ASSIGN,         /* target, value */
    SC_NODE_BIND,           /* target, source */
    SC_NODE_COMPOUND,       /* target, value; `op` */
    SC_NODE_PRE_INCREMENT,  /* target; `op` adds or subtracts */
    SC_NODE_POST_INCREMENT, /* the same */
    SC_NODE_CALL,           /* -, [arguments]; `text` */
    SC_NODE_VALUE_CALL,     /* callee, [arguments] */
    SC_NODE_METHOD_CALL,    /* object, [arguments]; `text` */
    SC_NODE_STATIC_CALL,    /* class, [arguments]; `text` */
    SC_NODE_NEW,            /* class, [arguments] */
    SC_NODE_CLONE,          /* operand */
    SC_NODE_PRINT,          /* operand */
    SC_NODE_EXIT,           /* [status] */

    SC_NODE_BLOCK,    /* [statements], expressions too; `value` is the closing line */
    SC_NODE_ECHO,     /* expressions */
    SC_NODE_IF,       /* branches */
    SC_NODE_BRANCH,   /* [condition], body */
    SC_NODE_FOR,      /* [starts], [conditions], [steps], body; a `while` too */
    SC_NODE_DO,       /* -, condition, -, body */
    SC_NODE_FOREACH,  /* subject, [key], value, body */
    SC_NODE_BREAK,    /* `value` levels */
    SC_NODE_CONTINUE, /* the same */
    SC_NODE_RETURN,   /* [result] */
    SC_NODE_UNSET,    /* targets */
    SC_NODE_GLOBAL,   /* variables */

    SC_NODE_FUNCTION,        /* [parameters], -, [body]; `text` */
    SC_NODE_CLASS,           /* [members], [parent]; `text` */
    SC_NODE_SLOT,            /* a parameter or a property: [default], [type]; `text` */
    SC_NODE_DEFINE_CONSTANT, /* value; `text` */
    SC_NODE_NAME             /* of a class or a type: `text` */
} sc_node_kind;

enum {
    SC_BY_REFERENCE = 1 << 0, /* an item, a parameter, a capture, or a foreach's value */
    SC_NULLSAFE = 1 << 1,
    SC_ARROW = 1 << 2,
    SC_STATIC = 1 << 3,
    SC_PROTECTED = 1 << 4,
    SC_PRIVATE = 1 << 5,
    SC_MODIFIED = 1 << 6,    /* has any modifier, which promotes a parameter */
    SC_HAS_EFFECTS = 1 << 7, /* it or a part of it may change variables or run other code */
    SC_FOLDING = 1 << 8,     /* the compiler's marks */
    SC_FOLDED = 1 << 9
};

typedef struct sc_node {
    sc_node_kind kind;
    sc_operator op;
    cb_type type;
    uint32_t line;
    uint32_t height;
    unsigned flags;
    sc_text text;
    cb_value value;
    struct sc_node *first, *second, *third, *fourth;
    struct sc_node *next;
} sc_node;

/* The script's top level, as a block. */
sc_node *sc_parse(sc_source *source, const sc_token *tokens);

static inline bool sc_is_step(const sc_node *node) {
    return node->kind == SC_NODE_ELEMENT || node->kind == SC_NODE_PROPERTY;
}

/* Whether it names something that can be assigned to. */
static inline bool sc_is_place(const sc_node *node) {
    return node->kind == SC_NODE_VARIABLE || node->kind == SC_NODE_STATIC_PROPERTY ||
           sc_is_step(node);
}

static inline bool sc_is_call(const sc_node *node) {
    return node->kind >= SC_NODE_CALL && node->kind <= SC_NODE_STATIC_CALL;
}

/* Of a variable or a parameter. */
static inline bool sc_is_this(const sc_node *node) { return strcmp(node->text.bytes, "this") == 0; }

static inline uint32_t sc_count_nodes(const sc_node *list) {
    uint32_t count = 0;
    for (; list; list = list->next)
        count++;
    return count;
}

#endif
