/* The parser's entry, and its tools. survey.c has the words for syntax that it lacks. */
#include "workloads/script/syntax/parser.h"

#include <strings.h>

void sc_push(sc_list *list, sc_node *node) {
    *(list->tail ? &list->tail->next : &list->head) = node;
    list->tail = node;
}

static bool is_word(const sc_token *token) {
    return token->kind == SC_TOKEN_SYMBOL || token->kind == SC_TOKEN_NAME;
}

bool sc_token_is(const sc_token *token, const char *text) {
    return is_word(token) && strcasecmp(token->text.bytes, text) == 0;
}

bool sc_at(const sc_parser *parser, const char *text) { return sc_token_is(parser->token, text); }

bool sc_token_is_one_of(const sc_token *token, const char *words) {
    return is_word(token) && sc_is_one_of(token->text.bytes, words);
}

bool sc_at_one_of(const sc_parser *parser, const char *words) {
    return sc_token_is_one_of(parser->token, words);
}

bool sc_accept(sc_parser *parser, const char *text) {
    bool is_there = sc_at(parser, text);
    parser->token += is_there;
    return is_there;
}

void sc_expect(sc_parser *parser, const char *text) {
    if (!sc_accept(parser, text))
        sc_unexpected(parser, sc_print_text(parser->source, "'%s'", text).bytes);
}

sc_text sc_expect_kind(sc_parser *parser, sc_token_kind kind, const char *description) {
    if (parser->token->kind != kind)
        sc_unexpected(parser, description);
    return parser->token++->text;
}

bool sc_list_goes_on(sc_parser *parser, const sc_list *list, const char *closer) {
    if (list->head && !sc_accept(parser, ",")) {
        sc_expect(parser, closer);
        return false;
    }
    return !sc_accept(parser, closer);
}

void sc_unexpected(sc_parser *parser, const char *expected) {
    const sc_token *token = parser->token;
    if (token->kind == SC_TOKEN_END || token->kind == SC_TOKEN_STRING)
        sc_refuse(parser->source, token->line, "syntax error: expected %s, found %s", expected,
                  token->kind == SC_TOKEN_END ? "the end of the file" : "a string");
    sc_refuse(parser->source, token->line, "syntax error: expected %s, found '%s%.60s'", expected,
              token->kind == SC_TOKEN_VARIABLE ? "$" : "", token->text.bytes);
}

static void check_nesting(sc_parser *parser, uint32_t levels) {
    if (levels > SC_MAX_NESTING)
        sc_refuse(parser->source, parser->token->line,
                  "nesting deeper than %d levels is not supported", SC_MAX_NESTING);
}

void sc_descend(sc_parser *parser) { check_nesting(parser, ++parser->depth); }
void sc_ascend(sc_parser *parser) { parser->depth--; }

sc_node *sc_start(sc_parser *parser, sc_node_kind kind) {
    sc_node *node = sc_allocate(parser->source, 1, sizeof *node);
    node->kind = kind;
    node->line = parser->token->line;
    return node;
}

static void measure_children(sc_node *node, const sc_node *list) {
    for (; list; list = list->next) {
        if (list->height >= node->height)
            node->height = list->height + 1;
        if (node->kind != SC_NODE_CLOSURE)
            node->flags |= list->flags & SC_HAS_EFFECTS;
    }
}

sc_node *sc_finish(sc_parser *parser, sc_node *node) {
    measure_children(node, node->first);
    measure_children(node, node->second);
    measure_children(node, node->third);
    measure_children(node, node->fourth);
    if (node->kind >= SC_NODE_ASSIGN)
        node->flags |= SC_HAS_EFFECTS;
    check_nesting(parser, node->height);
    return node;
}

sc_node *sc_wrap(sc_parser *parser, sc_node_kind kind, sc_node *first, sc_node *second) {
    sc_node *node = sc_start(parser, kind);
    if (first)
        node->line = first->line;
    node->first = first;
    node->second = second;
    return sc_finish(parser, node);
}

sc_node *sc_parse_word(sc_parser *parser, sc_node_kind kind) {
    sc_node *node = sc_start(parser, kind);
    node->text = kind == SC_NODE_VARIABLE ? sc_expect_kind(parser, SC_TOKEN_VARIABLE, "a variable")
                                          : sc_expect_kind(parser, SC_TOKEN_NAME, "a name");
    return node;
}

sc_node *sc_parse(sc_source *source, const sc_token *tokens) {
    sc_parser parser = {source, tokens, 0, "", ""};
    sc_list statements = {0};
    while (parser.token->kind != SC_TOKEN_END)
        sc_push(&statements, sc_at_declaration(&parser) ? sc_parse_declaration(&parser)
                                                        : sc_parse_statement(&parser));
    return sc_wrap(&parser, SC_NODE_BLOCK, statements.head, NULL);
}
