/* The PHP that a user pastes. It decides as the runner does, and parses from PHP 5.3 on. */
#include "harness/tune/tuning.h"

#include <inttypes.h>

static char *body_of(const policy *rule) {
    if (rule->roots)
        return text_printf("    if (gc_status()['roots'] >= %" PRIu64 ") {\n"
                           "        gc_collect_cycles();\n",
                           rule->roots);
    if (rule->every)
        return text_printf("    static $jobs = 0;\n"
                           "    if (++$jobs %% %" PRIu64 " === 0) {\n"
                           "        gc_collect_cycles();\n",
                           rule->every);
    return text_printf("    static $base = 0;\n"
                       "    $base = $base ?: memory_get_usage();\n"
                       "    if (memory_get_usage() - $base >= %" PRIu64 ") { // %s\n"
                       "        gc_collect_cycles();\n"
                       "        $base = memory_get_usage();\n",
                       rule->growth, format_size_option(rule->growth).text);
}

char *policy_snippet(const policy *rule) {
    char *body = body_of(rule);
    char *snippet = text_printf("%s"
                                "function gc_after_job() { // call this after every job\n"
                                "%s"
                                "    }\n"
                                "}\n",
                                rule->gc_off ? "gc_disable(); // once, before set-up\n" : "", body);
    free(body);
    return snippet;
}
