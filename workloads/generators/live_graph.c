/* A large connected graph with no garbage: the twin is twins/live-graph.php. */
#include "workloads/generators/statements.h"

enum parameter { PACKAGE_COUNT, VISITS };
enum literal { PACKAGES, REPOSITORY, REQUIRES };
enum class_id { REPOSITORY_CLASS, PACKAGE_CLASS };
enum global { GLOBAL_REPOSITORY, GLOBAL_I, GLOBAL_PACKAGE, GLOBAL_COUNT };
enum job_local { N, THE_REPOSITORY, I, JOB_LOCALS };
enum visit_local { VISITED, VISIT_LOCALS };

static const cb_parameter parameters[] = {
    [PACKAGE_COUNT] = {"packages", 200000, COUNT_RANGE, "objects in the live graph"},
    [VISITS] = {"visits", 100, COUNT_RANGE, "packages that each job passes to a function"},
};
static const cb_literal_spec literals[] = {
    CB_STRING_LITERAL("packages"),
    CB_STRING_LITERAL("repository"),
    CB_STRING_LITERAL("requires"),
};
static const cb_class_spec classes[] = {
    CLASS("Repository", PUBLIC(PACKAGES)),
    CLASS("Package", PUBLIC(REPOSITORY), PUBLIC(REQUIRES)),
};
static const cb_function visit_frame = FRAME(1, VISIT_LOCALS);

static const cb_place package_repository =
    PLACE(CB_GLOBAL_INIT(GLOBAL_PACKAGE), PROPERTY(REPOSITORY));
static const cb_place next_requirement =
    PLACE(CB_GLOBAL_INIT(GLOBAL_PACKAGE), PROPERTY(REQUIRES), APPEND);
static const cb_place next_package =
    PLACE(CB_GLOBAL_INIT(GLOBAL_REPOSITORY), PROPERTY(PACKAGES), APPEND);
static const cb_place visited_requires = PLACE(CB_LOCAL_INIT(VISITED), PROPERTY(REQUIRES));

static cb_value fetch_package(cb_heap *heap, cb_value repository, int64_t index) {
    return fetch(heap, CB_AT(repository, cb_property(PACKAGES), cb_element(cb_int(index))));
}

static void set_up(cb_heap *heap, const int64_t *values) {
    const cb_value repository = cb_global(GLOBAL_REPOSITORY);
    set(heap, repository, new_object(heap, REPOSITORY_CLASS));
    assign(heap, CB_AT(repository, cb_property(PACKAGES)), empty_array(heap));
    for (int64_t i = 0; i < values[PACKAGE_COUNT]; i++) {
        set(heap, cb_global(GLOBAL_PACKAGE), new_object(heap, PACKAGE_CLASS));
        assign(heap, &package_repository, repository);
        if (i > 0) {
            const int64_t required = (i * 7919 + 13) % 1000003 % i;
            assign(heap, &next_requirement, fetch_package(heap, repository, required));
        }
        assign(heap, &next_package, cb_global(GLOBAL_PACKAGE));
    }
}

static void visit(cb_heap *heap, cb_value package) {
    enter(heap, &visit_frame, &package);
    const cb_value requirements = to_scalar(heap, fetch(heap, &visited_requires));
    heap->ops->release(heap, requirements);
    leave(heap, cb_bool(requirements.kind != CB_KIND_NULL));
}

static void job(cb_heap *heap, const int64_t *values, int64_t n) {
    import_global(heap, THE_REPOSITORY, GLOBAL_REPOSITORY);
    for (int64_t i = 0; i < values[VISITS]; i++) {
        const int64_t index = (n * values[VISITS] + i) % values[PACKAGE_COUNT];
        visit(heap, fetch_package(heap, cb_local(THE_REPOSITORY), index));
    }
}

const cb_generator cb_generator_live_graph = {
    .name = "live-graph",
    .summary = "a dependency solver: a large graph is walked again and again, with no garbage",
    .default_jobs = 8000,
    PARAMETERS(parameters),
    .program = {LITERALS(literals), CLASSES(classes), GLOBALS(GLOBAL_COUNT)},
    .global_names = (const char *const[GLOBAL_COUNT]){"$repository", "$i", "$package"},
    .set_up = set_up,
    .job_frame = FRAME(1, JOB_LOCALS),
    .job = job,
};
