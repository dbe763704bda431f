/* Tags, comments, names, numbers and symbols. */
#include "workloads/script/syntax/lexer.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "workloads/script/number.h"

/* Longest first. */
static const char *const symbols[] = {"===", "!==", "<=>", "**=", "<<=", ">>=", "?\?=", "?->",
                                      "...", "==",  "!=",  "<>",  "<=",  ">=",  "&&",   "||",
                                      "++",  "--",  "+=",  "-=",  "*=",  "/=",  ".=",   "%=",
                                      "&=",  "|=",  "^=",  "<<",  ">>",  "**",  "??",   "->",
                                      "=>",  "::",  "#[",  "(",   ")",   "[",   "]",    "{",
                                      "}",   ";",   ",",   "=",   "+",   "-",   "*",    "/",
                                      "%",   ".",   "<",   ">",   "!",   "~",   "&",    "|",
                                      "^",   "?",   ":",   "@",   "$",   "\\"};

static bool looks_at(const sc_lexer *lexer, const char *text) {
    return strncasecmp(lexer->at, text, strlen(text)) == 0;
}

void sc_advance(sc_lexer *lexer, size_t count) {
    for (; count > 0; count--, lexer->at++)
        lexer->line += sc_ends_line(lexer->at);
}

sc_token *sc_add_token(sc_lexer *lexer, sc_token_kind kind, sc_text text) {
    lexer->tokens = sc_grow(lexer->source, lexer->tokens, lexer->count, sizeof *lexer->tokens);
    lexer->tokens[lexer->count] = (sc_token){.kind = kind, .line = lexer->line, .text = text};
    return &lexer->tokens[lexer->count++];
}

void sc_add_symbol(sc_lexer *lexer, const char *symbol) {
    sc_add_token(lexer, SC_TOKEN_SYMBOL, (sc_text){symbol, strlen(symbol)});
}

static void skip_newline(sc_lexer *lexer) {
    sc_advance(lexer, looks_at(lexer, "\r\n") ? 2 : *lexer->at == '\n' || *lexer->at == '\r');
}

/* Text outside the tags, and the opening tag after it. False if there is no such tag. */
static bool scan_outside(sc_lexer *lexer) {
    const char *tag = memmem(lexer->at, (size_t)(lexer->end - lexer->at), "<?", 2);
    size_t length = (size_t)((tag ? tag : lexer->end) - lexer->at);
    if (length) {
        sc_add_symbol(lexer, "echo");
        sc_add_token(lexer, SC_TOKEN_STRING, sc_copy_text(lexer->source, lexer->at, length));
        sc_add_symbol(lexer, ";");
        sc_advance(lexer, length);
    }
    if (!tag)
        return false;
    if (looks_at(lexer, "<?=")) {
        sc_add_symbol(lexer, "echo");
        sc_advance(lexer, 3);
    } else if (looks_at(lexer, "<?php") && (tag + 5 == lexer->end || isspace((uint8_t)tag[5]))) {
        sc_advance(lexer, 5);
    } else {
        sc_add_symbol(lexer, "<?");
        sc_advance(lexer, 2);
    }
    return true;
}

static void skip_line_comment(sc_lexer *lexer) {
    while (lexer->at < lexer->end && *lexer->at != '\n' && *lexer->at != '\r' &&
           !looks_at(lexer, "?>"))
        lexer->at++;
}

static void skip_block_comment(sc_lexer *lexer) {
    const char *close = memmem(lexer->at + 2, (size_t)(lexer->end - lexer->at - 2), "*/", 2);
    if (!close)
        sc_refuse(lexer->source, lexer->line, "syntax error: this comment is never closed");
    sc_advance(lexer, (size_t)(close + 2 - lexer->at));
}

static void skip_space(sc_lexer *lexer) {
    for (;;) {
        sc_advance(lexer, strspn(lexer->at, " \t\r\n"));
        if (looks_at(lexer, "//") || (lexer->at[0] == '#' && lexer->at[1] != '['))
            skip_line_comment(lexer);
        else if (looks_at(lexer, "/*"))
            skip_block_comment(lexer);
        else
            return;
    }
}

static size_t name_length(const char *name) {
    size_t length = 0;
    while (sc_starts_name(name[length]) || isdigit((uint8_t)name[length]))
        length++;
    return length;
}

void sc_scan_name(sc_lexer *lexer, sc_token_kind kind) {
    lexer->at += kind == SC_TOKEN_VARIABLE;
    const char *start = lexer->at;
    lexer->at += name_length(start);
    sc_add_token(lexer, kind, sc_copy_text(lexer->source, start, (size_t)(lexer->at - start)));
}

/* Passes over digits, with single underscores between them. */
static void skip_digits(sc_lexer *lexer, int (*is_digit)(int)) {
    while (is_digit((uint8_t)*lexer->at))
        lexer->at += lexer->at[1] == '_' && is_digit((uint8_t)lexer->at[2]) ? 2 : 1;
}

static void skip_decimal(sc_lexer *lexer) {
    skip_digits(lexer, isdigit);
    if (*lexer->at == '.') {
        lexer->at++;
        skip_digits(lexer, isdigit);
    }
    if (!looks_at(lexer, "e"))
        return;
    const char *exponent = lexer->at + 1 + (lexer->at[1] == '+' || lexer->at[1] == '-');
    if (isdigit((uint8_t)*exponent)) {
        lexer->at = exponent;
        skip_digits(lexer, isdigit);
    }
}

/* An integer in base 2, 8 or 16; a float if it does not fit. */
static cb_value number_in_base(sc_lexer *lexer, const char *digits, int base) {
    cb_value number = cb_int(0);
    do {
        const char *all = "0123456789abcdef";
        const char *digit = memchr(all, tolower((uint8_t)*digits), (size_t)base);
        if (!digit)
            sc_refuse(lexer->source, lexer->line, "syntax error: invalid number in base %d", base);
        sc_calculate(SC_MULTIPLY, number, cb_int(base), &number);
        sc_calculate(SC_ADD, number, cb_int(digit - all), &number);
    } while (*++digits);
    return number;
}

static void scan_number(sc_lexer *lexer) {
    const char *start = lexer->at;
    int base = looks_at(lexer, "0x")   ? 16
               : looks_at(lexer, "0b") ? 2
               : looks_at(lexer, "0o") ? 8
                                       : 0;
    if (base) {
        lexer->at += 2;
        skip_digits(lexer, base == 16 ? isxdigit : isdigit);
    } else {
        skip_decimal(lexer);
    }
    char *digits = sc_allocate(lexer->source, (size_t)(lexer->at - start) + 1, 1);
    size_t length = 0;
    for (; start < lexer->at; start++)
        if (*start != '_')
            digits[length++] = *start;
    cb_value number;
    if (base)
        number = number_in_base(lexer, digits + 2, base);
    else if (digits[0] == '0' && !strpbrk(digits, ".eE"))
        number = number_in_base(lexer, digits, 8);
    else
        sc_parse_number(digits, length, &number);
    sc_add_token(lexer, SC_TOKEN_NUMBER, (sc_text){digits, length})->number = number;
}

void sc_skip_unsupported(sc_lexer *lexer, const char *symbol, char closer) {
    sc_add_symbol(lexer, symbol);
    sc_advance(lexer, strlen(symbol));
    const char *close = memchr(lexer->at, closer, (size_t)(lexer->end - lexer->at));
    sc_advance(lexer, (size_t)((close ? close + 1 : lexer->end) - lexer->at));
}

/* Up to the line that starts with its label, or to the end of the file. */
static void skip_heredoc(sc_lexer *lexer) {
    sc_add_symbol(lexer, "<<<");
    const char *label = lexer->at + strspn(lexer->at, "< \t'\"");
    size_t length = name_length(label);
    while (lexer->at < lexer->end) {
        bool ends_line = sc_ends_line(lexer->at);
        sc_advance(lexer, 1);
        if (!ends_line)
            continue;
        lexer->at += strspn(lexer->at, " \t");
        if (name_length(lexer->at) == length && memcmp(lexer->at, label, length) == 0) {
            lexer->at += length;
            return;
        }
    }
}

static void scan_symbol(sc_lexer *lexer) {
    for (size_t i = 0; i < SC_COUNT_OF(symbols); i++) {
        if (symbols[i][0] == *lexer->at && looks_at(lexer, symbols[i])) {
            sc_add_symbol(lexer, symbols[i]);
            lexer->at += strlen(symbols[i]);
            return;
        }
    }
    sc_refuse(lexer->source, lexer->line, "syntax error: unexpected byte 0x%02X",
              (uint8_t)*lexer->at);
}

/* \strlen is strlen; any other backslash in a name belongs to a namespace. */
static void scan_global_name(sc_lexer *lexer) {
    lexer->at += *lexer->at == '\\';
    if (lexer->at[name_length(lexer->at)] != '\\') {
        sc_scan_name(lexer, SC_TOKEN_NAME);
        return;
    }
    sc_add_symbol(lexer, "\\");
    for (lexer->at += name_length(lexer->at); *lexer->at == '\\';)
        lexer->at += 1 + name_length(lexer->at + 1);
}

bool sc_scan_token(sc_lexer *lexer) {
    skip_space(lexer);
    const char *at = lexer->at;
    if (at == lexer->end)
        return false;
    if (looks_at(lexer, "?>")) {
        sc_add_symbol(lexer, ";");
        lexer->at += 2;
        skip_newline(lexer);
        scan_outside(lexer);
    } else if (at[0] == '$' && sc_starts_name(at[1])) {
        sc_scan_name(lexer, SC_TOKEN_VARIABLE);
    } else if (sc_starts_name(at[at[0] == '\\'])) {
        scan_global_name(lexer);
    } else if (isdigit((uint8_t)at[at[0] == '.'])) {
        scan_number(lexer);
    } else if (at[0] == '\'' || at[0] == '"') {
        sc_scan_string(lexer);
    } else if (at[0] == '`') {
        sc_skip_unsupported(lexer, "`", '`');
    } else if (looks_at(lexer, "<<<")) {
        skip_heredoc(lexer);
    } else {
        scan_symbol(lexer);
    }
    return true;
}

const sc_token *sc_tokenise(sc_source *source, sc_text text) {
    sc_lexer lexer = {
        .source = source, .at = text.bytes, .end = text.bytes + text.length, .line = 1};
    if (looks_at(&lexer, "\xFF\xFE") || looks_at(&lexer, "\xFE\xFF"))
        sc_refuse(source, 1, "UTF-16 is not supported; save the file as UTF-8");
    if (looks_at(&lexer, "\xEF\xBB\xBF"))
        lexer.at += 3;
    if (looks_at(&lexer, "#!")) {
        lexer.at += strcspn(lexer.at, "\r\n");
        skip_newline(&lexer);
    }
    if (!scan_outside(&lexer))
        sc_refuse(source, 1, "there is no <?php tag, so this is not a PHP script");
    while (sc_scan_token(&lexer)) {
    }
    sc_add_token(&lexer, SC_TOKEN_END, (sc_text){"", 0});
    return lexer.tokens;
}
