/* Expressions with operators, by precedence climbing over PHP 8's table. */
#include "workloads/script/syntax/parser.h"

/* Loosest first. */
typedef enum level {
    WORD_OR,
    WORD_XOR,
    WORD_AND,
    ASSIGNMENT,
    TERNARY,
    COALESCE,
    OR,
    AND,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    EQUALITY,
    ORDER,
    CONCATENATION,
    SHIFT,
    SUM,
    PRODUCT,
    INSTANCEOF,
    POWER,
    CLONE
} level;

typedef struct binary_operator {
    const char *symbol;
    const char *assigning; /* its compound assignment, or NULL */
    level level;
    sc_operator op;
} binary_operator;

static const binary_operator operators[] = {
    {"or", NULL, WORD_OR, SC_OR},
    {"xor", NULL, WORD_XOR, SC_XOR},
    {"and", NULL, WORD_AND, SC_AND},
    {"??", "?\?=", COALESCE, SC_COALESCE},
    {"||", NULL, OR, SC_OR},
    {"&&", NULL, AND, SC_AND},
    {"|", "|=", BIT_OR, SC_BIT_OR},
    {"^", "^=", BIT_XOR, SC_BIT_XOR},
    {"&", "&=", BIT_AND, SC_BIT_AND},
    {"==", NULL, EQUALITY, SC_EQUAL},
    {"!=", NULL, EQUALITY, SC_NOT_EQUAL},
    {"<>", NULL, EQUALITY, SC_NOT_EQUAL},
    {"===", NULL, EQUALITY, SC_IDENTICAL},
    {"!==", NULL, EQUALITY, SC_NOT_IDENTICAL},
    {"<=>", NULL, EQUALITY, SC_SPACESHIP},
    {"<", NULL, ORDER, SC_LESS},
    {"<=", NULL, ORDER, SC_LESS_OR_EQUAL},
    {">", NULL, ORDER, SC_GREATER},
    {">=", NULL, ORDER, SC_GREATER_OR_EQUAL},
    {".", ".=", CONCATENATION, SC_CONCATENATE},
    {"<<", "<<=", SHIFT, SC_SHIFT_LEFT},
    {">>", ">>=", SHIFT, SC_SHIFT_RIGHT},
    {"+", "+=", SUM, SC_ADD},
    {"-", "-=", SUM, SC_SUBTRACT},
    {"*", "*=", PRODUCT, SC_MULTIPLY},
    {"/", "/=", PRODUCT, SC_DIVIDE},
    {"%", "%=", PRODUCT, SC_MODULO},
    {"**", "**=", POWER, SC_POWER},
};

static const struct {
    const char *words;
    cb_type type;
} casts[] = {{"int integer", CB_INT}, {"float double", CB_FLOAT}, {"bool boolean", CB_BOOL},
             {"string", CB_STRING},   {"array", CB_ARRAY},        {"object", CB_OBJECT}};

static sc_node *parse_from(sc_parser *parser, level loosest);

static const binary_operator *next_operator(const sc_parser *parser, bool assigning) {
    for (size_t i = 0; i < SC_COUNT_OF(operators); i++) {
        const char *symbol = assigning ? operators[i].assigning : operators[i].symbol;
        if (symbol && sc_at(parser, symbol))
            return &operators[i];
    }
    return NULL;
}

static sc_node *operation(sc_parser *parser, sc_node_kind kind, sc_operator op, sc_node *left,
                          sc_node *right) {
    sc_node *node = sc_wrap(parser, kind, left, right);
    node->op = op;
    return node;
}

/* An assignment takes the place just before it, whatever is to the left: !$a = f() assigns. */
static sc_node *parse_assignment(sc_parser *parser) {
    sc_node *target = sc_parse_chain(parser);
    if (!sc_is_place(target))
        return target;
    if (sc_accept(parser, "=")) {
        if (sc_accept(parser, "&"))
            return sc_wrap(parser, SC_NODE_BIND, target, sc_parse_chain(parser));
        return sc_wrap(parser, SC_NODE_ASSIGN, target, parse_from(parser, ASSIGNMENT));
    }
    if (sc_at_one_of(parser, "++ --")) {
        sc_operator op = sc_token_is(parser->token++, "++") ? SC_ADD : SC_SUBTRACT;
        return operation(parser, SC_NODE_POST_INCREMENT, op, target, NULL);
    }
    const binary_operator *compound = next_operator(parser, true);
    if (!compound)
        return target;
    parser->token++;
    return operation(parser, SC_NODE_COMPOUND, compound->op, target,
                     parse_from(parser, ASSIGNMENT));
}

/* Passes over a cast, if one is next. */
static cb_type accept_cast(sc_parser *parser) {
    const sc_token *token = parser->token;
    if (!sc_at(parser, "(") || token[1].kind != SC_TOKEN_NAME || !sc_token_is(&token[2], ")"))
        return CB_UNDEFINED;
    for (size_t i = 0; i < SC_COUNT_OF(casts); i++) {
        if (sc_is_one_of(token[1].text.bytes, casts[i].words)) {
            parser->token += 3;
            return casts[i].type;
        }
    }
    return CB_UNDEFINED;
}

static sc_node *parse_prefixed(sc_parser *parser) {
    static const struct {
        const char *symbol;
        sc_node_kind kind;
        level operand;
    } prefixes[] = {{"!", SC_NODE_NOT, INSTANCEOF},
                    {"~", SC_NODE_BIT_NOT, POWER},
                    {"@", SC_NODE_SILENCE, POWER},
                    {"clone", SC_NODE_CLONE, CLONE},
                    {"print", SC_NODE_PRINT, ASSIGNMENT}};
    for (size_t i = 0; i < SC_COUNT_OF(prefixes); i++)
        if (sc_accept(parser, prefixes[i].symbol))
            return sc_wrap(parser, prefixes[i].kind, parse_from(parser, prefixes[i].operand), NULL);
    if (sc_at_one_of(parser, "+ -")) { /* PHP multiplies, too */
        sc_node *sign = sc_start(parser, SC_NODE_VALUE);
        sign->value = cb_int(sc_token_is(parser->token++, "+") ? 1 : -1);
        return operation(parser, SC_NODE_BINARY, SC_MULTIPLY, parse_from(parser, POWER), sign);
    }
    if (sc_at_one_of(parser, "++ --")) {
        sc_operator op = sc_token_is(parser->token++, "++") ? SC_ADD : SC_SUBTRACT;
        return operation(parser, SC_NODE_PRE_INCREMENT, op, sc_parse_chain(parser), NULL);
    }
    cb_type type = accept_cast(parser);
    if (type == CB_UNDEFINED)
        return parse_assignment(parser);
    sc_node *cast = sc_wrap(parser, SC_NODE_CAST, parse_from(parser, POWER), NULL);
    cast->type = type;
    return cast;
}

/* Only a row of ?: may go without parentheses. */
static sc_node *parse_ternaries(sc_parser *parser, sc_node *condition) {
    bool follows_full = false;
    for (bool is_first = true; sc_accept(parser, "?"); is_first = false) {
        bool is_full = !sc_at(parser, ":");
        if (follows_full || (is_full && !is_first))
            sc_refuse(parser->source, parser->token->line,
                      "syntax error: a ternary after a ternary needs parentheses");
        follows_full = is_full;
        sc_node *node = sc_wrap(parser, SC_NODE_TERNARY, condition,
                                is_full ? sc_parse_expression(parser) : NULL);
        sc_expect(parser, ":");
        node->third = parse_from(parser, COALESCE);
        condition = sc_finish(parser, node);
    }
    return condition;
}

static sc_node *parse_binary(sc_parser *parser, sc_node *left, const binary_operator *binary) {
    parser->token++;
    bool groups_right = binary->level == COALESCE || binary->level == POWER;
    sc_node *right = parse_from(parser, groups_right ? binary->level : binary->level + 1);
    const binary_operator *next = next_operator(parser, false);
    if (next && next->level == binary->level && (next->level == EQUALITY || next->level == ORDER))
        sc_unexpected(parser, "parentheses around a comparison");
    return operation(parser, SC_NODE_BINARY, binary->op, left, right);
}

static sc_node *parse_from(sc_parser *parser, level loosest) {
    sc_descend(parser);
    sc_node *left = parse_prefixed(parser);
    for (;;) {
        const binary_operator *binary = next_operator(parser, false);
        if (binary && binary->level >= loosest) {
            left = parse_binary(parser, left, binary);
        } else if (loosest <= TERNARY && sc_at(parser, "?")) {
            left = parse_ternaries(parser, left);
        } else if (loosest <= INSTANCEOF && sc_accept(parser, "instanceof")) {
            left = sc_wrap(parser, SC_NODE_INSTANCEOF, left, sc_parse_word(parser, SC_NODE_NAME));
        } else {
            sc_ascend(parser);
            return left;
        }
    }
}

sc_node *sc_parse_expression(sc_parser *parser) { return parse_from(parser, WORD_OR); }
