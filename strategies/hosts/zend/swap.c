/* See swap.h. */
#include "hosts/zend/swap.h"

#include "hosts/zend/choice.h"
#include "hosts/zend/dead_maps.h"
#include "hosts/zend/memory.h"
#include "hosts/zend/observer.h"
#include "hosts/zend/patch.h"
#include "hosts/zend/weak.h"

struct cb_swap_times cb_swap_times;

static cb_gc gc;
static zend_string *chosen_name; /* NULL while the collector is the engine's */
static bool is_in_charge;
static bool wants_safe_point;
static bool has_dead_maps;

static int (*earlier_collect)(void);
static void (*earlier_interrupt)(zend_execute_data *frame);

/* What the start-up check expects to hear of. */
static struct {
    bool is_open;
    unsigned roots;
    unsigned deaths;
} probe;

CB_INLINE bool may_act(void) {
    if (CB_UNLIKELY(CG(unclean_shutdown))) {
        is_in_charge = false;
    }
    return CB_LIKELY(is_in_charge);
}

static void ZEND_FASTCALL hear_possible_root(zend_refcounted *block) {
    if (CB_UNLIKELY(probe.is_open)) {
        probe.roots++;
        cb_set_bits((cb_block *)block, CB_OLD);
    } else if (may_act() && CB_LIKELY(!gc_protected())) {
        gc.is_enabled = gc_enabled();
        gc.possible_root(&gc, (cb_block *)block);
    }
}

static void ZEND_FASTCALL hear_death(zend_refcounted *dying) {
    cb_block *block = (cb_block *)dying;
    if (may_act() && CB_LIKELY(cb_bits_of(block) != CB_GARBAGE)) {
        gc.forget(&gc, block);
    } else {
        probe.deaths++;
        cb_set_bits(block, 0);
    }
}

static int collect_on_request(void) {
    if (!may_act()) {
        return 0;
    }
    uint64_t found = 0;
    do {
        has_dead_maps = false;
        found += cb_collect(&gc, CB_REQUESTED);
    } while (has_dead_maps);
    return (int)MIN(found, INT_MAX);
}

void cb_swap_request_safe_point(void) {
    wants_safe_point = true;
    zend_atomic_bool_store_ex(&EG(vm_interrupt), true);
}

static void reach_safe_point(zend_execute_data *frame) {
    if (wants_safe_point && may_act()) {
        wants_safe_point = false;
        gc.is_enabled = gc_enabled();
        cb_collect(&gc, CB_SAFE_POINT);
    }
    if (earlier_interrupt) {
        earlier_interrupt(frame);
    }
}

static void fill_status(zend_gc_status *status) {
    *status = (zend_gc_status){.runs = (uint32_t)gc.runs,
                               .collected = (uint32_t)gc.collected,
                               .threshold = (uint32_t)gc.threshold,
                               .num_roots = (uint32_t)gc.roots};
#if PHP_VERSION_ID >= 80300
    status->active = gc.depth > 0;
    status->gc_protected = gc_protected();
    status->buf_size = (uint32_t)(cb_zend_largest_allocation() / sizeof(void *));
    status->application_time = cb_swap_clock() - cb_swap_times.began;
    status->collector_time = cb_observer_paused_ns();
    status->dtor_time = cb_swap_times.destructing;
    status->free_time = cb_swap_times.freeing;
#endif
}

static void begin_pause(void *unused) {
    (void)unused;
    cb_observer_begin_pause();
}

static void end_pause(void *unused) {
    (void)unused;
    if (CB_HAS_EPHEMERONS) {
        bool was_enabled = gc_enable(false);
        has_dead_maps = cb_find_dead_maps(&gc);
        gc_enable(was_enabled);
    }
    cb_observer_end_pause();
}

static cb_patch patches[] = {
    {.function = (cb_code *)gc_possible_root, .replacement = (cb_code *)hear_possible_root},
    {.function = (cb_code *)gc_remove_from_buffer, .replacement = (cb_code *)hear_death},
    {.function = (cb_code *)zend_gc_get_status, .replacement = (cb_code *)fill_status}};

enum { PATCH_COUNT = sizeof patches / sizeof patches[0] };

/* A build that has inlined either function would go past the jumps. */
static bool hears_the_engine(void) {
    probe.is_open = true;
    probe.roots = probe.deaths = 0;
    zval array;
    array_init(&array);
    Z_ADDREF(array);
    zval_ptr_dtor(&array);
    zval_ptr_dtor(&array);
    probe.is_open = false;
    return probe.roots == 1 && probe.deaths == 1;
}

/* Returns NULL, or else the reason that nothing was changed. */
static const char *take_over(void) {
    if (USING_ZTS) {
        return "it is a thread-safe build";
    }
    if (php_get_module_initialized()) {
        return "it is already running; load the extension with -d extension=, not dl()";
    }
    const char *fault = cb_patches_apply(patches, PATCH_COUNT);
    if (!fault && !hears_the_engine()) {
        cb_patches_undo(patches, PATCH_COUNT);
        fault = "it does not call the functions of its root buffer";
    }
    return fault;
}

static void start(void) {
    cb_choice choice;
    if (!cb_choice_read(&choice)) {
        return;
    }
    const char *fault = take_over();
    if (fault) {
        cb_report_refusal("%s cannot run inside this PHP, which keeps its own collector: %s",
                          choice.name, fault);
        return;
    }
    chosen_name = zend_string_init_interned(choice.name, strlen(choice.name), true);
    choice.config.listener = (cb_listener){.pause_began = begin_pause, .pause_ended = end_pause};
    cb_gc_open(&gc, choice.collector, &choice.config);
    earlier_collect = gc_collect_cycles;
    gc_collect_cycles = collect_on_request;
    earlier_interrupt = zend_interrupt_function;
    zend_interrupt_function = reach_safe_point;
}

static void stop(void) {
    if (chosen_name) {
        cb_patches_undo(patches, PATCH_COUNT);
        gc_collect_cycles = earlier_collect;
        zend_interrupt_function = earlier_interrupt;
        memset(&gc, 0, sizeof gc);
        chosen_name = NULL;
    }
}

static void begin_request(void) {
    if (chosen_name) {
        wants_safe_point = gc.is_paused = false;
        gc.runs = gc.collected = 0;
        cb_swap_times = (struct cb_swap_times){.began = cb_swap_clock()};
        cb_gc_reset(&gc);
        is_in_charge = true;
    }
}

static void end_request(void) { is_in_charge = false; }

typedef struct root_walk {
    void (*visit)(void *context, zend_refcounted *block);
    void *context;
} root_walk;

static void visit_root(void *context, cb_node root) {
    const root_walk *walk = context;
    walk->visit(walk->context, (zend_refcounted *)cb_block_of(root));
}

bool cb_zend_each_buffered(void (*visit)(void *context, zend_refcounted *block), void *context) {
    if (may_act()) {
        gc.collector->each_root(&gc, visit_root, &(root_walk){visit, context});
    }
    return is_in_charge;
}

static PHP_FUNCTION(cyclebench_collector) {
    if (zend_parse_parameters_none() == SUCCESS && chosen_name) {
        RETURN_INTERNED_STR(chosen_name);
    }
}

// clang-format off
ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(collector_signature, 0, 0, IS_STRING, 1)
ZEND_END_ARG_INFO()

static const zend_function_entry functions[] = {
    PHP_FE(cyclebench_collector, collector_signature)
    PHP_FE_END
};
// clang-format on

const cb_zend_part cb_swap_part = {.functions = functions,
                                   .begin_request = begin_request,
                                   .end_request = end_request,
                                   .start = start,
                                   .stop = stop};
