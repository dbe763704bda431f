/* Opening a script, and its face as a workload. */
#include "workloads/script/script.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "cyclebench/memory.h"
#include "workloads/script/refusal/survey.h"
#include "workloads/script/run/builtins.h"

#define MAX_FILE_BYTES ((size_t)SC_MAX_FILE_MIB << 20)

typedef struct script {
    cb_workload workload;
    sc_source source;
    sc_text text;
    const sc_token *tokens; /* until they have been surveyed */
    sc_unit unit;
    sc_machine machine;
    const sc_function *job;
    char location[1024];
} script;

static void reset(script *self, cb_heap *heap) {
    sc_machine *machine = &self->machine;
    const sc_function *top_level = self->unit.functions[0];
    machine->heap = heap;
    machine->ops = heap->ops;
    machine->at = NULL;
    machine->frame = machine->frames;
    *machine->frame = (sc_frame){.function = top_level,
                                 .registers = machine->registers,
                                 .end = machine->registers + top_level->slot_count};
    machine->steps_left = machine->options.step_limit ? machine->options.step_limit : UINT64_MAX;
    machine->silence = 0;
    machine->destructor_depth = 0;
    machine->exit_status = 0;
    machine->started_at = sc_nanoseconds();
    machine->collector_destructor_nanoseconds = 0;
    machine->is_timing_destructor = false;
    machine->limit_as_set.text[0] = '\0';
    self->workload.exited = false;
    sc_seed(&machine->twister, 0);
    cb_reset_peaks(heap);
}

static void set_up(cb_workload *workload, cb_heap *heap) {
    script *self = (script *)workload;
    reset(self, heap);
    if (self->job)
        sc_run_top_level(&self->machine);
}

static void run_job(cb_workload *workload, cb_heap *heap, int64_t n) {
    script *self = (script *)workload;
    (void)heap;
    if (workload->exited)
        return;
    if (self->job)
        sc_run_job(&self->machine, self->job, n);
    else
        sc_run_top_level(&self->machine);
}

uint32_t cb_script_line(const cb_workload *workload) {
    const sc_instruction *at = ((const script *)workload)->machine.at;
    return at ? at->line : 0;
}

int cb_script_exit_status(const cb_workload *workload) {
    return ((const script *)workload)->machine.exit_status;
}

const char *cb_script_class_name(const cb_workload *workload, uint32_t class_id) {
    return sc_class_name(&((const script *)workload)->machine, class_id);
}

const char *cb_script_global_name(const cb_workload *workload, uint32_t index) {
    return ((const script *)workload)->unit.global_names[index];
}

const char *cb_script_function_name(const cb_workload *workload) {
    const sc_frame *frame = ((const script *)workload)->machine.frame;
    return frame ? frame->function->name : NULL;
}

uint32_t cb_script_closure_line(const cb_workload *workload, uint32_t closure_code) {
    return ((const script *)workload)->unit.functions[closure_code]->declaration->line;
}

const char *cb_script_line_text(const cb_workload *workload, uint32_t line, size_t *length) {
    sc_text text = ((const script *)workload)->text;
    const char *at = text.bytes;
    for (; line > 1 && at < text.bytes + text.length; at++)
        line -= sc_ends_line(at);
    at += strspn(at, " \t");
    *length = strcspn(at, "\r\n");
    return at;
}

const char *cb_script_variable(const cb_workload *workload, uint32_t number, cb_value *variable) {
    const script *self = (const script *)workload;
    const sc_function *function = self->machine.frame->function;
    const sc_names *globals = &self->unit.functions[0]->variables;
    uint32_t local_count = function->frame.local_count;
    *variable = number < local_count ? cb_local(number) : cb_global(number - local_count);
    if (number < local_count)
        return function->variables.entries[number].text.bytes;
    return variable->index < globals->count ? globals->entries[variable->index].text.bytes : NULL;
}

static const char *location(cb_workload *workload) {
    script *self = (script *)workload;
    uint32_t line = cb_script_line(workload);
    if (line == 0)
        return self->source.name;
    snprintf(self->location, sizeof self->location, "%.1000s:%u", self->source.name, line);
    return self->location;
}

static void close_script(cb_workload *workload) {
    script *self = (script *)workload;
    for (uint32_t i = 0; self->machine.buffers && i <= self->machine.deepest_buffer; i++)
        free(self->machine.buffers[i].bytes);
    free(self->machine.frames);
    free(self->machine.registers);
    sc_free_arena(&self->source);
    free(self);
}

/* What nested destructors may use of the C stack. The rest is for dumps and comparisons. */
static size_t stack_room(void) {
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    return limit.rlim_cur / 4 * 3;
}

static void build_machine(script *self, const cb_script_options *options) {
    sc_machine *machine = &self->machine;
    size_t slots = (size_t)self->unit.program.stack_slots + self->unit.functions[0]->slot_count;
    size_t depth = self->unit.function_count > 1 ? SC_MAX_CALL_DEPTH : 0;
    sc_buffer *buffers = sc_allocate(&self->source, SC_MAX_DESTRUCTOR_DEPTH + 1, sizeof *buffers);
    *machine = (sc_machine){.unit = &self->unit,
                            .name = self->source.name,
                            .options = *options,
                            .stack_room = stack_room(),
                            .workload = &self->workload,
                            .buffers = buffers,
                            .frames = malloc((depth + 1) * sizeof *machine->frames),
                            .registers = malloc(slots * sizeof *machine->registers)};
    if (!machine->frames || !machine->registers)
        sc_refuse(&self->source, 0, "not enough memory for the script's stack");
    machine->registers_end = machine->registers + slots;
    self->unit.program.warn = sc_hear_warning;
    self->unit.program.context = machine;
    for (uint32_t id = 0; id < self->unit.program.class_count; id++) {
        const sc_function *destructor = sc_class_of(machine, id)->destructor;
        if (destructor) {
            self->unit.class_specs[id].destructor = sc_run_destructor;
            self->unit.class_specs[id].destructor_frame = destructor->frame;
        }
    }
}

/* The bytes, in the arena. The file may be a pipe, so its size is not asked for. */
static sc_text read_file(sc_source *source) {
    char *bytes = sc_allocate(source, MAX_FILE_BYTES + 2, 1);
    FILE *file = fopen(source->name, "rb");
    size_t length = file ? fread(bytes, 1, MAX_FILE_BYTES + 1, file) : 0;
    int cause = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (cause)
        sc_refuse(source, 0, "cannot read the script: %s", strerror(cause));
    return (sc_text){bytes, length};
}

/* With no `text`, the name is that of a file to read. */
static void load(script *self, const sc_text *text, const cb_script_options *options) {
    sc_source *source = &self->source;
    source->name = sc_copy_text(source, source->name, strlen(source->name)).bytes;
    sc_text bytes = text ? sc_copy_text(source, text->bytes, text->length) : read_file(source);
    if (bytes.length > MAX_FILE_BYTES)
        sc_refuse(source, 0, "a script larger than %d MiB is not supported", SC_MAX_FILE_MIB);
    self->text = bytes;
    self->tokens = sc_tokenise(source, bytes);
    sc_compile(source, sc_parse(source, self->tokens), options->statement_ended, &self->unit);
    build_machine(self, options);
    if (!options->top_level_only)
        self->job = sc_find_item(&self->unit.named_functions, SC_TEXT("job"));
    self->workload = (cb_workload){.program = &self->unit.program,
                                   .default_jobs = self->job ? CB_SCRIPT_DEFAULT_JOBS : 1,
                                   .single_job = !self->job,
                                   .set_up = set_up,
                                   .job = run_job,
                                   .location = location,
                                   .close = close_script};
}

static bool try_to_load(script *self, const sc_text *text, const cb_script_options *options) {
    if (setjmp(self->source.refusal)) {
        const sc_token *tokens = self->tokens;
        self->tokens = NULL; /* a survey that runs out of memory comes back here */
        if (tokens)
            sc_survey(&self->source, tokens);
        return false;
    }
    load(self, text, options);
    return true;
}

static cb_workload *open_script(const char *name, const sc_text *text,
                                const cb_script_options *options, cb_script_error *error) {
    script *self = calloc(1, sizeof *self);
    if (!self) {
        snprintf(error->text, sizeof error->text, "%.700s: %s", name, strerror(errno));
        return NULL;
    }
    self->source.name = name;
    self->source.error = error;
    if (try_to_load(self, text, options ? options : &(cb_script_options){0}))
        return &self->workload;
    close_script(&self->workload);
    return NULL;
}

cb_workload *cb_script_open(const char *path, const cb_script_options *options,
                            cb_script_error *error) {
    return open_script(path, NULL, options, error);
}

cb_workload *cb_script_open_text(const char *name, const char *text, size_t length,
                                 const cb_script_options *options, cb_script_error *error) {
    return open_script(name, &(sc_text){text, length}, options, error);
}
