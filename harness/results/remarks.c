/* A remark that holds for several rows is made once, with their names. */
#include "harness/results/remarks.h"

#include "harness/results/ratio.h"
#include "harness/util/text.h"

#include <string.h>

enum { NAMES_WIDTH = 48 };
#define NOTABLE_DRIFT 1.1

bool entry_is_hypothetical(const json_t *entry) {
    return json_is_true(json_object_get(entry, "hypothetical"));
}

bool entry_is_preempted(const json_t *entry) {
    return entry_is_ok(entry) &&
           2 * entry_number(entry, "preempted_repeats") >= entry_number(entry, "repeats");
}

char *entry_failure(const json_t *entry) {
    const char *message = entry_text(entry, "message");
    char *text = text_printf("%s at job %s", entry_text(entry, "status"),
                             format_count(entry_number(entry, "jobs_done")).text);
    if (strcmp(entry_text(entry, "status"), "out-of-memory") == 0)
        text_append(&text, " (limit %s, %s runs made)",
                    format_bytes(entry_number(entry, "memory_limit")).text,
                    format_count(entry_number(entry, "total_runs")).text);
    else
        text_append(&text, ": %s", message);
    text_flatten(text);
    return text;
}

static void PRINTF_LIKE(3, 4) print_line(FILE *out, const char *prefix, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = text_vprintf(format, arguments);
    va_end(arguments);
    text_flatten(line);
    fprintf(out, "%s%s\n", prefix, line);
    free(line);
}

/* "php82, php85", or the first few and a count of the others. */
static char *names_of(const json_t *rows, const json_t *chosen) {
    size_t count = json_array_size(chosen), named = 0;
    char *names = NULL;
    for (; named < count && (!names || strlen(names) < NAMES_WIDTH); named++) {
        char *label = entry_label(rows, json_array_get(chosen, named));
        text_join(&names, ", ", label);
        free(label);
    }
    if (named < count)
        text_append(&names, " and %zu more", count - named);
    return names;
}

static void file_under(json_t *by_note, const char *note, json_t *entry) {
    if (*note && !json_object_get(by_note, note))
        json_object_set_new(by_note, note, json_array());
    json_array_append(json_object_get(by_note, note), entry);
}

void remark_on_notes(const json_t *rows, const char *prefix, FILE *out) {
    json_t *by_note = json_object(), *entry, *chosen;
    const char *note;
    size_t index;
    json_array_foreach(rows, index, entry) {
        const json_t *notes = json_object_get(entry, "notes");
        if (json_is_true(json_object_get(entry, "checksum_differs")))
            file_under(by_note, "CHECKSUM DIFFERS from that of the same PHP with its own collector",
                       entry);
        if (entry_is_ok(entry))
            file_under(by_note, entry_text(entry, "message"), entry);
        for (size_t i = 0; i < json_array_size(notes); i++)
            file_under(by_note, json_string_value(json_array_get(notes, i)), entry);
    }
    json_object_foreach(by_note, note, chosen) {
        char *names = names_of(rows, chosen);
        print_line(out, prefix, "%s: %s", names, note);
        free(names);
    }
    json_decref(by_note);
}

static json_t *fastest_of(const json_t *rows, size_t *finished) {
    json_t *fastest = NULL, *entry;
    size_t index;
    json_array_foreach(rows, index, entry) {
        *finished += entry_is_ok(entry);
        if (entry_is_ok(entry) && (!fastest || entry_time_ratio(entry, fastest).median < 1))
            fastest = entry;
    }
    return fastest;
}

void remark_on_fastest(const json_t *rows, const char *prefix, FILE *out) {
    size_t finished = 0, index;
    json_t *fastest = fastest_of(rows, &finished), *entry;
    if (finished < 2)
        return;
    json_t *best = json_pack("[O]", fastest);
    bool all_have_intervals = true, all_same = true;
    json_array_foreach(rows, index, entry) {
        estimate ratio = entry_time_ratio(entry, fastest);
        if (entry == fastest || !entry_is_ok(entry) || ratio_judge(ratio) == RATIO_HIGHER)
            continue;
        all_have_intervals = all_have_intervals && !isnan(ratio.low);
        all_same = all_same && ratio_judge(ratio) == RATIO_SAME;
        json_array_append(best, entry);
    }
    char *names = json_array_size(best) == json_array_size(rows) && finished > 2
                      ? text_printf("all %zu", finished)
                      : names_of(rows, best);
    if (!all_have_intervals)
        print_line(out, prefix, "No winner named: a single repeat gives no interval.");
    else if (json_array_size(best) == 1)
        print_line(out, prefix, "Fastest: %s%s.", names,
                   entry_number(fastest, "leaked_bytes") > 0 ? ", which leaks" : "");
    else
        print_line(out, prefix, "%s %s.",
                   all_same ? "Fastest, about equally:" : "No clear winner among", names);
    free(names);
    json_decref(best);
}

/* Whether the quotient of the two medians would mislead a reader about the rounds' own ratio. */
static bool medians_mislead(const json_t *entry, const json_t *baseline) {
    double quotient =
        entry_number(baseline, "jobs_per_second") / entry_number(entry, "jobs_per_second");
    double ratio = entry_time_ratio(entry, baseline).median;
    return entry_is_ok(entry) && fabs(log(quotient / ratio)) > log(NOTABLE_DRIFT);
}

void remark_on_drift(const json_t *rows, const json_t *baseline, const char *prefix, FILE *out) {
    bool mislead = false;
    for (size_t i = 0; baseline && i < json_array_size(rows); i++)
        mislead = mislead || medians_mislead(json_array_get(rows, i), baseline);
    if (mislead)
        print_line(
            out, prefix,
            "The machine's speed varied. Go by the ratios, which compare within each round.");
}

static void append_word(char **command, const char *option, const char *word) {
    char *quoted = text_shell_word(word);
    text_append(command, " %s%s", option, quoted);
    free(quoted);
}

static char *leaks_command_for(const json_t *entry) {
    const json_t *ini = json_object_get(entry, "ini");
    char *command = text_printf("cyclebench leaks");
    append_word(&command, "-w ", entry_text(entry, "workload"));
    if (*entry_text(entry, "php_binary"))
        append_word(&command, "--php ", entry_text(entry, "php_binary"));
    for (size_t i = 0; i < json_array_size(ini); i++)
        append_word(&command, "-d ", json_string_value(json_array_get(ini, i)));
    return command;
}

void remark_on_growth(const json_t *rows, const char *prefix, FILE *out) {
    const json_t *growing = NULL;
    bool unclear = false;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *entry = json_array_get(rows, i);
        unclear = unclear || json_is_true(json_object_get(entry, "growth_unclear"));
        if (entry_number(entry, "growth_bytes_per_job") > 0)
            growing = entry;
    }
    if (growing) {
        char *command = leaks_command_for(growing);
        print_line(out, prefix, "Reachable memory grows. To see who holds it: %s", command);
        free(command);
    } else if (unclear) {
        print_line(out, prefix,
                   "Growth is unclear: the run is too short to tell a leak from a "
                   "cache or a buffer. Run more jobs.");
    }
}

void remark_on_marks(const json_t *entries, const char *prefix, FILE *out) {
    bool hypothetical = false, marked = false;
    double preempted = 0, repeats = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        hypothetical = hypothetical || entry_is_hypothetical(entry);
        marked = marked || entry_is_preempted(entry);
        if (!entry_is_ok(entry))
            continue;
        preempted += fmax(entry_number(entry, "preempted_repeats"), 0);
        repeats += fmax(entry_number(entry, "repeats"), 0);
    }
    fputs(hypothetical || preempted > 0 ? prefix : "", out);
    if (hypothetical)
        fputs(HYPOTHETICAL_MARK
              " hypothetical: the real engine cannot be compiled with this buffer\n",
              out);
    if (preempted > 0)
        fprintf(out, "%s of %s measurement%s %s preempted by other work, %s\n",
                format_count(preempted).text, format_count(repeats).text, repeats == 1 ? "" : "s",
                preempted == 1 ? "was" : "were",
                marked ? "so the times and pauses of the rows marked " PREEMPTED_MARK
                         " are too long."
                       : "too few of any row to spoil its medians.");
}
