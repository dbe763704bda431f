/* The built-in functions that show and control the collector and the heap's memory. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "cyclebench/memory.h"
#include "workloads/script/run/builtins.h"

/* About what a command-line PHP has allocated when a script starts. */
enum { STARTUP_BYTES = 384 * 1024 };

/* PHP's root buffer doubles up to the step, and then grows by it. */
enum { FIRST_BUFFER_SIZE = 16384, BUFFER_STEP = 131072, LARGEST_BUFFER_SIZE = 1 << 30 };

cb_value sc_collect(sc_machine *machine, const sc_arguments *arguments) {
    (void)arguments;
    return cb_int((int64_t)machine->ops->collect(machine->heap));
}

static void switch_gc(sc_machine *machine, bool enabled) {
    machine->workload->tried_gc_enable |= enabled;
    if (!enabled || !machine->workload->holds_gc_off)
        machine->ops->enable_gc(machine->heap, enabled);
}

cb_value sc_enable_gc(sc_machine *machine, const sc_arguments *arguments) {
    (void)arguments;
    switch_gc(machine, true);
    return cb_null();
}

cb_value sc_disable_gc(sc_machine *machine, const sc_arguments *arguments) {
    (void)arguments;
    switch_gc(machine, false);
    return cb_null();
}

cb_value sc_is_gc_enabled(sc_machine *machine, const sc_arguments *arguments) {
    (void)arguments;
    return cb_bool(sc_status(machine).gc_enabled);
}

/* The slots that PHP's root buffer would have grown to. Slot 0 holds no root. */
static cb_value buffer_size(const cb_status *status) {
    uint64_t size = FIRST_BUFFER_SIZE;
    while (size <= status->roots || size < status->threshold || size < status->most_roots)
        size += size < BUFFER_STEP ? size : BUFFER_STEP;
    return cb_int((int64_t)size);
}

static cb_value seconds(int64_t nanoseconds) {
    return cb_float((double)nanoseconds / (double)SC_NANOSECONDS_PER_SECOND);
}

static bool has_status_key(const sc_machine *machine, int64_t key) {
    return machine->heap->strategy->php_version >= 80300 || key == SC_LITERAL_ROOTS ||
           (key >= SC_LITERAL_RUNS && key <= SC_LITERAL_THRESHOLD);
}

cb_value sc_gc_status(sc_machine *machine, const sc_arguments *arguments) {
    cb_status status = sc_status(machine);
    const cb_value figures[] = {
        [SC_LITERAL_RUNNING] = cb_bool(status.gc_running),
        [SC_LITERAL_PROTECTED] = cb_bool(status.gc_protected),
        [SC_LITERAL_FULL] = cb_bool(status.roots >= LARGEST_BUFFER_SIZE),
        [SC_LITERAL_RUNS] = cb_int((int64_t)status.runs),
        [SC_LITERAL_COLLECTED] = cb_int((int64_t)status.collected),
        [SC_LITERAL_THRESHOLD] = cb_int((int64_t)status.threshold),
        [SC_LITERAL_BUFFER_SIZE] = buffer_size(&status),
        [SC_LITERAL_ROOTS] = cb_int((int64_t)status.roots),
        [SC_LITERAL_APPLICATION_TIME] = seconds(sc_nanoseconds() - machine->started_at),
        [SC_LITERAL_COLLECTOR_TIME] = seconds((int64_t)status.pause_nanoseconds),
        [SC_LITERAL_DESTRUCTOR_TIME] = seconds(machine->collector_destructor_nanoseconds),
        [SC_LITERAL_FREE_TIME] = seconds((int64_t)status.free_nanoseconds)};
    cb_value array = machine->ops->new_array(machine->heap, arguments->result, 1);
    for (int64_t key = 0; key < (int64_t)SC_COUNT_OF(figures); key++)
        if (has_status_key(machine, key))
            machine->ops->assign(machine->heap, CB_AT(array, cb_element(cb_literal(key))),
                                 figures[key]);
    return array;
}

/* What PHP has taken from the system: a heap's own figure, or at least whole blocks of its size. */
static uint64_t system_bytes(const sc_machine *machine, uint64_t bytes, uint64_t real_bytes) {
    uint64_t block = sc_is_php5(machine) ? 256 * 1024 : 2 * 1024 * 1024;
    return real_bytes >= STARTUP_BYTES + bytes ? real_bytes
                                               : ((STARTUP_BYTES + bytes) / block + 1) * block;
}

static cb_value usage(sc_machine *machine, const sc_arguments *arguments, uint64_t bytes,
                      uint64_t real_bytes) {
    return cb_int((int64_t)(sc_flag_argument(machine, arguments, 0)
                                ? system_bytes(machine, bytes, real_bytes)
                                : STARTUP_BYTES + bytes));
}

cb_value sc_memory_usage(sc_machine *machine, const sc_arguments *arguments) {
    cb_status status = sc_status(machine);
    return usage(machine, arguments, status.bytes, status.real_bytes);
}

cb_value sc_peak_usage(sc_machine *machine, const sc_arguments *arguments) {
    cb_peaks peaks = cb_recent_peaks(machine->heap);
    return usage(machine, arguments, peaks.bytes, peaks.real_bytes);
}

cb_value sc_reset_peak_usage(sc_machine *machine, const sc_arguments *arguments) {
    (void)arguments;
    cb_reset_peaks(machine->heap);
    return cb_null();
}

cb_value sc_free_caches(sc_machine *machine, const sc_arguments *arguments) {
    (void)arguments;
    return cb_int((int64_t)cb_free_cached_pages(machine->heap));
}

static const char size_units[] = "KMG";

/* As php.ini reads a size: the integer that it starts with, times the unit that it ends with. */
static int64_t parse_size(sc_text text) {
    int64_t size = strtoll(text.bytes, NULL, 0);
    while (text.length > 1 && isspace((uint8_t)text.bytes[text.length - 1]))
        text.length--;
    int last = text.length ? toupper((uint8_t)text.bytes[text.length - 1]) : 0;
    const char *unit = last ? strchr(size_units, last) : NULL;
    if (unit && __builtin_mul_overflow(size, INT64_C(1024) << 10 * (unit - size_units), &size))
        return -1;
    return size;
}

/* The limit as php.ini would have it. */
static sc_digits format_limit(uint64_t limit) {
    sc_digits digits = {"-1"};
    size_t unit = 0;
    for (; limit && limit % 1024 == 0 && size_units[unit]; unit++)
        limit /= 1024;
    char suffix[2] = "";
    if (unit)
        suffix[0] = size_units[unit - 1];
    if (limit)
        snprintf(digits.text, sizeof digits.text, "%" PRIu64 "%s", limit, suffix);
    return digits;
}

/* False, with PHP's warning, if the heap already takes more. */
static bool set_memory_limit(sc_machine *machine, int64_t limit) {
    machine->workload->tried_memory_limit = true;
    if (machine->workload->holds_memory_limit)
        return true;
    cb_status status = sc_status(machine);
    uint64_t used = system_bytes(machine, status.bytes, status.real_bytes);
    if (limit >= 0 && (uint64_t)limit < used) {
        sc_warn(machine, "Warning",
                "Failed to set memory limit to %" PRId64 " bytes (Current memory usage is %" PRIu64
                " bytes)",
                limit, used);
        return false;
    }
    cb_set_memory_limit(machine->heap, limit < 0 ? 0 : (uint64_t)limit);
    return true;
}

static cb_value change_memory_limit(sc_machine *machine, cb_value result, sc_text value) {
    sc_digits *as_set = &machine->limit_as_set;
    sc_digits old = as_set->text[0] ? *as_set : format_limit(cb_memory_limit(machine->heap));
    if (!set_memory_limit(machine, parse_size(value)))
        return cb_bool(false);
    snprintf(as_set->text, sizeof as_set->text, "%s",
             value.length < sizeof as_set->text ? value.bytes : "");
    return machine->ops->new_string(machine->heap, result, old.text, strlen(old.text), 1);
}

/* The compiler has seen to it that the name is memory_limit or zend.enable_gc. */
cb_value sc_ini_set(sc_machine *machine, const sc_arguments *arguments) {
    sc_digits room;
    bool is_limit =
        strcmp(sc_text_argument(machine, arguments, 0, &room).bytes, "memory_limit") == 0;
    sc_text value = sc_text_argument(machine, arguments, 1, &room);
    if (is_limit)
        return change_memory_limit(machine, arguments->result, value);
    const char *old = sc_status(machine).gc_enabled ? "1" : "0";
    switch_gc(machine,
              sc_is_one_of(value.bytes, "on yes true") || strtoll(value.bytes, NULL, 10) != 0);
    return machine->ops->new_string(machine->heap, arguments->result, old, 1, 1);
}
