/* Statements, other than declarations. */
#include "workloads/script/syntax/parser.h"

/* Expressions with commas between them, and the symbol that ends them. */
static sc_node *parse_expressions(sc_parser *parser, const char *closer) {
    sc_list expressions = {0};
    while (sc_list_goes_on(parser, &expressions, closer))
        sc_push(&expressions, sc_parse_expression(parser));
    return expressions.head;
}

static sc_node *parse_condition(sc_parser *parser) {
    sc_expect(parser, "(");
    sc_node *condition = sc_parse_expression(parser);
    sc_expect(parser, ")");
    return condition;
}

sc_node *sc_parse_block(sc_parser *parser) {
    sc_node *block = sc_start(parser, SC_NODE_BLOCK);
    sc_list statements = {0};
    sc_expect(parser, "{");
    while (!sc_at(parser, "}") && parser->token->kind != SC_TOKEN_END)
        sc_push(&statements, sc_parse_statement(parser));
    block->first = statements.head;
    block->value = cb_int(parser->token->line);
    sc_expect(parser, "}");
    return sc_finish(parser, block);
}

/* A row of `else if` is one flat list, so its length is no nesting. */
static void parse_if(sc_parser *parser, sc_node *node) {
    sc_list branches = {0};
    bool has_condition = true;
    for (;;) {
        sc_node *condition = has_condition ? parse_condition(parser) : NULL;
        sc_push(&branches, sc_wrap(parser, SC_NODE_BRANCH, condition, sc_parse_statement(parser)));
        if (has_condition && sc_accept(parser, "else"))
            has_condition = sc_accept(parser, "if");
        else if (!has_condition || !sc_accept(parser, "elseif"))
            break;
    }
    node->first = branches.head;
}

static void parse_while(sc_parser *parser, sc_node *node) {
    node->second = parse_condition(parser);
    node->fourth = sc_parse_statement(parser);
}

static void parse_do(sc_parser *parser, sc_node *node) {
    node->fourth = sc_parse_statement(parser);
    sc_expect(parser, "while");
    node->second = parse_condition(parser);
    sc_expect(parser, ";");
}

static void parse_for(sc_parser *parser, sc_node *node) {
    sc_expect(parser, "(");
    node->first = parse_expressions(parser, ";");
    node->second = parse_expressions(parser, ";");
    node->third = parse_expressions(parser, ")");
    node->fourth = sc_parse_statement(parser);
}

static void parse_loop_value(sc_parser *parser, sc_node *node) {
    if (sc_accept(parser, "&"))
        node->flags |= SC_BY_REFERENCE;
    node->third = sc_parse_chain(parser);
}

static void parse_foreach(sc_parser *parser, sc_node *node) {
    sc_expect(parser, "(");
    node->first = sc_parse_expression(parser);
    sc_expect(parser, "as");
    parse_loop_value(parser, node);
    if (!(node->flags & SC_BY_REFERENCE) && sc_accept(parser, "=>")) {
        node->second = node->third;
        parse_loop_value(parser, node);
    }
    sc_expect(parser, ")");
    node->fourth = sc_parse_statement(parser);
}

static void parse_jump(sc_parser *parser, sc_node *node) {
    node->value = parser->token->kind == SC_TOKEN_NUMBER ? parser->token++->number : cb_int(1);
    sc_expect(parser, ";");
}

static void parse_return(sc_parser *parser, sc_node *node) {
    if (!sc_at(parser, ";"))
        node->first = sc_parse_expression(parser);
    sc_expect(parser, ";");
}

static void parse_echo(sc_parser *parser, sc_node *node) {
    if (sc_at(parser, ";"))
        sc_unexpected(parser, "an expression");
    node->first = parse_expressions(parser, ";");
}

static void parse_unset(sc_parser *parser, sc_node *node) {
    sc_expect(parser, "(");
    node->first = parse_expressions(parser, ")");
    sc_expect(parser, ";");
}

static void parse_global(sc_parser *parser, sc_node *node) {
    sc_list variables = {0};
    while (sc_list_goes_on(parser, &variables, ";"))
        sc_push(&variables, sc_parse_word(parser, SC_NODE_VARIABLE));
    node->first = variables.head;
}

static void parse_declare(sc_parser *parser, sc_node *node) {
    (void)node;
    sc_expect(parser, "(");
    sc_expect(parser, "strict_types");
    sc_expect(parser, "=");
    sc_expect_kind(parser, SC_TOKEN_NUMBER, "0 or 1");
    sc_expect(parser, ")");
    sc_expect(parser, ";");
}

static const struct {
    const char *keyword;
    sc_node_kind kind;
    void (*parse)(sc_parser *parser, sc_node *node);
} statements[] = {
    {"if", SC_NODE_IF, parse_if},
    {"while", SC_NODE_FOR, parse_while},
    {"do", SC_NODE_DO, parse_do},
    {"for", SC_NODE_FOR, parse_for},
    {"foreach", SC_NODE_FOREACH, parse_foreach},
    {"break", SC_NODE_BREAK, parse_jump},
    {"continue", SC_NODE_CONTINUE, parse_jump},
    {"return", SC_NODE_RETURN, parse_return},
    {"echo", SC_NODE_ECHO, parse_echo},
    {"unset", SC_NODE_UNSET, parse_unset},
    {"global", SC_NODE_GLOBAL, parse_global},
    {"declare", SC_NODE_BLOCK, parse_declare},
};

static sc_node *parse_any_statement(sc_parser *parser) {
    if (sc_at(parser, "{"))
        return sc_parse_block(parser);
    if (sc_accept(parser, ";"))
        return sc_start(parser, SC_NODE_BLOCK);
    for (size_t i = 0; i < SC_COUNT_OF(statements); i++) {
        if (sc_at(parser, statements[i].keyword)) {
            sc_node *node = sc_start(parser, statements[i].kind);
            parser->token++;
            statements[i].parse(parser, node);
            return sc_finish(parser, node);
        }
    }
    sc_node *expression = sc_parse_expression(parser);
    sc_expect(parser, ";");
    return expression;
}

sc_node *sc_parse_statement(sc_parser *parser) {
    sc_descend(parser);
    sc_node *statement = parse_any_statement(parser);
    sc_ascend(parser);
    return statement;
}
