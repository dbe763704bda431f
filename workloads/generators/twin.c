/*
 * A generator's twin, at any size.
 *
 * In a twin, a comment that holds only a parameter's name marks the number straight after it.
 * Replacing those numbers keeps them literals, so PHP compiles the same opcodes at every size.
 */
#include "workloads/generators/generators.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "embedded/cb_twins.h"

/* The length of the parameter's mark if `text` starts with it, or else 0. */
static size_t mark_length(const char *text, const char *name) {
    const size_t length = strlen(name);
    const bool found = strncmp(text, "/*", 2) == 0 && strncmp(text + 2, name, length) == 0 &&
                       strncmp(text + 2 + length, "*/", 2) == 0;
    return found ? length + 4 : 0;
}

/* Writes one marked number, or else one byte. Returns the rest of the text. */
static const char *write_piece(FILE *out, const char *text, const cb_generator *generator,
                               const int64_t *values) {
    for (size_t i = 0; i < generator->parameter_count; i++) {
        const cb_parameter *parameter = &generator->parameters[i];
        const size_t length = mark_length(text, parameter->name);
        if (length > 0) {
            fprintf(out, "/*%s*/%" PRId64, parameter->name,
                    values ? values[i] : parameter->default_value);
            return text + length + strspn(text + length, "0123456789");
        }
    }
    fputc(*text, out);
    return text + 1;
}

char *cb_generator_twin(const cb_generator *generator, const int64_t *values) {
    char name[128];
    snprintf(name, sizeof name, "%s.php", generator->name);
    const cb_embedded_file *twin = cb_twins_named(name);
    if (!twin) {
        errno = ENOENT;
        return NULL;
    }

    char *source = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&source, &length);
    if (!out) {
        return NULL;
    }
    for (const char *text = twin->bytes; *text;) {
        text = write_piece(out, text, generator, values);
    }
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed) {
        free(source);
        errno = ENOMEM;
        return NULL;
    }
    return source;
}
