/* Grouping is by text keys: what two cells must share, written out. */
#include "harness/report/study.h"

#include "cyclebench/heap.h"
#include "harness/report/chart.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED = 4 };

/* What sets groups apart, in the order that a title names them. */
enum { WORKLOAD, PARAMETERS, LENGTH, LIMIT, TRAITS };

typedef struct traits {
    const char *of[TRAITS];
} traits;

const char *listed(text_list items) {
    size_t shown = items.count > MOST_LISTED ? MOST_LISTED - 1 : items.count;
    char *text = text_printf("%s", "");
    for (size_t i = 0; i < shown; i++)
        text_append(&text, "%s%s",
                    i == 0                 ? ""
                    : i + 1 == items.count ? " and "
                                           : ", ",
                    items.items[i]);
    if (shown < items.count)
        text_append(&text, " and %zu more", items.count - shown);
    return pooled(text);
}

double cell_memory(const study_cell *cell) {
    return entry_number(cell->entry, "peak_bytes") +
           fmax(0, entry_number(cell->entry, "collector_bytes"));
}

const char *cell_failure(const study_cell *cell) {
    const char *status = entry_text(cell->entry, "status");
    double job = entry_number(cell->entry, "jobs_done");
    if (strcmp(status, "out-of-memory") != 0)
        return status;
    return isnan(job) ? "out of memory"
                      : pooled_printf("out of memory at job %s", format_count(job).text);
}

static const char *joined(const char *first, const char *second) {
    return pooled_printf("%s%s%s", first, *first && *second ? ", " : "", second);
}

/* A real binary's buffer is not a setting, and a strategy with no collector has none. */
static const char *buffer_setting(const json_t *entry) {
    double roots = entry_number(entry, "root_buffer");
    if (!(roots >= 1) || roots == CB_DEFAULT_ROOT_BUFFER ||
        strcmp(entry_text(entry, "strategy"), "real") == 0)
        return "";
    return pooled_printf("buffer %s", format_count_option((uint64_t)roots).text);
}

static study_cell cell_of(const json_t *entry, const study_source *source) {
    study_cell cell = {.entry = entry,
                       .source = source,
                       .engine = pooled(entry_engine(entry)),
                       .colour = strategy_colour(entry_text(entry, "strategy"))};
    cell.policy = joined(pooled(entry_policy(entry)),
                         json_is_false(json_object_get(entry, "recorders")) ? "recorders off" : "");
    cell.setting = joined(buffer_setting(entry), cell.policy);
    cell.label = *cell.setting ? pooled_printf("%s (%s)", cell.engine, cell.setting) : cell.engine;
    return cell;
}

static const char *parameters_of(const json_t *entry) {
    char *text = text_printf("%s", "");
    const char *name;
    json_t *value;
    json_object_foreach(json_object_get(entry, "parameters"), name, value) {
        text_append(&text, "%s%s=%.0f", *text ? " " : "", name, json_number_value(value));
    }
    return pooled(text);
}

/* A tuning gives its choices different lengths and limits, and they still compare. */
static traits traits_of(const json_t *entry, bool tuning) {
    double duration = entry_number(entry, "duration_seconds");
    traits found = {{entry_text(entry, "workload"), "", "tuning", ""}};
    if (tuning)
        return found;
    found.of[PARAMETERS] = parameters_of(entry);
    found.of[LENGTH] =
        duration > 0 ? pooled_printf("for %s", format_seconds(duration).text)
                     : pooled_printf("%s jobs", format_count(entry_number(entry, "jobs")).text);
    found.of[LIMIT] =
        pooled_printf("limit %s", format_bytes(entry_number(entry, "memory_limit")).text);
    return found;
}

static traits group_traits(const study_group *group) {
    return traits_of(group->cells.items[0].entry, group->tuning != NULL);
}

static const char *key_of(traits known) {
    return pooled_printf("%s\n%s\n%s\n%s", known.of[WORKLOAD], known.of[PARAMETERS],
                         known.of[LENGTH], known.of[LIMIT]);
}

static study_cell *cell_labelled(const study_group *group, const char *label) {
    FOR_EACH (cell, group->cells)
        if (strcmp(cell->label, label) == 0)
            return cell;
    return NULL;
}

/* The confirmation's entries stand in for the shorter trials of the same choices. */
static void mark_roles(study_group *group) {
    static const char *const roles[][2] = {{"best_root_buffer", "best buffer"},
                                           {"nearest_miss", "nearest miss"},
                                           {"recommended", "recommended"},
                                           {"default", "default"}};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        const json_t *entry = json_object_get(group->tuning, roles[i][0]);
        if (!json_is_object(entry))
            continue;
        study_cell marked = cell_of(entry, group->source);
        study_cell *tried = cell_labelled(group, marked.label);
        marked.role = roles[i][1];
        if (tried)
            *tried = marked;
        else
            LIST_ADD(group->cells, marked);
    }
}

static const json_t *machine_of(const study_source *source) {
    return json_object_get(source->document, "machine");
}

/* The names under which two machines differ. Reported memory moves a little between boots. */
static text_list machine_differences(const study_source *a, const study_source *b) {
    static const char *const names[] = {"cpu",    "cores",    "architecture", "os",
                                        "kernel", "compiler", "allocator"};
    text_list differences = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const json_t *first = json_object_get(machine_of(a), names[i]);
        const json_t *second = json_object_get(machine_of(b), names[i]);
        if ((first || second) && !json_equal(first, second))
            LIST_ADD(differences, names[i]);
    }
    double memory = entry_number(machine_of(a), "memory_bytes");
    if (fabs(memory - entry_number(machine_of(b), "memory_bytes")) > memory / 100)
        LIST_ADD(differences, "memory");
    return differences;
}

static bool can_join(const study_group *earlier, const study_group *later) {
    FOR_EACH (cell, later->cells)
        if (cell_labelled(earlier, cell->label))
            return false;
    return !later->tuning && machine_differences(earlier->source, later->source).count == 0;
}

/* `latest` maps a key to the position of the last group that has it. */
static void add_group(study *merged, json_t *latest, const char *key, const study_group *group) {
    const json_t *position = json_object_get(latest, key);
    study_group *earlier = position ? &merged->groups.items[json_integer_value(position)] : NULL;
    if (earlier && can_join(earlier, group)) {
        FOR_EACH (cell, group->cells)
            LIST_ADD(earlier->cells, *cell);
        return;
    }
    json_object_set_new(latest, key, json_integer((json_int_t)merged->groups.count));
    LIST_ADD(merged->groups, *group);
}

static void add_source(study *merged, json_t *latest, const study_source *source) {
    const json_t *tuning = *entry_text(source->document, "verdict") ? source->document : NULL;
    json_t *entries_by_key = must(json_object()), *entry, *entries;
    const char *key;
    size_t i;
    json_array_foreach(json_object_get(source->document, "results"), i, entry) {
        key = key_of(traits_of(entry, tuning != NULL));
        if (!json_object_get(entries_by_key, key))
            json_object_set_new(entries_by_key, key, json_array());
        json_array_append(json_object_get(entries_by_key, key), entry);
    }
    json_object_foreach(entries_by_key, key, entries) {
        study_group group = {.source = source, .tuning = tuning};
        json_array_foreach(entries, i, entry) { LIST_ADD(group.cells, cell_of(entry, source)); }
        mark_roles(&group);
        add_group(merged, latest, key, &group);
    }
    json_decref(entries_by_key);
}

/* A title names the workload, and whatever tells the group from the workload's other groups. */
static const char *title_of(const study *merged, const traits *all, size_t position) {
    const study_group *group = &merged->groups.items[position];
    const traits *own = &all[position];
    bool differs[TRAITS] = {[LENGTH] = group->tuning != NULL}, has_twin = false;
    for (size_t i = 0; i < merged->groups.count; i++) {
        bool twin = i != position;
        if (strcmp(all[i].of[WORKLOAD], own->of[WORKLOAD]) != 0 ||
            !merged->groups.items[i].tuning != !group->tuning)
            continue;
        for (size_t trait = PARAMETERS; trait < TRAITS; trait++) {
            bool same = strcmp(all[i].of[trait], own->of[trait]) == 0;
            differs[trait] = differs[trait] || !same;
            twin = twin && same;
        }
        has_twin = has_twin || twin;
    }
    const char *title = own->of[WORKLOAD];
    for (size_t trait = PARAMETERS; trait < TRAITS; trait++)
        title = differs[trait] ? joined(title, own->of[trait]) : title;
    return has_twin ? joined(title, group->source->name) : title;
}

static bool has_equal_jobs(const study_group *group) {
    double jobs = entry_number(group->cells.items[0].entry, "jobs");
    FOR_EACH (cell, group->cells)
        if (fabs(entry_number(cell->entry, "jobs") - jobs) > 0)
            return false;
    return true;
}

/* The first real PHP is black, and any other version gets a colour of its own. */
static void finish_groups(study *merged) {
    LIST_OF(traits) all = {0};
    FOR_EACH (group, merged->groups)
        LIST_ADD(all, group_traits(group));
    const char *first_real = NULL;
    for (size_t i = 0; i < all.count; i++) {
        study_group *group = &merged->groups.items[i];
        group->title = title_of(merged, all.items, i);
        group->equal_jobs = has_equal_jobs(group);
        FOR_EACH (cell, group->cells) {
            if (cell->colour != COLOUR_INK)
                continue;
            first_real = first_real ? first_real : cell->engine;
            if (strcmp(cell->engine, first_real) != 0)
                cell->colour = strategy_colour(cell->engine);
        }
    }
}

static void add_warnings(study *merged, const study_source *source) {
    const study_source *first = merged->sources.items;
    text_list differences = machine_differences(first, source);
    if (differences.count > 0)
        LIST_ADD(merged->warnings,
                 pooled_printf("%s and %s come from different machines (%s), so their times cannot "
                               "be compared and are shown apart",
                               first->name, source->name, listed(differences)));
    if (json_is_true(json_object_get(source->document, "interrupted")))
        LIST_ADD(merged->warnings,
                 pooled_printf("%s was interrupted, so cells may be missing", source->name));
}

study study_merge(source_list sources) {
    study merged = {.sources = sources};
    json_t *latest = must(json_object());
    FOR_EACH (source, sources) {
        add_source(&merged, latest, source);
        add_warnings(&merged, source);
    }
    json_decref(latest);
    finish_groups(&merged);
    return merged;
}
