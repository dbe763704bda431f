/* Functions, closures, classes and constants. Types and modifiers are read and not enforced. */
#include <string.h>

#include "workloads/script/syntax/parser.h"

#define MODIFIERS "public protected private static abstract final readonly var"

const sc_token *sc_after_attribute(const sc_token *token) {
    long open = 0;
    do {
        open += sc_token_is_one_of(token, "#[ [") - sc_token_is(token, "]");
        token++;
    } while (open > 0 && token->kind != SC_TOKEN_END);
    return token;
}

/* Attributes, such as #[AllowDynamicProperties], change nothing that is modelled. */
static void skip_attributes(sc_parser *parser) {
    while (sc_at(parser, "#["))
        parser->token = sc_after_attribute(parser->token);
}

static unsigned parse_modifiers(sc_parser *parser) {
    unsigned flags = 0;
    skip_attributes(parser);
    for (; sc_at_one_of(parser, MODIFIERS); parser->token++)
        flags |= SC_MODIFIED | (sc_at(parser, "static") ? SC_STATIC : 0) |
                 (sc_at(parser, "protected") ? SC_PROTECTED : 0) |
                 (sc_at(parser, "private") ? SC_PRIVATE : 0);
    return flags;
}

static bool at_type_part(const sc_parser *parser) {
    if (sc_at(parser, "&")) /* or else it marks a parameter as a reference */
        return parser->token[1].kind == SC_TOKEN_NAME;
    return parser->token->kind == SC_TOKEN_NAME || sc_at_one_of(parser, "? | (");
}

/* The type as it is written, or NULL if there is none. */
static sc_node *parse_type(sc_parser *parser) {
    const sc_token *first = parser->token;
    size_t length = 0;
    for (int open = 0; at_type_part(parser) || (open && sc_at(parser, ")")); parser->token++) {
        open += sc_at(parser, "(") - sc_at(parser, ")");
        length += parser->token->text.length;
        if (parser->token->kind == SC_TOKEN_NAME && parser->token[1].kind == SC_TOKEN_NAME)
            sc_unexpected(parser, "a declaration");
    }
    if (length == 0)
        return NULL;
    sc_node *type = sc_start(parser, SC_NODE_NAME);
    char *text = sc_allocate(parser->source, length + 1, 1);
    type->text = (sc_text){text, length};
    for (; first < parser->token; first++)
        text = stpcpy(text, first->text.bytes);
    return type;
}

static sc_node *parse_slot(sc_parser *parser, unsigned flags, sc_node *type) {
    sc_node *slot = sc_parse_word(parser, SC_NODE_VARIABLE);
    slot->kind = SC_NODE_SLOT;
    slot->flags = flags;
    slot->second = type;
    if (sc_accept(parser, "="))
        slot->first = sc_parse_expression(parser);
    return sc_finish(parser, slot);
}

static sc_node *parse_parameters(sc_parser *parser) {
    sc_list parameters = {0};
    sc_expect(parser, "(");
    while (sc_list_goes_on(parser, &parameters, ")")) {
        unsigned flags = parse_modifiers(parser);
        sc_node *type = parse_type(parser);
        if (sc_accept(parser, "&"))
            flags |= SC_BY_REFERENCE;
        sc_push(&parameters, parse_slot(parser, flags, type));
    }
    return parameters.head;
}

static sc_node *parse_captures(sc_parser *parser) {
    sc_list captures = {0};
    sc_expect(parser, "(");
    while (sc_list_goes_on(parser, &captures, ")")) {
        bool by_reference = sc_accept(parser, "&");
        sc_push(&captures, sc_parse_word(parser, SC_NODE_VARIABLE));
        captures.tail->flags = by_reference ? SC_BY_REFERENCE : 0;
    }
    return captures.head;
}

static sc_node *parse_arrow_body(sc_parser *parser) {
    sc_expect(parser, "=>");
    sc_node *result = sc_wrap(parser, SC_NODE_RETURN, sc_parse_expression(parser), NULL);
    sc_node *body = sc_wrap(parser, SC_NODE_BLOCK, result, NULL);
    body->value = cb_int(result->line);
    return body;
}

/* All that follows the word `function` or `fn`. */
static sc_node *parse_routine(sc_parser *parser, sc_node_kind kind, unsigned flags) {
    bool is_closure = kind == SC_NODE_CLOSURE;
    sc_node *node = is_closure ? sc_start(parser, kind) : sc_parse_word(parser, kind);
    if (is_closure)
        node->text = sc_print_text(parser->source, "{closure}");
    node->flags = flags;
    const char *outer_name = parser->function_name;
    parser->function_name = node->text.bytes;
    node->first = parse_parameters(parser);
    if (is_closure && !(flags & SC_ARROW) && sc_accept(parser, "use"))
        node->second = parse_captures(parser);
    if (sc_accept(parser, ":") && !parse_type(parser))
        sc_unexpected(parser, "a type");
    if (flags & SC_ARROW)
        node->third = parse_arrow_body(parser);
    else if (is_closure || !*parser->class_name || !sc_accept(parser, ";"))
        node->third = sc_parse_block(parser);
    parser->function_name = outer_name;
    return sc_finish(parser, node);
}

sc_node *sc_parse_closure(sc_parser *parser) {
    unsigned flags = sc_accept(parser, "static") ? SC_STATIC : 0;
    if (sc_token_is(parser->token++, "fn"))
        flags |= SC_ARROW;
    return parse_routine(parser, SC_NODE_CLOSURE, flags);
}

static void parse_constants(sc_parser *parser, sc_list *list) {
    if (parser->token->kind == SC_TOKEN_NAME && parser->token[1].kind == SC_TOKEN_NAME)
        parser->token++; /* its type */
    do {
        sc_node *constant = sc_parse_word(parser, SC_NODE_DEFINE_CONSTANT);
        sc_expect(parser, "=");
        constant->first = sc_parse_expression(parser);
        sc_push(list, sc_finish(parser, constant));
    } while (sc_accept(parser, ","));
    sc_expect(parser, ";");
}

static void parse_member(sc_parser *parser, sc_list *members) {
    unsigned flags = parse_modifiers(parser);
    if (sc_accept(parser, "function")) {
        sc_push(members, parse_routine(parser, SC_NODE_FUNCTION, flags));
    } else if (sc_accept(parser, "const")) {
        parse_constants(parser, members);
    } else if (flags) {
        sc_node *type = parse_type(parser);
        do
            sc_push(members, parse_slot(parser, flags, type));
        while (sc_accept(parser, ","));
        sc_expect(parser, ";");
    } else {
        sc_unexpected(parser, "a property, a method, a constant or '}'");
    }
}

static sc_node *parse_class(sc_parser *parser) {
    sc_node *node = sc_parse_word(parser, SC_NODE_CLASS);
    if (sc_accept(parser, "extends"))
        node->second = sc_parse_word(parser, SC_NODE_NAME);
    sc_list members = {0};
    parser->class_name = node->text.bytes;
    sc_expect(parser, "{");
    while (!sc_accept(parser, "}"))
        parse_member(parser, &members);
    parser->class_name = "";
    node->first = members.head;
    return sc_finish(parser, node);
}

bool sc_at_declaration(const sc_parser *parser) {
    if (!sc_at(parser, "function"))
        return sc_at_one_of(parser, "class abstract final readonly const #[");
    return parser->token[1 + sc_token_is(parser->token + 1, "&")].kind == SC_TOKEN_NAME;
}

/* One `const` may declare several, so it gives a block of them. */
sc_node *sc_parse_declaration(sc_parser *parser) {
    skip_attributes(parser);
    if (sc_accept(parser, "function"))
        return parse_routine(parser, SC_NODE_FUNCTION, 0);
    if (sc_accept(parser, "const")) {
        sc_list constants = {0};
        parse_constants(parser, &constants);
        return sc_wrap(parser, SC_NODE_BLOCK, constants.head, NULL);
    }
    parse_modifiers(parser);
    sc_expect(parser, "class");
    return parse_class(parser);
}
