/* Rows that are built, shared and dropped: the twin is twins/acyclic.php. */
#include "workloads/generators/statements.h"

enum parameter { ROWS_PER_JOB, NAME_BYTES };
enum literal { ID, NAME };
enum job_local { N, ROWS, I, ROW, JOB_LOCALS };

static const cb_parameter parameters[] = {
    [ROWS_PER_JOB] = {"rows", 100, COUNT_RANGE, "rows built by each job"},
    [NAME_BYTES] = {"bytes", 24, BYTES_RANGE, "length of each row's name"},
};
static const cb_literal_spec literals[] = {CB_STRING_LITERAL("id"), CB_STRING_LITERAL("name")};

static const cb_place row_id = PLACE(CB_LOCAL_INIT(ROW), KEY(ID));
static const cb_place row_name = PLACE(CB_LOCAL_INIT(ROW), KEY(NAME));
static const cb_place next_row = PLACE(CB_LOCAL_INIT(ROWS), APPEND);

static void job(cb_heap *heap, const int64_t *values, int64_t n) {
    (void)n;
    set(heap, cb_local(ROWS), empty_array(heap));
    for (int64_t i = 0; i < values[ROWS_PER_JOB]; i++) {
        set(heap, cb_local(ROW), empty_array(heap));
        assign(heap, &row_id, cb_int(i));
        assign(heap, &row_name, repeat(heap, "n", values[NAME_BYTES]));
        assign(heap, &next_row, cb_local(ROW));
    }
}

const cb_generator cb_generator_acyclic = {
    .name = "acyclic",
    .summary = "rows with no cycle: what a collector costs when it is not needed",
    .default_jobs = 20000,
    PARAMETERS(parameters),
    .program = {LITERALS(literals)},
    .job_frame = FRAME(1, JOB_LOCALS),
    .job = job,
};
