/* See survey.h. */
#include "workloads/script/refusal/survey.h"

#include "workloads/script/compile/compiler.h"
#include "workloads/script/refusal/findings.h"
#include "workloads/script/syntax/parser.h"

/* After these, even a keyword is only a name. */
#define BEFORE_NAME "-> ?-> :: function const"
#define CLASS_WORDS "class interface trait enum"
#define BEFORE_CLASS "new extends instanceof"
/* These are neither functions nor constants. */
#define RESERVED_WORDS                                                                             \
    SC_STATEMENT_WORDS                                                                             \
    " print isset empty exit die array function fn use new clone static case from readonly"

/* Tokens that are unsupported wherever they stand. */
static const struct {
    const char *words;
    const char *what_is;
} keywords[] = {
    {"try catch finally throw", "exceptions are"},
    {"yield", "generators are"},
    {"require require_once include include_once", "loading other files is"},
    {"eval", "evaluating code is"},
    {"namespace \\", "namespaces are"},
    {"interface implements", "interfaces are"},
    {"trait insteadof", "traits are"},
    {"switch", "switch statements are"},
    {"match", "match expressions are"},
    {"list", "destructuring is"},
    {"goto", "jumps to labels are"},
    {"...", "variadic parameters, unpacking and first-class callables are"},
    {"$", "variable variables are"},
    {"<<<", "heredoc and nowdoc strings are"},
    {"`", "shell commands in backticks are"},
    {"${", "variables in this form inside a string are"},
    {"<?", "short tags are"},
    {"__halt_compiler", "halting the compiler is"},
};

typedef struct bracket {
    const sc_token *opener;
    uint32_t commas;
    bool is_class_body;
    bool is_in_function;
    bool is_binding; /* an =& has come since the statement began */
} bracket;

typedef struct survey {
    sc_source *source;
    const sc_token *first;
    const sc_token *token;
    bracket *open; /* the innermost; the outermost stands for the file */
    bool expects_class_body;
    bool expects_function_body;
    const sc_token *condition_end; /* the last ) of an `if` or a loop */
    sc_names functions;            /* that the script declares, methods too */
    sc_names classes;
    sc_names constants;
    sc_names findings;
    uint32_t first_syntax_line; /* at which the parser cannot have gone on */
} survey;

/* Tokens. */

static const sc_token nothing = {.kind = SC_TOKEN_END};

static const sc_token *before(const survey *self, const sc_token *token) {
    return token == self->first || token == &nothing ? &nothing : token - 1;
}

static const sc_token *after(const sc_token *token) {
    return token->kind == SC_TOKEN_END ? token : token + 1;
}

static bool follows(const survey *self, const char *words) {
    return sc_token_is_one_of(before(self, self->token), words);
}

static bool precedes(const survey *self, const char *words) {
    return sc_token_is_one_of(after(self->token), words);
}

static bool is_at(const survey *self, const char *words) {
    return sc_token_is_one_of(self->token, words);
}

static bool declares_function(const survey *self) {
    return follows(self, "function") ||
           (follows(self, "&") && sc_token_is(before(self, self->token - 1), "function"));
}

/* Whether a bracket after this token is an index, and not an array. */
static bool ends_operand(const survey *self, const sc_token *token) {
    return token->kind == SC_TOKEN_VARIABLE ||
           (sc_token_is_one_of(token, "] )") && token != self->condition_end) ||
           sc_token_is_one_of(before(self, token), "-> ?-> ::");
}

/* Findings. */

/* `objection` is NULL if there is none. */
static void note(survey *self, uint32_t line, const char *objection) {
    if (objection)
        sc_add_finding(self->source, &self->findings, line, objection, objection);
}

static void note_syntax(survey *self, const sc_token *at, const char *what_is, bool quotes) {
    if (at->line < self->first_syntax_line)
        self->first_syntax_line = at->line;
    sc_text message =
        quotes ? sc_print_text(self->source, "%s not supported ('%s')", what_is, at->text.bytes)
               : sc_print_text(self->source, "%s not supported", what_is);
    sc_add_finding(self->source, &self->findings, at->line, what_is, message.bytes);
}

/* Syntax. */

static const char *unsupported_keyword(const survey *self) {
    bool is_in_class = self->open->is_class_body;
    if (follows(self, BEFORE_NAME) || (self->token->kind == SC_TOKEN_NAME && precedes(self, ": =")))
        return NULL;
    for (size_t i = 0; i < SC_COUNT_OF(keywords); i++)
        if (is_at(self, keywords[i].words))
            return keywords[i].what_is;
    if (is_at(self, "use") && !follows(self, ")"))
        return is_in_class ? "traits are" : "imports are";
    if (is_at(self, "enum") && after(self->token)->kind == SC_TOKEN_NAME)
        return "enums are";
    if (is_at(self, "static") && (precedes(self, "::") || follows(self, BEFORE_CLASS)))
        return "late static binding is";
    if (is_at(self, "static") && after(self->token)->kind == SC_TOKEN_VARIABLE && !is_in_class)
        return "static variables are";
    return NULL;
}

static bool names_class_by_expression(const survey *self) {
    if (is_at(self, "new instanceof") && !follows(self, BEFORE_NAME))
        return after(self->token)->kind == SC_TOKEN_VARIABLE || precedes(self, "(");
    return precedes(self, "::") && (self->token->kind == SC_TOKEN_VARIABLE || is_at(self, ") ]"));
}

static bool declares_inside_block(const survey *self) {
    bool declares = is_at(self, "function class const") && !follows(self, BEFORE_NAME " new") &&
                    after(self->token)->kind == SC_TOKEN_NAME;
    return declares && self->open->opener && !self->open->is_class_body &&
           !sc_token_is_one_of(before(self, self->open->opener), "namespace \\") &&
           !sc_token_is(before(self, before(self, self->open->opener)), "namespace");
}

static const char *unsupported_form(const survey *self) {
    bool is_variable = self->token->kind == SC_TOKEN_VARIABLE;
    if (self->token->kind == SC_TOKEN_NAME && follows(self, "( ,") && precedes(self, ":"))
        return "named arguments are";
    if (is_at(self, "class") && follows(self, "new"))
        return "anonymous classes are";
    if (names_class_by_expression(self))
        return "a class named by an expression is";
    if (is_variable && follows(self, "-> ?-> ::") && precedes(self, "("))
        return "a method named by an expression is";
    if (is_at(self, "&") && follows(self, "function fn"))
        return "returning by reference is";
    if (is_variable && self->open->is_class_body && precedes(self, "{"))
        return "property hooks are";
    if (declares_inside_block(self))
        return "declaring a function, class or constant inside a block is";
    if (is_at(self, "declare") && precedes(self, "(") && !follows(self, BEFORE_NAME) &&
        !sc_token_is(self->token + 2, "strict_types"))
        return "a declare() of anything but strict_types is";
    return NULL;
}

/* What parses, but does not compile. */
static const char *objection_to_expression(const survey *self) {
    const sc_token *name = before(self, before(self, self->token));
    if (self->token->kind == SC_TOKEN_STRING && precedes(self, "("))
        return SC_CALLED_VALUE;
    if (is_at(self, "new") && follows(self, "=") &&
        (self->open->is_class_body || sc_token_is(before(self, name), "const")))
        return SC_NOT_CONSTANT;
    if (follows(self, "?->") && precedes(self, "= ++ --"))
        return SC_UNWRITABLE;
    return is_at(self, ";") && self->open->is_binding && follows(self, ")") ? SC_UNWRITABLE : NULL;
}

/* Names. */

static bool is_declared(const sc_names *names, sc_text name) {
    return sc_find_name(names, name) != SC_NOT_FOUND;
}

/* Types are not checked, and only its capitals tell a constant from one. */
static bool looks_like_constant(const survey *self) {
    sc_text name = self->token->text;
    return !strpbrk(name.bytes, "abcdefghijklmnopqrstuvwxyz") &&
           !follows(self, BEFORE_NAME " " CLASS_WORDS " implements use as namespace goto") &&
           !precedes(self, "{ = ::") && after(self->token)->kind != SC_TOKEN_VARIABLE &&
           !is_declared(&self->classes, name) && !self->open->is_class_body &&
           !is_at(self, RESERVED_WORDS);
}

static const char *objection_to_name(const survey *self) {
    sc_text name = self->token->text;
    if (declares_function(self))
        return self->open->is_class_body ? sc_objection_to_method(self->source, name) : NULL;
    if (follows(self, "-> ?->"))
        return is_declared(&self->functions, name) || !precedes(self, "(")
                   ? NULL
                   : sc_objection_to_method_call(self->source, name);
    if (follows(self, BEFORE_NAME))
        return NULL;
    if (follows(self, BEFORE_CLASS) || precedes(self, "::"))
        return is_declared(&self->classes, name) ||
                       is_at(self, "stdClass Closure self parent static class")
                   ? NULL
                   : sc_print_text(self->source, SC_UNKNOWN_CLASS, name.bytes).bytes;
    if (precedes(self, "("))
        return is_declared(&self->functions, name) || sc_builtin_named(name.bytes) ||
                       is_at(self, RESERVED_WORDS)
                   ? NULL
                   : sc_print_text(self->source, SC_UNKNOWN_FUNCTION, name.bytes).bytes;
    if (looks_like_constant(self) && !is_declared(&self->constants, name) &&
        !sc_is_predefined(name.bytes))
        return sc_print_text(self->source, SC_UNKNOWN_CONSTANT, name.bytes).bytes;
    return NULL;
}

static void find_declarations(survey *self) {
    for (self->token = self->first; self->token->kind != SC_TOKEN_END; self->token++) {
        sc_names *names = self->token->kind != SC_TOKEN_NAME                ? NULL
                          : declares_function(self)                         ? &self->functions
                          : follows(self, CLASS_WORDS)                      ? &self->classes
                          : precedes(self, "=") && !follows(self, "-> ?->") ? &self->constants
                                                                            : NULL;
        if (names)
            sc_add_name(self->source, names, self->token->text);
    }
}

/* Brackets. Each check is made at the closing one. */

static void check_builtin_call(survey *self, const bracket *closed) {
    const sc_token *name = before(self, closed->opener);
    const sc_token *first = closed->opener + 1;
    const sc_builtin *builtin =
        name->kind == SC_TOKEN_NAME ? sc_builtin_named(name->text.bytes) : NULL;
    if (!builtin || sc_token_is_one_of(before(self, name), BEFORE_NAME " new") ||
        sc_token_is(first, "..."))
        return;
    note(self, name->line,
         sc_objection_to_count(self->source, builtin, closed->commas + !follows(self, "( ,")));
    if (first->kind == SC_TOKEN_VARIABLE ||
        (first->kind == SC_TOKEN_STRING && sc_token_is_one_of(first + 1, ", )")))
        note(self, name->line,
             sc_objection_to_argument(self->source, builtin, 0,
                                      first->kind == SC_TOKEN_STRING ? first->text.bytes : NULL));
}

/* Whether the [...] that ends here is assigned to. */
static bool destructures(const survey *self, const sc_token *outside) {
    const sc_token *enclosing = self->open->opener;
    if (precedes(self, ")") && enclosing && sc_token_is(before(self, enclosing), "foreach"))
        return sc_token_is_one_of(outside, "as =>");
    return precedes(self, "=") && !ends_operand(self, outside);
}

static void close_bracket(survey *self) {
    const bracket *closed = self->open--;
    const sc_token *outside = before(self, closed->opener);
    if (is_at(self, ")") && sc_token_is_one_of(outside, "if elseif while for foreach")) {
        self->condition_end = self->token;
        if (precedes(self, ":"))
            note_syntax(self, outside, "the alternative syntax for blocks is", false);
    } else if (is_at(self, ")")) {
        check_builtin_call(self, closed);
    } else if (is_at(self, "]") && destructures(self, outside)) {
        note_syntax(self, closed->opener, "destructuring is", false);
    } else if (is_at(self, "]") && precedes(self, "(") && !ends_operand(self, outside)) {
        note(self, self->token->line, SC_CALLED_VALUE);
    }
}

static bool is_in_function(const survey *self) {
    return self->expects_function_body || self->open->is_in_function;
}

static void open_bracket(survey *self) {
    bool is_brace = is_at(self, "{");
    self->open[1] = (bracket){.opener = self->token,
                              .is_class_body = is_brace && self->expects_class_body,
                              .is_in_function = is_in_function(self)};
    self->open++;
    if (is_brace)
        self->expects_class_body = self->expects_function_body = false;
}

static void follow_brackets(survey *self) {
    if (is_at(self, "( [ {"))
        open_bracket(self);
    else if (is_at(self, ") ] }") && self->open->opener)
        close_bracket(self);
    else if (is_at(self, ","))
        self->open->commas++;
    else if (is_at(self, ";"))
        self->expects_class_body = self->expects_function_body = self->open->is_binding = false;
    else if (is_at(self, "&") && follows(self, "="))
        self->open->is_binding = true;
    else if (is_at(self, CLASS_WORDS) && !follows(self, BEFORE_NAME))
        self->expects_class_body = true;
    else if (is_at(self, "function"))
        self->expects_function_body = true;
}

/* Nothing inside an attribute matters. */
static void pass_attribute(survey *self) {
    const sc_token *start = self->token;
    self->token = sc_after_attribute(start);
    if (is_at(self, "fn") || (is_at(self, "function") && precedes(self, "(")))
        note_syntax(self, start, "attributes on a closure are", false);
}

static void look_at_token(survey *self) {
    const sc_token *token = self->token;
    const char *keyword = unsupported_keyword(self);
    const char *form = unsupported_form(self);
    note(self, token->line, objection_to_expression(self));
    if (keyword || form)
        note_syntax(self, token, keyword ? keyword : form, keyword);
    else if (token->kind == SC_TOKEN_NAME)
        note(self, token->line, objection_to_name(self));
    else if (token->kind == SC_TOKEN_VARIABLE && !follows(self, "::") && !self->open->is_class_body)
        note(self, token->line,
             sc_objection_to_variable(self->source, token->text, !is_in_function(self)));
    follow_brackets(self);
}

void sc_survey(sc_source *source, const sc_token *tokens) {
    survey self = {.source = source,
                   .first = tokens,
                   .functions.ignores_case = true,
                   .classes.ignores_case = true,
                   .first_syntax_line = UINT32_MAX};
    find_declarations(&self);
    self.open = sc_allocate(source, (size_t)(self.token - tokens) + 1, sizeof(bracket));
    for (self.token = tokens; self.token->kind != SC_TOKEN_END;) {
        if (is_at(&self, "#[")) {
            pass_attribute(&self);
        } else {
            look_at_token(&self);
            self.token++;
        }
    }
    /* A refusal at or after unsupported syntax is only the parser failing on that syntax. */
    if (source->refusal_line < self.first_syntax_line)
        note(&self, source->refusal_line, source->refusal_reason);
    sc_list_findings(source, &self.findings);
}
