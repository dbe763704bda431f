/* What is reachable does not depend on the collector, so trials with the same values share a probe.
 */
#include "harness/run/follow_up.h"

#include "harness/run/min_heap.h"
#include "harness/run/probe.h"
#include "harness/run/progress.h"

#include <string.h>

/* For the samples of one probe. */
#define PROBE_SECONDS 2.0

static bool has_same_values(const cell *one, const cell *other) {
    if (one->php || other->php)
        return one->php == other->php;
    return one->strategy->php_version == other->strategy->php_version &&
           one->strategy->traits.is_uncounted == other->strategy->traits.is_uncounted;
}

static bool needs_probe(const trial *one) {
    return trial_is_ok(one) && !one->probed && !one->cell.recorders_off &&
           !one->found->single_job && one->found->figures[REQUESTS] <= 1;
}

static double probe_growth(const trial *one) {
    const measurement *found = one->found;
    cell settings = one->cell;
    cell_keep_to_jobs(&settings, found->jobs_done);
    if (found->jobs_done < GROWTH_FEWEST_SAMPLES)
        return NAN;
    if (probe_is_enough(found))
        return growth_per_job(&found->reachable);
    measurement *probe = found->reachable_samples ? probe_again(&settings, found, PROBE_SECONDS)
                                                  : probe_reachable(&settings, PROBE_SECONDS);
    double per_job =
        probe && probe->outcome == OUTCOME_OK ? growth_per_job(&probe->reachable) : (double)NAN;
    measurement_free(probe);
    return per_job;
}

static void find_growth(trial_group *group, const trial *probed) {
    double per_job = probe_growth(probed);
    for (trial *one = group->trials; one < group->trials + group->count; one++) {
        if (needs_probe(one) && has_same_values(&one->cell, &probed->cell) &&
            !process_interrupted()) {
            one->growth_per_job = per_job;
            one->probed = true;
        }
    }
}

/* The first trial of the same binary as it is, over the same jobs and requests; or NULL. */
static trial *stock_for(const trial_group *group, const trial *one) {
    if (!trial_is_ok(one) || !*one->found->checksum || one->cell.duration > 0)
        return NULL;
    for (trial *stock = group->trials; stock < group->trials + group->count; stock++)
        if (!stock->cell.strategy && stock->cell.php == one->cell.php && trial_is_ok(stock) &&
            stock->cell.request_jobs == one->cell.request_jobs && *stock->found->checksum)
            return stock;
    return NULL;
}

static bool differs(const trial *one, const trial *stock) {
    return one->checksum_varies || strcmp(one->found->checksum, stock->found->checksum) != 0;
}

/* One repeat cannot show that a program's output varies by itself, so take a second. */
static void check_stock_repeats(const trial_group *group, const trial *one) {
    trial *stock = stock_for(group, one);
    if (!stock || stock->repeats > 1 || stock->checksum_varies || !differs(one, stock))
        return;
    trial again = {.cell = stock->cell};
    trial_measure(&again);
    stock->checksum_varies = !trial_is_ok(&again) || differs(&again, stock);
    trial_free(&again);
}

json_t *checksum_differs(const trial_group *group, const trial *one) {
    const trial *stock = stock_for(group, one);
    return !stock || stock->checksum_varies ? json_null() : json_boolean(differs(one, stock));
}

void follow_up(plan *cells) {
    size_t done = 0;
    for (trial_group *group = cells->groups; group < cells->groups + cells->group_count; group++) {
        /* Backwards, so that a binary is probed as it is, and not with another collector. */
        for (size_t left = group->count; left > 0 && !process_interrupted(); left--) {
            trial *one = &group->trials[left - 1];
            progress_set((double)done++ / (double)cells->cell_count, "untimed runs: %s",
                         one->cell.subject->name);
            if (needs_probe(one))
                find_growth(group, one);
            check_stock_repeats(group, one);
            if (cells->options->min_heap && trial_is_ok(one))
                one->min_heap = min_heap_search(one);
        }
    }
}
