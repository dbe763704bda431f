/* What a results file says of the machine: enough to tell two apart, and nothing personal. */
#include "harness/results/document.h"

#include "harness/util/file.h"

#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#ifdef CB_SANITIZE
#define ALLOCATOR "system, with sanitizers"
#else
#include <jemalloc/jemalloc.h>
#define ALLOCATOR "jemalloc " JEMALLOC_VERSION
#endif

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

enum { SYSTEM_FILE_LIMIT = 16 << 20 };

/* The value on the first line that has `key`, in a file of `key: value` or `key="value"`. */
static json_t *value_in(const char *path, const char *key) {
    size_t length;
    char *text = file_read(path, SYSTEM_FILE_LIMIT, &length);
    char *value = text ? strstr(text, key) : NULL;
    if (value) {
        value += strlen(key);
        value += strspn(value, " \t:=\"");
        value[strcspn(value, "\"\n")] = '\0';
    }
    json_t *found = results_text(value ? value : "");
    free(text);
    return found;
}

json_t *results_machine(void) {
    struct utsname names;
    uname(&names);
    return json_pack("{so si sI so so so ss ss%}", "cpu", value_in("/proc/cpuinfo", "model name"),
                     "cores", (int)sysconf(_SC_NPROCESSORS_ONLN), "memory_bytes",
                     (json_int_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), "os",
                     value_in("/etc/os-release", "PRETTY_NAME"), "kernel",
                     results_text(names.release), "architecture", results_text(names.machine),
                     "compiler", COMPILER, "allocator", ALLOCATOR, strcspn(ALLOCATOR, "-"));
}
