/*
 * When paced works. Every decision follows from counts and bytes, never from a clock, so a run
 * repeats exactly. The host has no hook on allocation, so the heap's size is read at each report,
 * and the work is done at the next safe point, or in the report if the heap is almost at its limit.
 * Only a report starts a pause, so the program runs between any two.
 *
 * Each trigger waits for an amount of allocation that is in proportion to the work it starts, so
 * the collector's work is bounded by a multiple of the program's.
 */
#include "collectors/counting/paced/paced.h"

#define DEFAULT_SLICE 2048
#define MOST_SLICES 4      /* in one pause */
#define ROOTS_PER_YOUNG 20 /* of the configured root buffer, for each block of the least batch */
#define BYTES_PER_YOUNG 256
#define MOST_PATIENCE 16
#define FEWEST_UNTRIED 7 /* batches */
#define MOST_UNTRIED 63
#define POOR_YIELD 4      /* fewer than one block in so many was dead */
#define BYTES_PER_ROOT 40 /* of the configured root buffer: the least growth worth a search */
#define HEADROOM 4        /* a search is to end within one part in so many of that growth */
#define CHURN 4           /* times the heap */
#define LEAST_ROOM 64     /* one part in so many of the heap */
#define BASE_DECAY 64     /* one part in so many, for each search */
#define BARREN 3          /* searches */
#define MOST_BACKING_OFF 6
#define WORK_PER_OLD_BLOCK 6
#define WORK_PER_BYTE 8 /* slots of a full collection that one byte of allocation pays for */
#define MOST_DEBT 2     /* one part in so many of the limit */

enum { GROWTH };

static uint64_t least(uint64_t one, uint64_t other) { return one < other ? one : other; }
static uint64_t most(uint64_t one, uint64_t other) { return one > other ? one : other; }
static uint64_t excess(uint64_t one, uint64_t other) { return one - least(one, other); }

static paced_schedule *schedule_of(cb_gc *gc) { return &paced_of(gc)->schedule; }
static bool is_searching(cb_gc *gc) { return paced_of(gc)->search.phase != PACED_IDLE; }

static uint64_t exact_room(cb_gc *gc) { return excess(host_limit(gc), schedule_of(gc)->base); }

/* It is never taken as nil, or a heap at its limit would be searched at every step. */
static uint64_t room(cb_gc *gc) { return most(exact_room(gc), schedule_of(gc)->base / LEAST_ROOM); }

static bool is_limit_near(cb_gc *gc) { return room(gc) <= schedule_of(gc)->base / 8; }

/* Young batches. A block waits for one whole batch, during which most die by counting alone. */

static size_t batch_size(cb_gc *gc) {
    return most(1, gc->root_buffer / ROOTS_PER_YOUNG) * schedule_of(gc)->patience;
}

static bool is_young_due(cb_gc *gc) {
    return gc->roots >= gc->threshold || host_bytes(gc) > schedule_of(gc)->young_mark;
}

/*
 * While trials find little, batches grow, which gives more blocks the time to die. Once they are
 * at their largest, ever more of them are made old untried.
 */
static void adapt_to_yield(paced_schedule *self) {
    bool is_poor = self->batch_found * POOR_YIELD < self->batch_tried;
    uint64_t more = most(FEWEST_UNTRIED, least(2 * self->last_untried + 1, MOST_UNTRIED));
    self->last_untried = self->untried = is_poor && self->patience == MOST_PATIENCE ? more : 0;
    self->patience = is_poor ? least(2 * self->patience, MOST_PATIENCE) : 1;
}

static void begin_batch(cb_gc *gc) {
    paced_schedule *self = schedule_of(gc);
    if (self->batch_tried) {
        adapt_to_yield(self);
    } else if (self->untried) {
        self->untried--;
    }
    if (is_limit_near(gc)) {
        self->untried = 0; /* there is no room for garbage that waits, young or old */
        self->patience = 1;
    }
    self->batch_tried = self->batch_found = 0;
    size_t batch = batch_size(gc);
    paced_of(gc)->young.ripe_end = paced_of(gc)->young.entries.count;
    gc->threshold = gc->roots + batch;
    uint64_t bytes = batch * BYTES_PER_YOUNG;
    bytes = least(bytes, most(bytes / self->patience, host_bytes(gc) / 8));
    self->young_mark = host_bytes(gc) + least(bytes, room(gc) / 8);
}

static uint64_t young_slice(cb_gc *gc) {
    paced_schedule *self = schedule_of(gc);
    const paced_young *young = &paced_of(gc)->young;
    uint64_t bytes = host_bytes(gc);
    size_t roots = gc->roots;
    uint64_t found = self->untried ? paced_promote_young(gc) : paced_try_young(gc);
    if (found && self->untried) {
        self->untried = 1; /* a sample was dead, so the next batch is tried */
    }
    self->batch_found += found;
    self->tried += excess(roots, gc->roots);
    self->young_freed += excess(bytes, host_bytes(gc));
    gc->threshold = 0; /* the batch stays due until it is over */
    if (young->oldest == young->ripe_end) {
        begin_batch(gc);
    }
    return found;
}

/* Searches. */

static uint64_t allowance(cb_gc *gc) {
    uint64_t share = (uint64_t)((double)schedule_of(gc)->base * gc->options[GROWTH]);
    return most(share, (uint64_t)gc->root_buffer * BYTES_PER_ROOT);
}

/* The program has made no cyclic garbage for some time, so it is probably building its heap. */
static bool is_building(cb_gc *gc) {
    const paced_schedule *self = schedule_of(gc);
    return self->barren >= BARREN && !self->young_freed && !self->old_losses && !is_limit_near(gc);
}

/*
 * After a fruitless search, growth by the allowance counts only if the program has also made as
 * many roots as would start a run of PHP's collector. Without them, the allowance keeps doubling.
 * In a program that is known to make old garbage, one such search has probably just come too soon.
 */
static uint64_t search_mark(cb_gc *gc) {
    const paced_schedule *self = schedule_of(gc);
    uint64_t roots = excess(self->tried + gc->roots, self->young_before);
    bool has_roots = roots >= most(gc->root_buffer, gc->old_roots / 8);
    uint64_t doublings = has_roots ? is_building(gc) : excess(self->fruitless, self->was_fruitful);
    uint64_t growth = allowance(gc) << doublings;
    return self->base + least(most(growth, excess(self->reprieve, self->base)),
                              room(gc) / (is_building(gc) ? 2 : 4));
}

/*
 * Full collections come ever closer together as the heap nears its limit. Their work is a debt that
 * allocation pays off, and while the debt is too large the next one waits.
 */
static uint64_t emergency_mark(cb_gc *gc) {
    const paced_schedule *self = schedule_of(gc);
    uint64_t mark = self->base + exact_room(gc) - exact_room(gc) / (is_building(gc) ? 4 : 2);
    uint64_t arrears = excess(self->debt, host_limit(gc) / MOST_DEBT);
    return arrears ? most(mark, self->last_bytes + arrears) : mark;
}

static bool is_short_of_room(cb_gc *gc) {
    return host_bytes(gc) > emergency_mark(gc) || schedule_of(gc)->has_held_block;
}

static void pay_debt(cb_gc *gc) {
    paced_schedule *self = schedule_of(gc);
    self->debt = excess(self->debt, excess(host_bytes(gc), self->last_bytes));
    self->last_bytes = host_bytes(gc);
}

/* The samples say that many old blocks have lost a holder. */
static bool samples_agree(cb_gc *gc) {
    return schedule_of(gc)->old_losses >= most(gc->root_buffer, gc->old_roots / 4);
}

/* In a heap that does not grow, old garbage is sought after enough promotion, or young garbage. */
static bool is_overdue(cb_gc *gc) {
    const paced_schedule *self = schedule_of(gc);
    return samples_agree(gc) ||
           excess(gc->old_roots, self->old_before) > 2 * (self->old_before + gc->root_buffer) ||
           self->young_freed >> self->fruitless > CHURN * most(host_bytes(gc), allowance(gc));
}

static bool is_search_due(cb_gc *gc) {
    return gc->old_roots && (host_bytes(gc) > search_mark(gc) || is_overdue(gc));
}

static bool is_slice_due(cb_gc *gc) {
    return is_searching(gc) ? host_bytes(gc) >= schedule_of(gc)->slice_mark || samples_agree(gc)
                            : is_search_due(gc);
}

/*
 * Probes count blocks and not bytes, and cannot see all garbage. So they may put a search off only
 * until the heap has doubled, and while the old blocks grow in number as the heap does in size.
 */
static bool may_probe(cb_gc *gc) {
    const paced_schedule *self = schedule_of(gc);
    uint64_t growth = excess(host_bytes(gc), self->base);
    uint64_t promoted = excess(gc->old_roots, self->old_before);
    return self->fruitless && !is_overdue(gc) && growth < least(self->base, room(gc) / 4) &&
           2 * (double)promoted * (double)self->base >= (double)growth * (double)self->old_before;
}

static void begin_search(cb_gc *gc) {
    paced_schedule *self = schedule_of(gc);
    const paced *state = paced_of(gc);
    uint64_t headroom = least(allowance(gc), room(gc) / 4) / HEADROOM;
    self->expected_work = most(state->search.work, WORK_PER_OLD_BLOCK * gc->old_roots);
    self->spacing = samples_agree(gc) ? 0 : headroom / (1 + self->expected_work / state->slice);
    self->slice_mark = self->start = host_bytes(gc);
    paced_begin_search(gc, may_probe(gc));
    self->freed = self->old_losses = 0;
}

/* Growth counts from the heap that was in use when the search began, even if less is now. So a
 * burst of temporary data starts one search, and not one each time that it recurs. */
static void after_search(cb_gc *gc, uint64_t freed) {
    paced_schedule *self = schedule_of(gc);
    bool is_fruitless = freed * POOR_YIELD < least(allowance(gc), room(gc) / 4);
    self->fruitless = is_fruitless ? (unsigned)least(self->fruitless + 1, MOST_BACKING_OFF) : 0;
    self->was_fruitful |= !is_fruitless;
    self->barren = freed || self->young_freed ? 0 : (unsigned)least(self->barren + 1, BARREN);
    self->base = most(excess(self->start, freed), self->base - self->base / BASE_DECAY);
    if (!is_fruitless && paced_of(gc)->search.largest_component < paced_of(gc)->slice) {
        self->untried = least(self->untried, FEWEST_UNTRIED); /* young trials might find the like */
    }
    self->reprieve = self->tried = self->young_freed = 0;
    self->old_before = gc->old_roots;
    self->young_before = gc->roots;
}

static uint64_t search_slice(cb_gc *gc) {
    paced_schedule *self = schedule_of(gc);
    if (!is_searching(gc)) {
        begin_search(gc);
    }
    uint64_t bytes = host_bytes(gc);
    uint64_t work = paced_of(gc)->search.work;
    uint64_t found = paced_advance_search(gc);
    uint64_t freed = excess(bytes, host_bytes(gc));
    self->freed += freed;
    self->young_mark = excess(self->young_mark, freed);
    self->slice_mark += self->spacing * (paced_of(gc)->search.work - work) / paced_of(gc)->slice;
    if (paced_of(gc)->search.was_postponed) {
        self->reprieve = self->start + allowance(gc) / 2;
    } else if (!is_searching(gc)) {
        after_search(gc, self->freed);
    } else if (paced_of(gc)->search.work > self->expected_work) {
        self->expected_work *= 2;
        self->spacing /= 4;
    }
    return found;
}

static uint64_t collect_everything(cb_gc *gc, cb_cause cause) {
    paced_schedule *self = schedule_of(gc);
    bool is_charged = cause != CB_REQUESTED && is_short_of_room(gc);
    self->has_held_block = false;
    self->start = host_bytes(gc);
    self->base = self->old_losses = 0;
    paced_end_search(gc);
    uint64_t work = 0;
    uint64_t found = paced_try_everything(gc, &work);
    self->debt += is_charged ? work / WORK_PER_BYTE : 0;
    after_search(gc, excess(self->start, host_bytes(gc)));
    begin_batch(gc);
    return found;
}

/*
 * Many blocks have lost a holder, beyond those that the young batches keep up with. Near the limit
 * that is as many as would start PHP's collector, less a quarter for those that the samples miss.
 */
static bool is_mass_release(cb_gc *gc) {
    uint64_t losses = schedule_of(gc)->old_losses + excess(gc->roots, 2 * batch_size(gc));
    return losses >= (is_limit_near(gc) ? gc->root_buffer - gc->root_buffer / 4
                                        : most(gc->root_buffer, gc->old_roots / 4));
}

/* Past half of the limit, there may be no time for slices before the next large allocation. */
static bool is_emergency(cb_gc *gc) {
    return is_short_of_room(gc) || (host_bytes(gc) > host_limit(gc) / 2 && is_mass_release(gc));
}

/* What was freed had been allocated, so it brings the next slice nearer as growth does. */
static uint64_t take_step(cb_gc *gc, uint64_t (*step)(cb_gc *gc)) {
    paced_schedule *self = schedule_of(gc);
    uint64_t bytes = host_bytes(gc);
    uint64_t found = step(gc);
    self->slice_mark = excess(self->slice_mark, excess(bytes, host_bytes(gc)));
    return found;
}

/* A search that is behind takes a few slices in each pause. */
static uint64_t advance_search(cb_gc *gc) {
    uint64_t found = take_step(gc, search_slice);
    for (int slices = 1; slices < MOST_SLICES && is_searching(gc) && is_slice_due(gc); slices++) {
        found += take_step(gc, search_slice);
    }
    return found;
}

static void run(cb_gc *gc, cb_run *result) {
    pay_debt(gc);
    if (result->cause == CB_REQUESTED || is_emergency(gc)) {
        result->found = collect_everything(gc, result->cause);
        return;
    }
    if (is_young_due(gc)) {
        result->found = take_step(gc, young_slice);
    }
    if (is_slice_due(gc)) {
        result->found += advance_search(gc);
    }
}

static void set_mark(cb_gc *gc) {
    paced_schedule *self = schedule_of(gc);
    self->mark = least(self->young_mark, emergency_mark(gc));
    if (is_slice_due(gc)) {
        self->mark = 0;
    } else if (is_searching(gc)) {
        self->mark = least(self->mark, self->slice_mark);
    } else if (gc->old_roots) {
        self->mark = least(self->mark, search_mark(gc));
    }
}

static void offer_temporary(void *gc, cb_block *block) { host_offer_root(gc, block); }

/* A plain survivor that only a temporary holds would be released unreported. */
static void after_runs(cb_gc *gc, cb_cause cause, uint64_t found) {
    (void)found;
    if (cause == CB_REQUESTED || paced_of(gc)->samples.used || !gc->old_roots) {
        host_each_temporary(gc, offer_temporary, gc);
    }
    schedule_of(gc)->last_bytes = host_bytes(gc);
    set_mark(gc);
}

static bool may_take_turn(cb_gc *gc) { return gc->depth == 0 && cb_host_is_enabled(gc); }

static CB_APART void ask_for_turn(cb_gc *gc) {
    if (may_take_turn(gc)) {
        host_request_safe_point(gc);
    }
}

static void notice_sample(cb_gc *gc, const cb_block *block) {
    uint32_t weight = paced_map_remove(&paced_of(gc)->samples, block);
    if (weight) {
        schedule_of(gc)->old_losses += weight;
        if (samples_agree(gc) || is_emergency(gc)) {
            ask_for_turn(gc);
        }
    }
}

CB_INLINE bool is_turn_due(cb_gc *gc) {
    return gc->roots >= gc->threshold || host_bytes(gc) > schedule_of(gc)->mark;
}

static bool is_almost_full(cb_gc *gc) {
    return host_bytes(gc) > host_limit(gc) - host_limit(gc) / LEAST_ROOM;
}

/* The program may allocate before its next safe point, and there is almost no room for that. */
static bool cannot_wait(cb_gc *gc) {
    return is_almost_full(gc) && host_bytes(gc) > emergency_mark(gc) && may_take_turn(gc);
}

/*
 * The reported block is held for the collection, so it survives, plain, with all that it reaches.
 * If the heap is still full they may be the garbage, and another collection at the safe point
 * tells.
 */
static CB_COLD bool collect_in_report(cb_gc *gc, cb_block *block) {
    if (!cb_collect_first(gc, block)) {
        return false;
    }
    paced_add_young(gc, block);
    if (is_almost_full(gc)) {
        schedule_of(gc)->has_held_block = true;
        ask_for_turn(gc);
    }
    return true;
}

static CB_APART bool after_root(cb_gc *gc, cb_block *block) {
    if (is_turn_due(gc)) {
        if (cannot_wait(gc)) {
            return collect_in_report(gc, block);
        }
        ask_for_turn(gc);
    }
    if (paced_of(gc)->samples.used) {
        notice_sample(gc, block);
    }
    return true;
}

static CB_APART bool root_in_full_list(cb_gc *gc, cb_block *block) {
    paced_add_young(gc, block);
    return after_root(gc, block);
}

/* The slow paths are tail calls, so the usual one saves no registers. */
static bool possible_root(cb_gc *gc, cb_block *block) {
    if (CB_UNLIKELY(paced_is_young_full(gc))) {
        return root_in_full_list(gc, block);
    }
    paced_add_young(gc, block);
    if (CB_UNLIKELY(is_turn_due(gc) || paced_of(gc)->samples.used)) {
        return after_root(gc, block);
    }
    return true;
}

static void reset(cb_gc *gc) {
    paced *state = paced_of(gc);
    paced_clear_lists(gc);
    paced_end_search(gc);
    state->search.work = state->search.largest_component = state->carries.count = 0;
    state->until_sample = 0;
    state->slice = gc->slice ? gc->slice : DEFAULT_SLICE;
    state->schedule = (paced_schedule){.base = host_bytes(gc), .patience = 1};
    begin_batch(gc);
    set_mark(gc);
}

static void describe(const cb_block *block, cb_node_info *info) {
    if (block->info & CB_OLD) {
        info->is_buffered = false;
        info->colour = CB_BLACK;
    }
}

const cb_collector CB_HOSTED(paced) = {
    .possible_root = possible_root,
    .forget = paced_forget,
    .run = run,
    .each_root = paced_each_young,
    .reset = reset,
    .after_runs = after_runs,
    .describe = describe,
    .options = {{"growth", "the share by which the heap grows between searches for old garbage",
                 0.2, 0.01, 100, false}}};
