#include "controller/webhook/review.h"

#include "base/text.h"
#include "controller/webhook/names.h"
#include "controller/webhook/registration.h"
#include "kube/json.h"
#include "tests/unit/admission.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/unit.h"

#define NOW (DAY + 7)
#define QUEUED "'muster.dev/queued':'true'"
#define OPTED_OUT "'muster.dev/queued':'false'"
#define HELD "'muster.dev/hold':'true'"
#define FRESH "'muster.dev/submitted':'1970-01-02T00:00:00.000007Z','muster.dev/submitter':'ml'"
#define STAMPED "'muster.dev/submitted':'1970-01-01T12:00:00.000000Z','muster.dev/submitter':'ci'"
#define ADMITTED "'muster.dev/admitted':'1970-01-01T13:00:00.000000Z','muster.dev/state':'Running'"
#define OURS "{'name':'muster.dev/gang'}"
#define THEIRS "{'name':'example.com/wait'}"
#define GATES(list) "'schedulingGates':[" list "]"
#define ELASTIC "'muster.dev/min-members':'1'"
#define NEVER "'restartPolicy':'Never'"
#define IGNORE "{'action':'Ignore','onPodConditions':[{'type':'DisruptionTarget','status':'True'}]}"
#define FAIL_JOB "{'action':'FailJob','onExitCodes':{'operator':'In','values':[143]}}"
#define FOUR(rule) rule "," rule "," rule "," rule
#define RULES(list) "'podFailurePolicy':{'rules':[" list "]},'podReplacementPolicy':'Failed',"
#define NO_RULES "'podReplacementPolicy':'TerminatingOrFailed',"
#define TWENTY_RULES RULES(FOUR(FOUR(FAIL_JOB)) "," FOUR(FAIL_JOB))
#define HOUR_LONG "'muster.dev/runtime':'1h'"

struct job {
    const char *annotations; /* NULL leaves out the whole map */
    bool suspend;
    const char *pod_spec;
    const char *spec; /* more of it, ending with a comma */
};

struct row {
    const char *name;
    struct job old; /* unused at creation */
    struct job sent;
    struct job stored;
    const char *refusal;
    const char *warning;
};

static const struct row creations[] = {
    {"queued", .sent = {QUEUED, false, NULL, NULL},
     .stored = {QUEUED "," FRESH, true, GATES(OURS), NULL}},
    {"suspended at creation", .sent = {HELD, true, NULL, NULL},
     .stored = {HELD "," FRESH, true, GATES(OURS), NULL}},
    {"others' gates stay", .sent = {QUEUED, false, GATES(THEIRS), NULL},
     .stored = {QUEUED "," FRESH, true, GATES(THEIRS "," OURS), NULL}},
    {"supplied stamps are overwritten",
     .sent = {QUEUED "," STAMPED "," ADMITTED, false, GATES(OURS), NULL},
     .stored = {QUEUED "," FRESH, true, GATES(OURS), NULL}},
    {"unmarked", .sent = {NULL, false, "'nodeName':'n'", NULL},
     .stored = {NULL, false, "'nodeName':'n'", NULL}},
    {"opted out", .sent = {OPTED_OUT "," HELD "," STAMPED, false, GATES(OURS "," THEIRS), NULL},
     .stored = {OPTED_OUT "," HELD, false, GATES(THEIRS), NULL}},
    {"only stamps", .sent = {STAMPED "," ADMITTED, false, GATES(OURS), NULL},
     .stored = {"", false, NULL, NULL}},
    {"only the gate", .sent = {NULL, false, GATES(OURS), NULL},
     .stored = {NULL, false, NULL, NULL}},
    {"suspended copy", .sent = {STAMPED, true, NULL, NULL}, .stored = {"", true, NULL, NULL},
     .warning = "will not resume"},
    {"node named", .sent = {QUEUED, false, "'nodeName':'n'", NULL},
     .refusal = "may not set nodeName"},
    {"bad value", .sent = {"'muster.dev/queued':'1'"}, .refusal = "muster.dev/queued cannot be"},
    {"unknown key, opted out", .sent = {OPTED_OUT ",'muster.dev/hodl':'true'"},
     .refusal = "Did you mean muster.dev/hold?"},
    {"elastic", .sent = {ELASTIC, false, NEVER, NO_RULES},
     .stored = {ELASTIC "," FRESH, true, NEVER "," GATES(OURS), RULES(IGNORE)}},
    {"elastic, with rules of its own", .sent = {ELASTIC, false, NEVER, RULES(FAIL_JOB)},
     .stored = {ELASTIC "," FRESH, true, NEVER "," GATES(OURS), RULES(IGNORE "," FAIL_JOB)}},
    {"elastic, with no room for a rule", .sent = {ELASTIC, false, NEVER, TWENTY_RULES},
     .stored = {ELASTIC "," FRESH, true, NEVER "," GATES(OURS), TWENTY_RULES}},
    {"elastic, restarting in place", .sent = {ELASTIC, false, NULL, NO_RULES},
     .stored = {ELASTIC "," FRESH, true, GATES(OURS), NO_RULES}},
    {"not elastic", .sent = {QUEUED, false, NEVER, NO_RULES},
     .stored = {QUEUED "," FRESH, true, NEVER "," GATES(OURS), NO_RULES}},
};

#define WAITING                                                                                    \
    {                                                                                              \
        QUEUED "," STAMPED, true, GATES(OURS), NULL                                                \
    }
#define RUNNING                                                                                    \
    {                                                                                              \
        QUEUED "," STAMPED "," ADMITTED, false, GATES(OURS), NULL                                  \
    }
#define PAUSED                                                                                     \
    {                                                                                              \
        QUEUED "," STAMPED "," ADMITTED, true, GATES(OURS), NULL                                   \
    }
#define PAUSED_BY_ML                                                                               \
    {                                                                                              \
        QUEUED "," STAMPED "," ADMITTED ",'muster.dev/suspended-by':'ml'", true, GATES(OURS), NULL \
    }

static const struct row updates[] = {
    {"replaced by its manifest",
     WAITING,
     {QUEUED, false, NULL, NULL},
     WAITING,
     .warning = "at its turn"},
    {"replaced while running", RUNNING, {QUEUED, false, NULL, NULL}, .stored = RUNNING},
    {"all annotations dropped",
     WAITING,
     {NULL, true, NULL, NULL},
     .stored = {STAMPED, true, GATES(OURS), NULL}},
    {"stamps forged",
     WAITING,
     {QUEUED "," FRESH "," ADMITTED, true, GATES(OURS), NULL},
     .stored = WAITING},
    {"gate returns to its place",
     {STAMPED, true, GATES(OURS "," THEIRS), NULL},
     {STAMPED, true, GATES(THEIRS), NULL},
     .stored = {STAMPED, true, GATES(OURS "," THEIRS), NULL}},
    {"suspended by its owner", RUNNING, PAUSED, .stored = PAUSED_BY_ML},
    {"the hold's author stays", PAUSED_BY_ML, PAUSED, .stored = PAUSED_BY_ML},
    {"replaced while suspended", PAUSED, {QUEUED, true, NULL, NULL}, .stored = PAUSED},
    {"resumed by its owner", PAUSED_BY_ML, RUNNING, WAITING, .warning = "at its turn"},
    {"requeued in one write", RUNNING, WAITING, .stored = WAITING},
    {"put in a gang",
     WAITING,
     {"'muster.dev/gang':'g','muster.dev/gang-size':'2'", true, NULL, NULL},
     .refusal = "muster.dev/gang cannot change"},
    {"last annotation removed",
     {HELD "," STAMPED, true, GATES(OURS), NULL},
     {STAMPED, true, GATES(OURS), NULL},
     .stored = {STAMPED, true, GATES(OURS), NULL}},
    {"bad edit",
     WAITING,
     {"'muster.dev/hold':'on'", true, NULL, NULL},
     .refusal = "muster.dev/hold cannot be"},
    {"leaving",
     WAITING,
     {OPTED_OUT, true, NULL, NULL},
     .refusal = "cannot leave the queue. Delete it"},
    {"node named",
     WAITING,
     {QUEUED, true, "'nodeName':'n'", NULL},
     .refusal = "may not set nodeName"},
    {"elastic one replaced by its manifest",
     {ELASTIC "," STAMPED, true, NEVER "," GATES(OURS), RULES(IGNORE)},
     {ELASTIC, true, NEVER, NO_RULES},
     .stored = {ELASTIC "," STAMPED, true, NEVER "," GATES(OURS), RULES(IGNORE)}},
    {"made elastic too late for a rule",
     {STAMPED, true, NEVER "," GATES(OURS), NO_RULES},
     {ELASTIC, true, NEVER, NO_RULES},
     .stored = {ELASTIC "," STAMPED, true, NEVER "," GATES(OURS), NO_RULES}},
    {"run time set while waiting",
     WAITING,
     {HOUR_LONG, true, NULL, NULL},
     .stored = {HOUR_LONG "," STAMPED, true, GATES(OURS), NULL}},
    {"run time set while suspended",
     PAUSED,
     {HOUR_LONG, true, NULL, NULL},
     .stored = {HOUR_LONG "," STAMPED "," ADMITTED, true, GATES(OURS), NULL}},
    {"run time set while running",
     RUNNING,
     {HOUR_LONG, false, NULL, NULL},
     .refusal = "muster.dev/runtime cannot change while the Job is admitted"},
    {"preemptible dropped while running",
     {"'muster.dev/preemptible':'true'," STAMPED "," ADMITTED, false, GATES(OURS), NULL},
     RUNNING,
     .refusal = "muster.dev/preemptible cannot change"},
    {"joining",
     {NULL, false, NULL, NULL},
     {QUEUED, false, NULL, NULL},
     .refusal = "cannot join it now. Delete it"},
    {"joining by stamps",
     {"", true, NULL, NULL},
     {STAMPED, true, GATES(OURS), NULL},
     .stored = {"", true, NULL, NULL}},
    {"unqueued one resumed",
     {OPTED_OUT, true, NULL, NULL},
     {OPTED_OUT, false, NULL, NULL},
     .stored = {OPTED_OUT, false, NULL, NULL}},
};

static json_t *job_json(struct job job)
{
    json_t *object = json_literal(
        "{'apiVersion':'batch/v1','kind':'Job','metadata':{'name':'j'},"
        "'spec':{%s'newerField':[1],'suspend':%s,'template':{'spec':{%s}}}}",
        job.spec ? job.spec : "", job.suspend ? "true" : "false", job.pod_spec ? job.pod_spec : "");
    if (job.annotations)
        json_object_set_new(field(object, "metadata"), "annotations",
                            json_literal("{%s}", job.annotations));
    return object;
}

static json_t *ask(const char *user, json_t *object, json_t *old)
{
    return ask_webhook(&(struct review_terms){.now = NOW}, user, object, old);
}

/* Takes the answer. */
static void assert_untouched(const char *name, json_t *answer)
{
    json_object_del(field(answer, "response"), "uid");
    assert_same_json(name, field(answer, "response"), json_literal("{'allowed':true}"));
    json_decref(answer);
}

static void check_row(const struct row *row, json_t *old)
{
    json_t *object = job_json(row->sent);
    json_t *answer = ask("ml", object, old);
    const char *warning = json_string_value(json_array_get(field(answer, "response.warnings"), 0));
    if (field_true(answer, "response.allowed") != !row->refusal || !warning != !row->warning)
        fail_now("%s: %s", row->name, json_dumps(answer, 0));
    if (row->warning)
        assert_contains(warning, row->warning);
    if (row->refusal) {
        assert_contains(field_text(answer, "response.status.message"), row->refusal);
    } else {
        apply_answer(object, answer);
        assert_same_json(row->name, object, job_json(row->stored));
        json_t *second = ask("ml", object, old);
        apply_answer(object, second);
        assert_same_json(row->name, object, job_json(row->stored));
        json_decref(second);
    }
    json_decref(answer);
    json_decref(object);
}

TEST(creations_end_the_same_after_one_review_or_two)
{
    for (size_t i = 0; i < COUNT_OF(creations); i++)
        check_row(&creations[i], NULL);
}

TEST(updates_end_the_same_after_one_review_or_two)
{
    for (size_t i = 0; i < COUNT_OF(updates); i++) {
        json_t *old = job_json(updates[i].old);
        check_row(&updates[i], old);
        json_decref(old);
    }
}

TEST(the_patch_names_only_what_changes)
{
    json_t *object =
        job_json((struct job){QUEUED ",'muster.dev/submitter':'ml'", false, NULL, NULL});
    json_t *answer = ask("ml", object, NULL);
    json_t *patch = patch_of(answer);
    assert_same_json(
        "patch", patch,
        json_literal("[{'op':'add','path':'/metadata/annotations/muster.dev~1submitted',"
                     "'value':'1970-01-02T00:00:00.000007Z'},"
                     "{'op':'add','path':'/spec/suspend','value':true},"
                     "{'op':'add','path':'/spec/template/spec/schedulingGates',"
                     "'value':[" OURS "]}]"));
    json_decref(patch);
    json_decref(answer);
    json_decref(object);
}

TEST(muster_may_resume_and_stamp)
{
    json_t *old = job_json((struct job)WAITING);
    json_t *object = job_json((struct job)RUNNING);
    assert_untouched("resume", ask(MUSTER_USER, object, old));
    json_decref(object);
    json_decref(old);
}

TEST(an_object_being_deleted_is_never_refused)
{
    json_t *old = job_json((struct job)WAITING);
    json_t *object = job_json((struct job){"'muster.dev/hold':'on'", false, NULL, NULL});
    json_object_set_new(field(object, "metadata"), "deletionTimestamp",
                        json_string("1970-01-02T00:00:00Z"));
    assert_untouched("deleted", ask("ml", object, old));
    json_decref(object);
    json_decref(old);
}

TEST(a_job_of_another_api_group_is_left_alone)
{
    json_t *object = job_json((struct job){QUEUED, false, NULL, NULL});
    json_object_set_new(object, "apiVersion", json_string("example.com/v1"));
    assert_untouched("foreign", ask("ml", object, NULL));
    json_decref(object);
}

TEST(the_probe_is_answered_only_for_musters_own_account)
{
    json_t *probe = registration_probe();
    json_t *refusal = ask("admin", probe, NULL);
    assert_contains(field_text(refusal, "response.status.message"), "not those of admin");
    assert_false(registration_probe_was_answered(probe));
    json_t *answer = ask(MUSTER_USER, probe, NULL);
    apply_answer(probe, answer);
    assert_true(registration_probe_was_answered(probe));
    json_decref(answer);
    json_decref(refusal);
    json_decref(probe);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creations_end_the_same_after_one_review_or_two),
        cmocka_unit_test(updates_end_the_same_after_one_review_or_two),
        cmocka_unit_test(the_patch_names_only_what_changes),
        cmocka_unit_test(muster_may_resume_and_stamp),
        cmocka_unit_test(an_object_being_deleted_is_never_refused),
        cmocka_unit_test(a_job_of_another_api_group_is_left_alone),
        cmocka_unit_test(the_probe_is_answered_only_for_musters_own_account),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
