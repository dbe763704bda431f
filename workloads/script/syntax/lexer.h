/*
 * Turning a script's bytes into tokens.
 *
 * A string with variables in it becomes the symbol ", its pieces, and the symbol " again. A piece
 * is a string token, or an expression's tokens between { and }, however it was written. A closing
 * tag becomes a semicolon, and text outside the tags becomes an `echo` statement.
 *
 * What is not supported becomes one symbol, which the parser refuses: <<< for a heredoc, ` for a
 * shell command, \ for a name in a namespace, ${ for that form in a string, and <? for a short tag.
 */
#ifndef CYCLEBENCH_WORKLOADS_SCRIPT_SYNTAX_LEXER_H
#define CYCLEBENCH_WORKLOADS_SCRIPT_SYNTAX_LEXER_H

#include "workloads/script/source.h"

typedef enum sc_token_kind {
    SC_TOKEN_END,
    SC_TOKEN_SYMBOL,
    SC_TOKEN_NAME,     /* a keyword too */
    SC_TOKEN_VARIABLE, /* the text has no $ */
    SC_TOKEN_NUMBER,
    SC_TOKEN_STRING /* the text has its escapes resolved */
} sc_token_kind;

typedef struct sc_token {
    sc_token_kind kind;
    uint32_t line;
    sc_text text;
    cb_value number;
} sc_token;

/* The tokens, of which the last is SC_TOKEN_END. */
const sc_token *sc_tokenise(sc_source *source, sc_text text);

/* The rest is shared by lexer.c and lexer_strings.c. */
typedef struct sc_lexer {
    sc_source *source;
    const char *at;
    const char *end; /* holds a NUL */
    uint32_t line;
    uint32_t depth; /* of strings within strings */
    sc_token *tokens;
    size_t count;
} sc_lexer;

static inline bool sc_starts_name(char byte) {
    return byte == '_' || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (unsigned char)byte >= 0x80;
}

void sc_advance(sc_lexer *lexer, size_t count); /* counts the lines that it passes */
sc_token *sc_add_token(sc_lexer *lexer, sc_token_kind kind, sc_text text);
void sc_add_symbol(sc_lexer *lexer, const char *symbol);
void sc_scan_name(sc_lexer *lexer, sc_token_kind kind); /* a variable's, from its $ */
bool sc_scan_token(sc_lexer *lexer);                    /* false at the end of the file */
/* Adds `symbol`, which is next, and passes over all up to `closer` and that too. */
void sc_skip_unsupported(sc_lexer *lexer, const char *symbol, char closer);
void sc_scan_string(sc_lexer *lexer);

#endif
