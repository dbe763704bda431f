/* Arrays that hold a reference to themselves: the twin is twins/self-array.php. */
#include "workloads/generators/statements.h"

enum parameter { ARRAYS };
enum job_local { N, I, A, JOB_LOCALS };

static const cb_parameter parameters[] = {
    [ARRAYS] = {"arrays", 100, COUNT_RANGE, "cycles made by each job"},
};

static const cb_place whole_array = {CB_LOCAL_INIT(A), NULL, 0};
static const cb_place next_element = PLACE(CB_LOCAL_INIT(A), APPEND);

static void job(cb_heap *heap, const int64_t *values, int64_t n) {
    (void)n;
    for (int64_t i = 0; i < values[ARRAYS]; i++) {
        set(heap, cb_local(A), empty_array(heap));
        assign(heap, &next_element, cb_int(i));
        heap->ops->bind(heap, &next_element, &whole_array);
        heap->ops->unset(heap, &whole_array);
    }
}

const cb_generator cb_generator_self_array = {
    .name = "self-array",
    .summary = "arrays that hold a reference to themselves: the classic leak of plain counting",
    .default_jobs = 20000,
    PARAMETERS(parameters),
    .job_frame = FRAME(1, JOB_LOCALS),
    .job = job,
};
