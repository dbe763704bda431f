/* Rings of objects that die young: the twin is twins/ring.php. */
#include "workloads/generators/statements.h"

enum parameter { LENGTH };
enum literal { NEXT };
enum class_id { LINK_CLASS };
enum job_local { N, HEAD, TAIL, I, LINK, JOB_LOCALS };

static const cb_parameter parameters[] = {
    [LENGTH] = {"length", 50, COUNT_RANGE, "objects in each job's ring"},
};
static const cb_literal_spec literals[] = {CB_STRING_LITERAL("next")};
static const cb_class_spec classes[] = {CLASS("Link", PUBLIC(NEXT))};

static const cb_place tail_next = PLACE(CB_LOCAL_INIT(TAIL), PROPERTY(NEXT));

static void job(cb_heap *heap, const int64_t *values, int64_t n) {
    (void)n;
    set(heap, cb_local(HEAD), new_object(heap, LINK_CLASS));
    set(heap, cb_local(TAIL), cb_local(HEAD));
    for (int64_t i = 1; i < values[LENGTH]; i++) {
        set(heap, cb_local(LINK), new_object(heap, LINK_CLASS));
        assign(heap, &tail_next, cb_local(LINK));
        set(heap, cb_local(TAIL), cb_local(LINK));
    }
    assign(heap, &tail_next, cb_local(HEAD));
}

const cb_generator cb_generator_ring = {
    .name = "ring",
    .summary = "rings of objects that die young",
    .default_jobs = 40000,
    PARAMETERS(parameters),
    .program = {LITERALS(literals), CLASSES(classes)},
    .job_frame = FRAME(1, JOB_LOCALS),
    .job = job,
};
