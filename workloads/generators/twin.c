/* A generator's twin, at any size. */
#include "workloads/generators/generators.h"

#include <errno.h>
#include <stdio.h>

#include "embedded/cb_twins.h"

char *cb_generator_twin(const cb_generator *generator, const int64_t *values) {
    char name[128];
    snprintf(name, sizeof name, "%s.php", generator->name);
    const cb_embedded_file *twin = cb_twins_named(name);
    if (!twin) {
        errno = ENOENT;
        return NULL;
    }
    return cb_source_at_sizes(twin->bytes, generator->parameters, generator->parameter_count,
                              values);
}
