/* The life of a heap: creation, faults, requests, status and the listener. */
#include "core/frames.h"
#include "core/handles.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A CLI script's first fopen() comes after the engine's own streams and context. */
#define FIRST_RESOURCE 5

cb_fault cb_guard(cb_heap *heap, void (*body)(cb_heap *heap, void *context), void *context) {
    cb_core *core = cb_core_of(heap);
    jmp_buf *outer = core->guard;
    jmp_buf here;
    core->guard = &here;
    core->fault = CB_OK;
    if (setjmp(here) == 0) {
        body(heap, context);
    }
    core->guard = outer;
    return core->fault;
}

void cb_raise(cb_heap *heap, cb_fault fault, const char *format, ...) {
    cb_core *core = cb_core_of(heap);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(core->message, sizeof core->message, format, arguments);
    va_end(arguments);
    while (core->pause_depth) {
        cb_end_pause(core);
    }
    core->fault = fault;
    longjmp(*core->guard, 1);
}

const char *cb_fault_message(const cb_heap *heap) { return ((const cb_core *)heap)->message; }

void cb_too_many_holders(cb_core *core) {
    cb_raise(&core->heap, CB_ERROR, "A value has too many holders: the limit is %u",
             CB_COUNT_LIMIT);
}

static void create_tables(cb_core *core) {
    const cb_program *program = core->program;
    size_t variables = (size_t)program->global_count + program->static_count;
    core->fixed_count = variables + program->literal_count;
    for (uint32_t id = 0; id < program->class_count; id++) {
        core->fixed_count += program->classes[id].property_count;
    }
    core->fixed_slots = cb_side_allocate(core, core->fixed_count * sizeof(cb_slot));
    core->bases[CB_KIND_GLOBAL] = core->fixed_slots;
    core->bases[CB_KIND_LITERAL] = core->fixed_slots + variables;

    core->classes = cb_side_zeroed(core, ((size_t)program->class_count + 2) * sizeof(cb_class));
    *cb_class_of(core, CB_STDCLASS) = (cb_class){.spec.name = "stdClass", .id = CB_STDCLASS};
    *cb_class_of(core, CB_CLOSURE) = (cb_class){.spec.name = "Closure", .id = CB_CLOSURE};
    cb_slot *defaults = core->bases[CB_KIND_LITERAL] + program->literal_count;
    for (uint32_t id = 0; id < program->class_count; id++) {
        const cb_class_spec *spec = &program->classes[id];
        *cb_class_of(core, id) = (cb_class){.spec = *spec,
                                            .id = id,
                                            .birth_info = spec->destructor ? CB_MORTAL : 0,
                                            .defaults = defaults};
        defaults += spec->property_count;
    }
}

static void prepare(cb_heap *heap, void *context) {
    (void)context;
    cb_core *core = cb_core_of(heap);
    create_tables(core);
    cb_frames_create(core);
    core->collector_state = cb_side_zeroed(core, core->collector->state_size);
    core->model->prepare(core);
    core->collector->begin_request(core);
}

cb_heap *cb_heap_create(const cb_strategy *strategy, const cb_program *program,
                        const cb_config *config) {
    const cb_allocator *allocator = &config->allocator;
    size_t size = strategy->model->heap_size;
    cb_core *core =
        allocator->allocate ? allocator->allocate(allocator->context, size) : malloc(size);
    if (!core) {
        return NULL;
    }
    const cb_parts *parts = strategy->rules;
    memset(core, 0, size);
    core->heap = (cb_heap){strategy->model->operations, strategy};
    core->model = strategy->model;
    core->collector = parts->collector;
    core->collector_rules = parts->collector_rules;
    core->hears_everything = parts->collector->hears_everything;
    core->program = program;
    core->config = *config;
    if (!config->root_buffer) {
        core->config.root_buffer = CB_DEFAULT_ROOT_BUFFER;
    }
    core->tracing = config->listener.event != NULL;
    core->gc_enabled = !config->gc_off;
    core->pace_mark = UINT64_MAX;
    cb_memory_init(core);
    if (cb_guard(&core->heap, prepare, NULL) != CB_OK) {
        cb_heap_destroy(&core->heap);
        return NULL;
    }
    return &core->heap;
}

void cb_heap_destroy(cb_heap *heap) {
    if (!heap) {
        return;
    }
    cb_core *core = cb_core_of(heap);
    cb_allocator allocator = core->config.allocator;
    cb_memory_drop_all(core);
    if (allocator.allocate) {
        allocator.release(allocator.context, core, core->model->heap_size);
    } else {
        free(core);
    }
}

void cb_begin_request(cb_core *core, void (*build)(cb_core *core)) {
    cb_memory *memory = &core->memory;
    uint64_t peak = memory->peak;
    memory->limit = UINT64_MAX;
    cb_handles_create(core);
    memory->bytes = 0;
    core->deaf = true;
    build(core);
    core->deaf = false;
    core->literal_bytes = memory->bytes;
    memory->bytes = 0;
    memory->peak = peak;
    memory->limit = core->config.memory_limit ? core->config.memory_limit : UINT64_MAX;
    core->runs = core->collected = core->mortals = 0;
    core->resources_made = 0;
    core->gc_enabled = !core->config.gc_off;
    core->collector->begin_request(core);
}

static uint32_t defined_globals(const cb_core *core) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < core->program->global_count; i++) {
        count += cb_slot_of(core, cb_global(i))->type != CB_UNDEFINED;
    }
    return count;
}

void cb_repeat_over_globals(cb_core *core, bool (*pass)(cb_core *core)) {
    for (uint32_t before = defined_globals(core); pass(core);) {
        uint32_t after = defined_globals(core);
        if (after == before) {
            return;
        }
        before = after;
    }
}

void cb_discard_request(cb_core *core) {
    core->deaf = false;
    cb_memory_drop_request(core);
    cb_frames_reset(core);
    core->handles.size = core->handles.first_size;
    core->literal_bytes = 0;
    core->collector->begin_request(core);
}

cb_resource *cb_new_resource(cb_core *core, size_t size) {
    cb_resource *resource = cb_new_block(core, size, CB_BLOCK_RESOURCE | CB_QUIET);
    resource->number = FIRST_RESOURCE + core->resources_made++;
    return resource;
}

uint64_t cb_collect(cb_heap *heap) {
    return cb_core_of(heap)->collector->collect(cb_core_of(heap));
}

void cb_enable_gc(cb_heap *heap, bool enabled) {
    cb_core *core = cb_core_of(heap);
    core->gc_enabled = enabled;
    if (enabled && core->collector->pace) {
        core->pace_mark = 0;
    }
}

void cb_get_status(const cb_heap *heap, cb_status *status) {
    const cb_core *core = (const cb_core *)heap;
    *status = (cb_status){.runs = core->runs,
                          .collected = core->collected,
                          .gc_enabled = core->gc_enabled,
                          .bytes = core->memory.bytes,
                          .peak_bytes = core->memory.peak,
                          .table_bytes = core->handles.size - core->handles.first_size,
                          .collector_bytes = core->memory.collector_peak};
    core->collector->status(core, status);
}

void cb_each_buffered(cb_heap *heap, cb_node_visitor *visit, void *context) {
    cb_core_of(heap)->collector->each_buffered(cb_core_of(heap), visit, context);
}

void cb_describe_header(cb_core *core, const cb_block *block, cb_node_info *info) {
    static const cb_node_kind kinds[] = {
        [CB_BLOCK_CONSTANT] = CB_NODE_STRING,   [CB_BLOCK_STRING] = CB_NODE_STRING,
        [CB_BLOCK_RESOURCE] = CB_NODE_RESOURCE, [CB_BLOCK_REFERENCE] = CB_NODE_REFERENCE,
        [CB_BLOCK_ARRAY] = CB_NODE_ARRAY,       [CB_BLOCK_OBJECT] = CB_NODE_OBJECT,
        [CB_BLOCK_TABLE] = CB_NODE_ARRAY,       [CB_BLOCK_CELL] = CB_NODE_CELL};
    info->kind = kinds[cb_kind_of(block)];
    info->count = block->count;
    info->colour = (block->info & CB_PINNED) ? CB_WHITE : cb_colour_of(block);
    info->is_buffered = block->info & CB_TRACKED;
    if (core->collector->describe) {
        core->collector->describe(core, block, info);
    }
}

void cb_tell(cb_core *core, cb_event event) {
    if (core->tracing) {
        core->config.listener.event(core->config.listener.context, &event);
    }
}

void cb_tell_of(cb_core *core, cb_event_kind kind, const void *block, uint64_t amount) {
    if (!block || cb_kind_of(block) != CB_BLOCK_TABLE) {
        cb_tell(core, (cb_event){.kind = kind, .node = cb_node_of(block), .amount = amount});
    }
}

void cb_begin_pause(cb_core *core) {
    const cb_listener *listener = &core->config.listener;
    if (core->pause_depth++ == 0 && listener->pause_began) {
        listener->pause_began(listener->context);
    }
}

void cb_end_pause(cb_core *core) {
    const cb_listener *listener = &core->config.listener;
    if (--core->pause_depth == 0 && listener->pause_ended) {
        listener->pause_ended(listener->context);
    }
}
