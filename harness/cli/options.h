/*
 * A table-driven command line. A wrong call never returns: it gets one line on standard error
 * that names the wrong thing and the valid choices, and exit status 2. `--help` prints the table.
 *
 *     uint64_t ops = 1000;
 *     const cli_option options[] = {
 *         {"ops", 'n', "N", "operations (default 1000)", cli_count, &ops, .least = 1},
 *         {0}};
 *     cli_words files = cli_parse(&(cli_command){"[OPTION...] FILE", "Does it.", options, 1},
 *                                 argc, argv);
 */
#ifndef CYCLEBENCH_HARNESS_CLI_OPTIONS_H
#define CYCLEBENCH_HARNESS_CLI_OPTIONS_H

#include "cyclebench/heap.h"
#include "harness/util/text.h"

enum { STATUS_DONE, STATUS_FAILED, STATUS_WRONG_CALL };

/* The most values in one list. */
#define CLI_LIST_LIMIT 64

typedef struct cli_option cli_option;
typedef void cli_reader(const cli_option *option, char *text); /* may cut up `text` */

struct cli_option {
    const char *name;     /* without the dashes; NULL ends a table */
    char letter;          /* or 0 */
    const char *argument; /* its name in the help; NULL for a flag */
    const char *help;
    cli_reader *read;
    void *target;
    uint64_t least; /* bounds on a count or a size; a `most` of 0 is QUANTITY_MAX */
    uint64_t most;
};

/* Lists need no freeing. A repeated option adds to its list, and a value given twice counts once.
 */
typedef struct cli_numbers {
    size_t count;
    uint64_t items[CLI_LIST_LIMIT];
} cli_numbers;

typedef struct cli_names {
    size_t count;
    const char *items[CLI_LIST_LIMIT];
} cli_names;

typedef struct cli_strategies {
    size_t count;
    const cb_strategy *items[CLI_LIST_LIMIT];
} cli_strategies;

/* Readers, each with the type of its target. A choice is one of the words in `argument`, which is
 * written "table|json|csv", and is stored as its position there. */
cli_reader cli_flag;          /* bool */
cli_reader cli_text;          /* const char * */
cli_reader cli_count;         /* uint64_t: 10k */
cli_reader cli_size;          /* uint64_t: 128M */
cli_reader cli_seconds;       /* double, above 0: 5ms */
cli_reader cli_choice;        /* uint64_t */
cli_reader cli_strategy;      /* const cb_strategy * */
cli_reader cli_count_list;    /* cli_numbers */
cli_reader cli_size_list;     /* cli_numbers */
cli_reader cli_choice_list;   /* cli_numbers */
cli_reader cli_name_list;     /* cli_names: split at commas, unless the whole names a file */
cli_reader cli_text_list;     /* cli_names: one item each time that the option is given */
cli_reader cli_strategy_list; /* cli_strategies; "all" is every one */

/* Gives an empty list every strategy. */
void cli_default_strategies(cli_strategies *list);

typedef struct cli_command {
    const char *usage; /* what follows "cyclebench NAME" */
    const char *about; /* may have several lines, and examples */
    const cli_option *options;
    size_t most_operands;
} cli_command;

typedef struct cli_words {
    size_t count;
    char **items;
} cli_words;

/* argv[0] is the command's name. Returns the operands, and leaves `argv` as it was. They and all
 * stored texts last until the program ends. */
cli_words cli_parse(const cli_command *command, int argc, char **argv);

/* "cyclebench: MESSAGE" on standard error, as one line. cli_fail() then exits with status 2. */
void cli_say(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void cli_fail(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
