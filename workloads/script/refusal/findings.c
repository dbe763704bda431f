/* See findings.h. */
#include "workloads/script/refusal/findings.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED = 100, MOST_LINES = 5 };

/* One unsupported thing, and the lines that it is on. */
typedef struct finding {
    const char *message;
    uint32_t order; /* in which it was found */
    uint32_t lines[MOST_LINES];
    uint32_t line_count;
    uint32_t last_line;
} finding;

void sc_add_finding(sc_source *source, sc_names *findings, uint32_t line, const char *subject,
                    const char *message) {
    uint32_t number = sc_add_name(source, findings, (sc_text){subject, strlen(subject)});
    sc_name *entry = &findings->entries[number];
    if (!entry->item) {
        entry->item = sc_allocate(source, 1, sizeof(finding));
        *(finding *)entry->item = (finding){.message = message, .order = number};
    }
    finding *found = entry->item;
    if (found->line_count && line <= found->last_line)
        return;
    if (found->line_count < MOST_LINES)
        found->lines[found->line_count] = line;
    found->line_count++;
    found->last_line = line;
}

static int compare_findings(const void *one, const void *other) {
    const finding *a = ((const sc_name *)one)->item;
    const finding *b = ((const sc_name *)other)->item;
    if (a->lines[0] != b->lines[0])
        return a->lines[0] < b->lines[0] ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

static const char *other_lines(sc_source *source, const finding *found) {
    const char *text = "";
    for (uint32_t i = 1; i < found->line_count && i < MOST_LINES; i++)
        text = sc_print_text(source, "%s%s %u", text,
                             i > 1                   ? ","
                             : found->line_count > 2 ? "; also on lines"
                                                     : "; also on line",
                             found->lines[i])
                   .bytes;
    if (found->line_count > MOST_LINES)
        text = sc_print_text(source, "%s and %u more", text, found->line_count - MOST_LINES).bytes;
    return text;
}

void sc_list_findings(sc_source *source, sc_names *findings) {
    uint32_t count = findings->count;
    bool needs_real_php = false;
    qsort(findings->entries, count, sizeof(sc_name), compare_findings);
    source->error->text[0] = '\0';
    for (uint32_t i = 0; i < count; i++) {
        const finding *found = findings->entries[i].item;
        needs_real_php |= strstr(found->message, "not supported") != NULL;
        if (i < MOST_LISTED)
            sc_add_error_line(source, found->lines[0], "%s%s", found->message,
                              other_lines(source, found));
    }
    if (count > MOST_LISTED)
        sc_add_error_line(source, 0, "and %u more", count - MOST_LISTED);
    if (needs_real_php)
        sc_add_error_line(source, 0,
                          "the models run only a part of PHP; add --inside php to run the script "
                          "in real PHP with the same collectors");
}
