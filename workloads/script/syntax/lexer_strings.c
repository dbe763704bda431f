/* Quoted strings: their escapes, and the variables inside double quotes. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "workloads/script/syntax/lexer.h"

static bool starts_variable(const char *at) {
    return (at[0] == '$' && (sc_starts_name(at[1]) || at[1] == '{')) ||
           (at[0] == '{' && at[1] == '$');
}

/* Where plain text ends: at the closing quote, at a variable, or at the end of the file. */
static const char *end_of_text(const sc_lexer *lexer, char quote) {
    const char *at = lexer->at;
    while (at < lexer->end && *at != quote && !(quote == '"' && starts_variable(at)))
        at += *at == '\\' && at + 1 < lexer->end ? 2 : 1;
    return at;
}

static char *put_utf8(char *out, unsigned long code) {
    static const unsigned first_bits[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned more = (unsigned)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    *out++ = (char)(first_bits[more] | code >> 6 * more);
    while (more-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

/* Reads at most `most` digits, as one byte. */
static char scan_byte(sc_lexer *lexer, size_t most, int base) {
    char digits[4] = "";
    for (size_t i = 0; i < most; i++)
        if (base == 16 ? isxdigit((uint8_t)*lexer->at) : *lexer->at >= '0' && *lexer->at <= '7')
            digits[i] = *lexer->at++;
    return (char)strtoul(digits, NULL, base);
}

static char *scan_code_point(sc_lexer *lexer, char *out) {
    const char *digits = lexer->at + 2;
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    unsigned long code = strtoul(digits, NULL, 16);
    if (count == 0 || digits[count] != '}' || code > 0x10FFFF)
        sc_refuse(lexer->source, lexer->line, "syntax error: invalid \\u{...} escape");
    lexer->at = digits + count + 1;
    return put_utf8(out, code);
}

/* Writes what the escape after a backslash stands for. An unknown one keeps its backslash. */
static char *scan_escape(sc_lexer *lexer, char quote, char *out) {
    static const char letters[] = "nrtvef$";
    static const char meanings[] = "\n\r\t\v\033\f$";
    const char *at = lexer->at;
    bool is_double = quote == '"';
    const char *letter = memchr(letters, *at, sizeof letters - 1);
    if (*at == '\\' || *at == quote) {
        *out = *lexer->at++;
    } else if (is_double && letter) {
        *out = meanings[letter - letters];
        lexer->at++;
    } else if (is_double && *at >= '0' && *at <= '7') {
        *out = scan_byte(lexer, 3, 8);
    } else if (is_double && *at == 'x' && isxdigit((uint8_t)at[1])) {
        lexer->at++;
        *out = scan_byte(lexer, 2, 16);
    } else if (is_double && *at == 'u' && at[1] == '{') {
        return scan_code_point(lexer, out);
    } else {
        *out = '\\';
    }
    return out + 1;
}

/* Adds a string token for the text up to `end`. No escape is shorter than what it stands for. */
static void scan_text(sc_lexer *lexer, char quote, const char *end) {
    char *bytes = sc_allocate(lexer->source, (size_t)(end - lexer->at) + 1, 1);
    sc_token *token = sc_add_token(lexer, SC_TOKEN_STRING, (sc_text){bytes, 0});
    char *out = bytes;
    while (lexer->at < end) {
        char byte = *lexer->at;
        sc_advance(lexer, 1);
        if (byte == '\\')
            out = scan_escape(lexer, quote, out);
        else
            *out++ = byte;
    }
    token->text.length = (size_t)(out - bytes);
}

/* The key of "$a[key]". A number stays a string here; the array converts it as any key. */
static void scan_simple_key(sc_lexer *lexer) {
    sc_add_symbol(lexer, "[");
    const char *start = ++lexer->at;
    if (start[0] == '$' && sc_starts_name(start[1])) {
        sc_scan_name(lexer, SC_TOKEN_VARIABLE);
    } else {
        lexer->at += start[0] == '-' && isdigit((uint8_t)start[1]);
        while (sc_starts_name(*lexer->at) || isdigit((uint8_t)*lexer->at))
            lexer->at++;
        sc_add_token(lexer, SC_TOKEN_STRING,
                     sc_copy_text(lexer->source, start, (size_t)(lexer->at - start)));
    }
    if (lexer->at == start || *lexer->at != ']')
        sc_refuse(lexer->source, lexer->line,
                  "syntax error: a key in a string is a bare word, a number or a variable; "
                  "otherwise write {$a['key']}");
    lexer->at++;
    sc_add_symbol(lexer, "]");
}

/* $a, $a[key], $a->name or $a?->name. */
static void scan_simple_variable(sc_lexer *lexer) {
    sc_add_symbol(lexer, "{");
    sc_scan_name(lexer, SC_TOKEN_VARIABLE);
    const char *arrow = *lexer->at == '?' ? "?->" : "->";
    size_t length = strlen(arrow);
    if (*lexer->at == '[') {
        scan_simple_key(lexer);
    } else if (strncmp(lexer->at, arrow, length) == 0 && sc_starts_name(lexer->at[length])) {
        sc_add_symbol(lexer, arrow);
        lexer->at += length;
        sc_scan_name(lexer, SC_TOKEN_NAME);
    }
    sc_add_symbol(lexer, "}");
}

/* {$expression}, up to the matching brace or the end of the file. */
static void scan_braced_variable(sc_lexer *lexer) {
    if (++lexer->depth > SC_MAX_NESTING)
        sc_refuse(lexer->source, lexer->line, "nesting deeper than %d levels is not supported",
                  SC_MAX_NESTING);
    long open = 0;
    while (sc_scan_token(lexer)) {
        const sc_token *last = &lexer->tokens[lexer->count - 1];
        if (last->kind == SC_TOKEN_SYMBOL)
            open += (last->text.bytes[0] == '{') - (last->text.bytes[0] == '}');
        if (open == 0)
            break;
    }
    lexer->depth--;
}

void sc_scan_string(sc_lexer *lexer) {
    uint32_t line = lexer->line;
    char quote = *lexer->at++;
    bool has_variables = starts_variable(end_of_text(lexer, quote));
    if (has_variables)
        sc_add_symbol(lexer, "\"");
    for (;;) {
        const char *end = end_of_text(lexer, quote);
        if (end == lexer->end)
            sc_refuse(lexer->source, line, "syntax error: this string is never closed");
        if (end > lexer->at || !has_variables)
            scan_text(lexer, quote, end);
        if (*end == quote)
            break;
        if (end[1] == '{')
            sc_skip_unsupported(lexer, "${", '}');
        else if (end[0] == '{')
            scan_braced_variable(lexer);
        else
            scan_simple_variable(lexer);
    }
    lexer->at++;
    if (has_variables)
        sc_add_symbol(lexer, "\"");
}
