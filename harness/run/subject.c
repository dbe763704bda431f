/* Resolves workloads' names and parameters, before anything is measured. */
#include "harness/run/subject.h"

#include "harness/cli/quantity.h"
#include "workloads/script/script.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static void add(subjects *chosen, const cb_generator *generator, const char *path) {
    for (size_t i = 0; generator && i < chosen->count; i++)
        if (chosen->items[i].generator == generator)
            return;
    chosen->items = grow_array(chosen->items, chosen->count, sizeof *chosen->items);
    subject *added = &chosen->items[chosen->count++];
    *added =
        (subject){.name = generator ? generator->name : path,
                  .generator = generator,
                  .default_jobs = generator ? generator->default_jobs : CB_SCRIPT_DEFAULT_JOBS};
    if (generator)
        cb_generator_defaults(generator, added->values);
}

static void add_every_generator(subjects *chosen) {
    for (size_t i = 0; i < cb_generator_count(); i++)
        add(chosen, cb_generator_at(i), NULL);
}

static void check_script(const char *path) {
    struct stat found;
    if (stat(path, &found) == 0 && access(path, R_OK) == 0) {
        if (!S_ISDIR(found.st_mode))
            return;
        errno = EISDIR;
    }
    if (strpbrk(path, "./"))
        cli_fail("%s: %s", path, strerror(errno));
    char *choices = NULL;
    for (size_t i = 0; i < cb_generator_count(); i++)
        text_append(&choices, "%s, ", cb_generator_at(i)->name);
    cli_fail("unknown workload '%s'; choose from %sor give a FILE.php", path, choices);
}

static void add_named(subjects *chosen, const char *name) {
    const cb_generator *generator = cb_generator_named(name);
    if (!generator && strcasecmp(name, "all") == 0) {
        add_every_generator(chosen);
        return;
    }
    if (!generator)
        check_script(name);
    add(chosen, generator, name);
}

static _Noreturn void refuse_parameter(const subjects *chosen, const char *name) {
    char *choices = NULL;
    for (size_t i = 0; i < chosen->count; i++) {
        const cb_generator *generator = chosen->items[i].generator;
        for (size_t p = 0; generator && p < generator->parameter_count; p++) {
            const char *choice = generator->parameters[p].name;
            bool listed = false;
            for (size_t earlier = 0; earlier < i; earlier++)
                listed =
                    listed || (chosen->items[earlier].generator &&
                               cb_generator_parameter(chosen->items[earlier].generator, choice));
            if (!listed)
                text_join(&choices, ", ", choice);
        }
    }
    if (!choices)
        cli_fail("unknown parameter '%s'; %s takes none", name, chosen->items[0].name);
    cli_fail("unknown parameter '%s'; choose from %s", name, choices);
}

static bool set_parameter(subject *one, const char *name, const char *text) {
    const cb_parameter *parameter =
        one->generator ? cb_generator_parameter(one->generator, name) : NULL;
    if (!parameter)
        return false;
    uint64_t value = 0;
    if (!parse_count(text, &value) || value > (uint64_t)parameter->maximum ||
        (int64_t)value < parameter->minimum)
        cli_fail("--param %s: '%s' is not valid for %s; give a whole number from %" PRId64
                 " to %" PRId64,
                 parameter->name, text, one->name, parameter->minimum, parameter->maximum);
    one->values[parameter - one->generator->parameters] = (int64_t)value;
    return true;
}

/* NAME=VALUE, or several with commas between. */
static void set_parameters(subjects *chosen, const char *settings) {
    char *copy = must(strdup(settings));
    for (char *rest = copy, *value; (value = strsep(&rest, ","));) {
        const char *name = strsep(&value, "=");
        if (!value)
            cli_fail("--param: '%s' is not valid; give NAME=VALUE, with one value", settings);
        bool known = false;
        for (size_t i = 0; i < chosen->count; i++)
            known |= set_parameter(&chosen->items[i], name, value);
        if (!known)
            refuse_parameter(chosen, name);
    }
    free(copy);
}

subjects subjects_choose(const cli_names *names, const cli_names *parameters) {
    subjects chosen = {0};
    for (size_t i = 0; i < names->count; i++)
        add_named(&chosen, names->items[i]);
    if (names->count == 0)
        add_every_generator(&chosen);
    for (size_t i = 0; i < parameters->count; i++)
        set_parameters(&chosen, parameters->items[i]);
    return chosen;
}

void subjects_free(subjects *chosen) {
    for (size_t i = 0; i < chosen->count; i++) {
        subject *one = &chosen->items[i];
        if (one->workload)
            one->workload->close(one->workload);
        free(one->twin);
    }
    free(chosen->items);
}

char *subject_open(subject *chosen) {
    cb_script_error error;
    chosen->workload = chosen->generator
                           ? must(cb_generator_open(chosen->generator, chosen->values))
                           : cb_script_open(chosen->name, &(cb_script_options){0}, &error);
    if (!chosen->workload)
        return text_printf("%s", error.text);
    chosen->default_jobs = chosen->workload->default_jobs;
    return NULL;
}

void subject_refuse(const char *refusal) {
    fprintf(stderr, "%s\n", refusal);
    _Exit(STATUS_WRONG_CALL);
}

void subject_open_twin(subject *chosen) {
    if (!chosen->generator)
        return;
    chosen->twin = cb_generator_twin(chosen->generator, chosen->values);
    if (!chosen->twin)
        cli_fail("--php: the workload %s has no twin in PHP; choose another", chosen->name);
}
