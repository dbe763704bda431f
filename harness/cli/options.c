/* Walks a command line with getopt_long(), from a table that is also the help. */
#include "harness/cli/options.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

enum { OPERAND = 1, FIRST_LONG_CODE = 256, HELP_COLUMN = 28 };

static void PRINTF_LIKE(1, 0) say(const char *format, va_list arguments) {
    char *message = text_vprintf(format, arguments);
    text_flatten(message);
    fprintf(stderr, "cyclebench: %s\n", message);
    free(message);
}

void cli_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

static _Noreturn void leave(int status) { _Exit(fflush(NULL) == 0 ? status : STATUS_FAILED); }

void cli_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    leave(STATUS_WRONG_CALL);
}

static void print_option(const cli_option *option) {
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    width += printf("--%s %s", option->name, option->argument ? option->argument : "");
    if (width >= HELP_COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
}

static _Noreturn void print_help(const cli_command *command, const char *name) {
    printf("Usage: cyclebench %s %s\n\n%s\n\nOptions:\n", name, command->usage, command->about);
    for (const cli_option *option = command->options; option->name; option++)
        print_option(option);
    print_option(&(cli_option){.name = "help", .letter = 'h', .help = "show this help"});
    leave(STATUS_DONE);
}

static _Noreturn void refuse_option(const cli_command *command, const char *word) {
    char *choices = NULL;
    for (const cli_option *option = command->options; option->name; option++)
        text_append(&choices, "--%s, ", option->name);
    cli_fail("unknown option '%s'; choose from %s--help", word, choices ? choices : "");
}

static const cli_option *option_with_code(const cli_command *command, int code) {
    for (const cli_option *option = command->options; option->name; option++)
        if (code == FIRST_LONG_CODE + (option - command->options) ||
            (code != 0 && code == option->letter))
            return option;
    return NULL;
}

/* getopt_long() takes abbreviations, which a later release's new option would break. */
static bool spells_out(const char *word, const cli_option *option) {
    return strncmp(word, "--", 2) != 0 || strcspn(word + 2, "=") == strlen(option->name);
}

/* Copies that readers may cut up and that outlive the parse. */
static void *keep(void *block) {
    static void **kept;
    static size_t count;
    kept = grow_array(kept, count, sizeof *kept);
    return kept[count++] = must(block);
}

/* `earlier` holds each option's last value so far. */
static void apply(const cli_command *command, int code, const char *word, const char **earlier) {
    bool wrong = code == '?' || code == ':';
    const cli_option *option = option_with_code(command, wrong ? optopt : code);
    if (!option || !spells_out(word, option))
        refuse_option(command, word);
    if (wrong && option->argument)
        cli_fail("--%s needs a value: %s", option->name, option->argument);
    if (wrong)
        cli_fail("--%s takes no value", option->name);
    const char **before = &earlier[option - command->options];
    if (optarg && *before && strcmp(*before, optarg) != 0 && !cli_reads_list(option))
        cli_say("--%s takes one value: using '%s', not '%s'", option->name, optarg, *before);
    *before = optarg;
    option->read(option, optarg ? keep(strdup(optarg)) : NULL);
}

static size_t option_count(const cli_command *command) {
    size_t count = 0;
    while (command->options[count].name)
        count++;
    return count;
}

static struct option *describe_for_getopt(const cli_command *command, char **letters) {
    size_t count = option_count(command);
    struct option *longs = allocate_array(count + 2, sizeof *longs);
    text_append(letters, "-:h");
    for (size_t i = 0; i < count; i++) {
        const cli_option *option = &command->options[i];
        longs[i] = (struct option){option->name, option->argument ? required_argument : no_argument,
                                   NULL, FIRST_LONG_CODE + (int)i};
        if (option->letter)
            text_append(letters, "%c%s", option->letter, option->argument ? ":" : "");
    }
    longs[count] = (struct option){"help", no_argument, NULL, 'h'};
    return longs;
}

static cli_words parse(const cli_command *command, int argc, char **argv, bool leading) {
    char *letters = NULL;
    struct option *longs = describe_for_getopt(command, &letters);
    const char **earlier = allocate_array(option_count(command), sizeof *earlier);
    cli_words operands = {0, keep(calloc((size_t)argc, sizeof(char *)))};
    optind = 0;
    for (int at = 1, code; !(leading && operands.count > 0) &&
                           (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;
         at = optind) {
        if (code == 'h')
            print_help(command, argv[0]);
        if (code == OPERAND)
            operands.items[operands.count++] = optarg;
        else
            apply(command, code, argv[at], earlier);
    }
    while (optind < argc)
        operands.items[operands.count++] = argv[optind++];
    free(letters);
    free(longs);
    free(earlier);
    return operands;
}

cli_words cli_parse(const cli_command *command, int argc, char **argv) {
    cli_words operands = parse(command, argc, argv, false);
    if (operands.count > command->most_operands)
        cli_fail("unexpected argument '%s'; usage: cyclebench %s %s",
                 operands.items[command->most_operands], argv[0], command->usage);
    return operands;
}

cli_words cli_parse_leading(const cli_command *command, int argc, char **argv) {
    return parse(command, argc, argv, true);
}

cli_words cli_take_program(int *argc, char **argv) {
    for (int at = 1; at < *argc; at++) {
        if (strcmp(argv[at], "--") == 0) {
            cli_words program = {(size_t)(*argc - at - 1), argv + at + 1};
            *argc = at;
            return program;
        }
    }
    return (cli_words){0};
}
