/* What the parts of the recursive-descent parser share. */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_SYNTAX_PARSER_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_SYNTAX_PARSER_H

#include "workloads/script/syntax/lexer.h"
#include "workloads/script/syntax/tree.h"

/* No expression starts with one of these. */
#define SC_STATEMENT_WORDS                                                                         \
    "if else elseif while do for foreach as break continue return echo unset global class "        \
    "const declare extends instanceof and or xor public protected private var abstract final"

typedef struct sc_parser {
    sc_source *source;
    const sc_token *token; /* the next one; never passes the end */
    uint32_t depth;
    const char *class_name; /* for __CLASS__ and its like; "" outside any */
    const char *function_name;
} sc_parser;

/* A list that is built in order. All zeroes is empty. */
typedef struct sc_list {
    sc_node *head;
    sc_node *tail;
} sc_list;

void sc_push(sc_list *list, sc_node *node);

/* Symbols and keywords are matched by their text, in any letter case. */
bool sc_token_is(const sc_token *token, const char *text);
bool sc_token_is_one_of(const sc_token *token, const char *words);
bool sc_at(const sc_parser *parser, const char *text);
bool sc_at_one_of(const sc_parser *parser, const char *words);
bool sc_accept(sc_parser *parser, const char *text);
void sc_expect(sc_parser *parser, const char *text);
sc_text sc_expect_kind(sc_parser *parser, sc_token_kind kind, const char *description);

/* Before each item of a list with commas: false, having passed `closer`, once the list ends. */
bool sc_list_goes_on(sc_parser *parser, const sc_list *list, const char *closer);

/* Refuses the next token, as a syntax error. */
_Noreturn void sc_unexpected(sc_parser *parser, const char *expected);

/* Every recursion of the parser passes these. */
void sc_descend(sc_parser *parser);
void sc_ascend(sc_parser *parser);

/* A node at the next token's line. sc_finish() follows, once it has its children. */
sc_node *sc_start(sc_parser *parser, sc_node_kind kind);
sc_node *sc_finish(sc_parser *parser, sc_node *node);
sc_node *sc_wrap(sc_parser *parser, sc_node_kind kind, sc_node *first, sc_node *second);
sc_node *sc_parse_word(sc_parser *parser, sc_node_kind kind); /* a name or a variable */

sc_node *sc_parse_expression(sc_parser *parser);
sc_node *sc_parse_chain(sc_parser *parser); /* a primary with its [..], ->.. and (..) */
sc_node *sc_parse_statement(sc_parser *parser);
sc_node *sc_parse_block(sc_parser *parser);
sc_node *sc_parse_closure(sc_parser *parser);
sc_node *sc_parse_declaration(sc_parser *parser);
bool sc_at_declaration(const sc_parser *parser);
/* The token after the attribute that starts at `token`, or the end. */
const sc_token *sc_after_attribute(const sc_token *token);

#endif
