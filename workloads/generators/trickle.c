/* A growing live graph with a trickle of dead cycles: the twin is twins/trickle.php. */
#include "workloads/generators/statements.h"

enum parameter { MEMBERS_PER_JOB };
enum literal { MEMBERS, HUB, SELF };
enum class_id { HUB_CLASS, MEMBER_CLASS };
enum global { GLOBAL_HUB, GLOBAL_COUNT };
enum job_local { N, THE_HUB, I, MEMBER, DEAD, JOB_LOCALS };

static const cb_parameter parameters[] = {
    [MEMBERS_PER_JOB] = {"members", 50, COUNT_RANGE, "live objects added for each one that dies"},
};
static const cb_literal_spec literals[] = {
    CB_STRING_LITERAL("members"),
    CB_STRING_LITERAL("hub"),
    CB_STRING_LITERAL("self"),
};
static const cb_class_spec classes[] = {
    CLASS("Hub", PUBLIC(MEMBERS)),
    CLASS("Member", PUBLIC(HUB), PUBLIC(SELF)),
};

static const cb_place member_hub = PLACE(CB_LOCAL_INIT(MEMBER), PROPERTY(HUB));
static const cb_place next_member = PLACE(CB_LOCAL_INIT(THE_HUB), PROPERTY(MEMBERS), APPEND);
static const cb_place dead_self = PLACE(CB_LOCAL_INIT(DEAD), PROPERTY(SELF));

static void set_up(cb_heap *heap, const int64_t *values) {
    (void)values;
    set(heap, cb_global(GLOBAL_HUB), new_object(heap, HUB_CLASS));
    assign(heap, CB_AT(cb_global(GLOBAL_HUB), cb_property(MEMBERS)), empty_array(heap));
}

static void job(cb_heap *heap, const int64_t *values, int64_t n) {
    (void)n;
    import_global(heap, THE_HUB, GLOBAL_HUB);
    for (int64_t i = 0; i < values[MEMBERS_PER_JOB]; i++) {
        set(heap, cb_local(MEMBER), new_object(heap, MEMBER_CLASS));
        assign(heap, &member_hub, cb_local(THE_HUB));
        assign(heap, &next_member, cb_local(MEMBER));
    }
    set(heap, cb_local(DEAD), new_object(heap, MEMBER_CLASS));
    assign(heap, &dead_self, cb_local(DEAD));
}

const cb_generator cb_generator_trickle = {
    .name = "trickle",
    .summary = "a live graph grows while a few cycles die, which keeps the threshold low",
    .default_jobs = 10000,
    PARAMETERS(parameters),
    .program = {LITERALS(literals), CLASSES(classes), GLOBALS(GLOBAL_COUNT)},
    .global_names = (const char *const[GLOBAL_COUNT]){"$hub"},
    .set_up = set_up,
    .job_frame = FRAME(1, JOB_LOCALS),
    .job = job,
};
