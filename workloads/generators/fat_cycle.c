/* Few roots that hold much memory: the twin is twins/fat-cycle.php. */
#include "workloads/generators/statements.h"

enum parameter { PART_BYTES };
enum literal { SELF, PART };
enum class_id { UPLOAD_CLASS };
enum job_local { N, UPLOAD, JOB_LOCALS };

static const cb_parameter parameters[] = {
    [PART_BYTES] = {"bytes", 16384, BYTES_RANGE, "length of the string that each cycle holds"},
};
static const cb_literal_spec literals[] = {CB_STRING_LITERAL("self"), CB_STRING_LITERAL("part")};
static const cb_class_spec classes[] = {CLASS("Upload", PUBLIC(SELF), PUBLIC(PART))};

static const cb_place upload_self = PLACE(CB_LOCAL_INIT(UPLOAD), PROPERTY(SELF));
static const cb_place upload_part = PLACE(CB_LOCAL_INIT(UPLOAD), PROPERTY(PART));

static void job(cb_heap *heap, const int64_t *values, int64_t n) {
    (void)n;
    set(heap, cb_local(UPLOAD), new_object(heap, UPLOAD_CLASS));
    assign(heap, &upload_self, cb_local(UPLOAD));
    assign(heap, &upload_part, repeat(heap, "p", values[PART_BYTES]));
}

const cb_generator cb_generator_fat_cycle = {
    .name = "fat-cycle",
    .summary = "few roots hold much memory, so the limit comes before the buffer fills",
    .default_jobs = 12000,
    PARAMETERS(parameters),
    .program = {LITERALS(literals), CLASSES(classes)},
    .job_frame = FRAME(1, JOB_LOCALS),
    .job = job,
};
