/* The machine's output, warnings and text buffer. */
#include "workloads/script/run/machine.h"

#include <stdarg.h>
#include <stdlib.h>
#include <time.h>

int64_t sc_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SC_NANOSECONDS_PER_SECOND + now.tv_nsec;
}

void sc_print(sc_machine *machine, sc_text text) {
    if (machine->options.output)
        fwrite(text.bytes, 1, text.length, machine->options.output);
}

void sc_printf(sc_machine *machine, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (machine->options.output)
        vfprintf(machine->options.output, format, arguments);
    va_end(arguments);
}

void sc_warn(sc_machine *machine, const char *level, const char *format, ...) {
    FILE *output = machine->options.output;
    if (!output || machine->silence)
        return;
    va_list arguments;
    va_start(arguments, format);
    fprintf(output, "\n%s: ", level);
    vfprintf(output, format, arguments);
    fprintf(output, " in %s on line %u\n", machine->name, machine->at ? machine->at->line : 0);
    va_end(arguments);
}

void sc_hear_warning(void *context, const char *message, cb_value variable) {
    sc_machine *machine = context;
    const sc_unit *unit = machine->unit;
    if (variable.kind == CB_KIND_GLOBAL) {
        sc_warn(machine, "Warning", "Undefined %s %s",
                variable.index < unit->program.global_count ? "variable" : "static property",
                unit->global_names[variable.index]);
    } else if (variable.kind == CB_KIND_LOCAL) {
        sc_warn(machine, "Warning", "Undefined variable $%s",
                variable.index == CB_THIS_INDEX
                    ? "this"
                    : machine->frame->function->variables.entries[variable.index].text.bytes);
    } else {
        sc_warn(machine, "Warning", "%s", message);
    }
}

static sc_buffer *buffer_of(const sc_machine *machine) {
    return &machine->buffers[machine->destructor_depth];
}

void sc_begin_text(sc_machine *machine) { buffer_of(machine)->length = 0; }

char *sc_lengthen_text(sc_machine *machine, size_t count) {
    sc_buffer *buffer = buffer_of(machine);
    size_t length = buffer->length + count;
    if (length >= buffer->capacity) {
        size_t capacity = length + length / 2 + 256;
        char *bytes = realloc(buffer->bytes, capacity);
        if (!bytes)
            cb_raise(machine->heap, CB_OUT_OF_MEMORY, "Out of memory for a string of %zu bytes",
                     length);
        buffer->bytes = bytes;
        buffer->capacity = capacity;
        if (machine->destructor_depth > machine->deepest_buffer)
            machine->deepest_buffer = machine->destructor_depth;
    }
    buffer->length = length;
    return buffer->bytes + length - count;
}

void sc_add_text(sc_machine *machine, sc_text text) {
    memcpy(sc_lengthen_text(machine, text.length), text.bytes, text.length);
}

void sc_add_padding(sc_machine *machine, char byte, size_t count) {
    memset(sc_lengthen_text(machine, count), byte, count);
}

sc_text sc_held_text(const sc_machine *machine) {
    const sc_buffer *buffer = buffer_of(machine);
    return (sc_text){buffer->bytes ? buffer->bytes : "", buffer->length};
}

cb_value sc_new_string(sc_machine *machine, cb_value temp) {
    sc_text text = sc_held_text(machine);
    return machine->ops->new_string(machine->heap, temp, text.bytes, text.length, 1);
}

const sc_class *sc_class_of(const sc_machine *machine, uint32_t id) {
    return id < CB_STDCLASS ? machine->unit->classes.entries[id].item : NULL;
}

const char *sc_class_name(const sc_machine *machine, uint32_t id) {
    return id == CB_STDCLASS  ? "stdClass"
           : id == CB_CLOSURE ? "Closure"
                              : machine->unit->class_specs[id].name;
}

const char *sc_type_name(const sc_machine *machine, const cb_view *view) {
    static const char *const names[] = {
        [CB_UNDEFINED] = "null", [CB_NULL] = "null",        [CB_BOOL] = "bool",
        [CB_INT] = "int",        [CB_FLOAT] = "float",      [CB_STRING] = "string",
        [CB_ARRAY] = "array",    [CB_RESOURCE] = "resource"};
    return view->type == CB_OBJECT ? sc_class_name(machine, view->class_id) : names[view->type];
}

void sc_check_depth(sc_machine *machine, uint32_t depth) {
    sc_spend_step(machine);
    if (depth > SC_MAX_NESTING)
        SC_FAIL(machine, "Nesting level too deep: the limit is %d - recursive dependency?",
                SC_MAX_NESTING);
}
