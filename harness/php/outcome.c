/* The driver's last line tells most endings; the rest are told by how the process ended. */
#include "harness/php/outcome.h"

#include <math.h>
#include <string.h>

/* A limit that is reached with less than this share of it in use was lost to chunks. */
#define FULL_SHARE 0.9
#define CHUNK_BYTES (2.0 * 1024 * 1024)

static void add_to_message(measurement *found, const char *introduction, const char *more) {
    char *message = text_printf("%s%s%s", found->message, *more ? introduction : "", more);
    measurement_end(found, found->outcome, "%s", message);
    free(message);
}

/* die("why") prints its reason, and a program that gives up prints one on either stream. */
static void add_last_words(const php_reader *from, const process_result *child, bool failed) {
    const char *printed = from->report.printed;
    while ((*printed & 0xC0) == 0x80) /* the rest of a UTF-8 character that was cut */
        printed++;
    char *said = process_last_line(&child->errors);
    char *echoed = process_last_line(&(process_stream){(char *)printed, strlen(printed)});
    add_to_message(from->found,
                   ", after printing: ", (failed && *said) || !*echoed ? said : echoed);
    free(said);
    free(echoed);
}

static void end_by_exit(const php_reader *from, const process_result *child, bool set_up) {
    measurement *found = from->found;
    if (child->ending != PROCESS_EXITED) {
        measurement_end_as_process(found, child, from->cell->timeout);
        return;
    }
    found->jobs_done += set_up && !found->single_job && child->code == 0;
    if (from->cell->subject->is_program)
        measurement_end(found, OUTCOME_ERROR, "the program ended with exit status %d", child->code);
    else
        measurement_end_by_exit(found, child->code, set_up);
    add_last_words(from, child, child->code != 0);
}

/* PHP may free memory on its way out, so the chunks must still be enough to explain the failure. */
static void end_at_limit(const php_reader *from) {
    const php_report *report = &from->report;
    measurement_end(from->found, OUTCOME_OUT_OF_MEMORY, "%s", report->ending_text);
    const char *tried = strstr(report->ending_text, "allocate ");
    double wanted = tried ? strtod(tried + strlen("allocate "), NULL) : 0;
    double used = (double)report->end[END_BYTES], held = (double)report->end[END_REAL_BYTES];
    double limit = (double)from->cell->memory_limit;
    if (!tried || used + wanted > FULL_SHARE * limit || held + fmax(wanted, CHUNK_BYTES) <= limit)
        return;
    char *reason = text_printf("only %s was in use, but PHP charges memory_limit in whole chunks "
                               "of 2 MiB, and held %s of them",
                               format_bytes(used).text, format_bytes(held).text);
    add_to_message(from->found, "; ", reason);
    measurement_note(from->found, "%s", reason);
    free(reason);
}

static void end_without_memory(measurement *found, const char *message) {
    measurement_end(found, OUTCOME_ERROR,
                    "the machine ran out of memory (ulimit -v?), below memory_limit: %.*s",
                    (int)strcspn(message, "\n"), message);
}

/* PHP may have had no room left even to run the driver, or the process never started. */
static void end_silently(const php_reader *from, const process_result *child) {
    measurement *found = from->found;
    const char *errors = child->errors.bytes;
    const char *at_limit = strstr(errors, "Allowed memory size");
    const char *no_memory = strstr(errors, "Out of memory");
    if (child->ending == PROCESS_NOT_STARTED && *errors)
        measurement_end(found, OUTCOME_ERROR, "cannot write a temporary file in %s: %s", errors,
                        strerror(child->code));
    else if (child->ending == PROCESS_EXITED && at_limit)
        measurement_end(found, OUTCOME_OUT_OF_MEMORY, "%.*s", (int)strcspn(at_limit, "\n"),
                        at_limit);
    else if (child->ending == PROCESS_EXITED && no_memory)
        end_without_memory(found, no_memory);
    else
        measurement_end_as_process(found, child, from->cell->timeout);
}

void php_judge_request(const php_reader *from, const process_result *child) {
    const php_report *report = &from->report;
    measurement *found = from->found;
    switch (report->ending) {
    case ENDED_JOBS: /* what follows the last job is not measured, but our collector must survive it
                      */
        if (from->cell->strategy && child->ending == PROCESS_SIGNALLED)
            measurement_end_as_process(found, child, from->cell->timeout);
        break;
    case ENDED_SCRIPT:
        if (child->ending != PROCESS_EXITED || child->code != 0)
            end_by_exit(from, child, true);
        break;
    case ENDED_BY_EXIT:
        end_by_exit(from, child, *report->ending_text == '1');
        break;
    case ENDED_AT_LIMIT:
        end_at_limit(from);
        break;
    case ENDED_NO_MEMORY:
        end_without_memory(found, report->ending_text);
        break;
    case ENDED_BY_ERROR:
        measurement_end(found, OUTCOME_ERROR, "%s", report->ending_text);
        break;
    case ENDED_SILENTLY:
        end_silently(from, child);
        break;
    }
}
