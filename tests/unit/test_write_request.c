#include "kube/write_request.h"

#include "kube/encode.h"
#include "kube/json.h"
#include "kube/kinds/description.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/unit.h"

#define JOB "/apis/batch/v1/namespaces/team/jobs/x"
#define POD "/api/v1/namespaces/team/pods/x"
#define CONDITIONS "'metadata':{'uid':'u','resourceVersion':'7','annotations':"
#define NO_MEMO "'muster.dev/claimed':null,'muster.dev/granted':null"
#define UNGATE "'schedulingGates':[{'$patch':'delete','name':'muster.dev/gang'}]"
#define PIN "{'key':'metadata.name','operator':'In','values':['n1']}"
#define TERMS "nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"

static struct write_request request_for(struct write write)
{
    write.uid = "u";
    write.ns = "team";
    write.name = "x";
    write.workload_kind = "Job";
    write.version = "7";
    return write_request_for(&write);
}

static struct requirement in_rack = {"rack", REQUIRE_IN, {(char *[]){"r1"}, 1, 1}};

static const struct {
    const char *name;
    struct write write;
    enum kube_verb verb;
    const char *path;
    const char *body;
} patches[] = {
    {"resume",
     {WRITE_RESUME, .admitted = 5, .state = GANG_STARTING,
      .memo = {.granted = {(uint32_t[]){1, 8}, 2, 2}, .is_guest = true}},
     KUBE_MERGE_PATCH,
     JOB,
     "'spec':{'suspend':false}," CONDITIONS "{'muster.dev/state':'Starting',"
     "'muster.dev/claimed':null,'muster.dev/granted':'1,8','muster.dev/guest':'true',"
     "'muster.dev/evictions':null,'muster.dev/admitted':'1970-01-01T00:00:00.000005Z'}}"},
    {"take back",
     {WRITE_SUSPEND, .state = GANG_STOPPING, .memo.evictions = 2},
     KUBE_MERGE_PATCH,
     JOB,
     "'spec':{'suspend':true}," CONDITIONS
     "{'muster.dev/state':'Stopping','muster.dev/admitted':null," NO_MEMO
     ",'muster.dev/guest':null,'muster.dev/evictions':'2'}}"},
    {"memo",
     {WRITE_MEMO, .memo = {.met = "a,job/b", .claimed = 5}},
     KUBE_MERGE_PATCH,
     JOB,
     CONDITIONS "{'muster.dev/met':'a,job/b','muster.dev/granted':null,"
                "'muster.dev/claimed':'1970-01-01T00:00:00.000005Z'}}"},
    {"running",
     {WRITE_STATE, .state = GANG_RUNNING},
     KUBE_MERGE_PATCH,
     JOB,
     CONDITIONS "{'muster.dev/state':'Running'," NO_MEMO "}}"},
    {"waiting has no stamp",
     {WRITE_STATE, .state = GANG_WAITING},
     KUBE_MERGE_PATCH,
     JOB,
     CONDITIONS "{'muster.dev/state':null," NO_MEMO "}}"},
    {"nominate",
     {WRITE_NOMINATE, .node = "n1"},
     KUBE_MERGE_PATCH,
     POD "/status",
     "'metadata':{'uid':'u'},'status':{'nominatedNodeName':'n1'}"},
    {"clear a nomination",
     {.kind = WRITE_NOMINATE},
     KUBE_MERGE_PATCH,
     POD "/status",
     "'metadata':{'uid':'u'},'status':{'nominatedNodeName':null}"},
    {"ungate",
     {.kind = WRITE_UNGATE},
     KUBE_STRATEGIC_PATCH,
     POD,
     "'metadata':{'uid':'u'},'spec':{" UNGATE "}"},
    {"confine to a domain",
     {WRITE_UNGATE, .confinement = {&in_rack, 1, 1}},
     KUBE_STRATEGIC_PATCH,
     POD,
     "'metadata':{'uid':'u'},'spec':{" UNGATE ",'affinity':{'nodeAffinity':{"
     "'requiredDuringSchedulingIgnoredDuringExecution':{'nodeSelectorTerms':["
     "{'matchExpressions':[{'key':'rack','operator':'In','values':['r1']}]}]}}}}"},
    {"pin",
     {WRITE_UNGATE, .node = "n1"},
     KUBE_STRATEGIC_PATCH,
     POD,
     "'metadata':{'uid':'u'},'spec':{" UNGATE ",'affinity':{'nodeAffinity':{"
     "'requiredDuringSchedulingIgnoredDuringExecution':{'nodeSelectorTerms':["
     "{'matchFields':[" PIN "]}]}}}}"},
};

TEST(each_write_is_a_conditional_patch)
{
    for (size_t i = 0; i < COUNT_OF(patches); i++) {
        struct write_request request = request_for(patches[i].write);
        assert_same_json(patches[i].name, request.body, json_literal("{%s}", patches[i].body));
        assert_string_equal(request.path, patches[i].path);
        assert_int_equal(request.verb, patches[i].verb);
        write_request_free(&request);
    }
}

static void add_requirement(struct selector *selector, const char *key,
                            enum requirement_operator op, const char *value)
{
    struct requirement *requirement = ARRAY_ADD(selector);
    *requirement = (struct requirement){.key = xstrdup(key), .op = op};
    if (value)
        strings_add(&requirement->values, value);
}

TEST(pinning_adds_to_the_end_of_every_term_that_is_not_empty)
{
    struct pod_spec *spec = pod_spec_create();
    struct node_term *term = ARRAY_ADD(&spec->required_nodes);
    add_requirement(&term->labels, "rack", REQUIRE_GREATER, "3");
    add_requirement(&term->labels, "gpu", REQUIRE_EXISTS, NULL);
    term = ARRAY_ADD(&spec->required_nodes);
    add_requirement(&term->fields, "metadata.name", REQUIRE_NOT_IN, "n2");
    (void)ARRAY_ADD(&spec->required_nodes);
    struct write_request request =
        request_for((struct write){WRITE_UNGATE, .node = "n1", .spec = spec});
    assert_same_json(
        "terms", field(request.body, "spec.affinity." TERMS),
        json_literal("[{'matchExpressions':[{'key':'rack','operator':'Gt','values':['3']},"
                     "{'key':'gpu','operator':'Exists'}],'matchFields':[" PIN "]},{'matchFields':["
                     "{'key':'metadata.name','operator':'NotIn','values':['n2']}," PIN "]},{}]"));
    write_request_free(&request);
    pod_spec_release(spec);
}

TEST(a_domain_and_a_pin_both_follow_the_pods_own_requirements)
{
    struct pod_spec *spec = pod_spec_create();
    struct node_term *term = ARRAY_ADD(&spec->required_nodes);
    add_requirement(&term->labels, "gpu", REQUIRE_EXISTS, NULL);
    struct write_request request = request_for(
        (struct write){WRITE_UNGATE, .node = "n1", .confinement = {&in_rack, 1, 1}, .spec = spec});
    assert_same_json("terms", field(request.body, "spec.affinity." TERMS),
                     json_literal("[{'matchExpressions':[{'key':'gpu','operator':'Exists'},"
                                  "{'key':'rack','operator':'In','values':['r1']}],"
                                  "'matchFields':[" PIN "]}]"));
    write_request_free(&request);
    pod_spec_release(spec);
}

TEST(an_inquiry_finds_the_newest_failure_to_create)
{
    struct write_request request = request_for((struct write){.kind = WRITE_INQUIRE});
    assert_int_equal(request.verb, KUBE_GET);
    assert_string_equal(request.path,
                        "/api/v1/namespaces/team/events?fieldSelector="
                        "involvedObject.uid%3Du%2Ctype%3DWarning%2Creason%3DFailedCreate");
    write_request_free(&request);
    json_t *events =
        json_literal("{'items':[{'message':'a','lastTimestamp':'2026-01-01T00:00:02Z'},"
                     "{'message':'b','eventTime':'2026-01-01T00:00:03.000000Z'},"
                     "{'message':'c','lastTimestamp':'2026-01-01T00:00:01Z'}]}");
    assert_string_equal(write_newest_complaint(events), "b");
    json_array_clear(field(events, "items"));
    assert_null(write_newest_complaint(events));
    json_decref(events);
}

TEST(a_notice_is_an_event_on_its_workload)
{
    const struct notice notice = {.kind = NOTICE_TAKEN_BACK,
                                  .uid = "u",
                                  .ns = "team",
                                  .name = "x",
                                  .workload_kind = "Job",
                                  .api_version = "batch/v1",
                                  .message = "not whole"};
    struct write_request request = write_request_for_notice(&notice, DAY);
    assert_string_equal(request.path, "/api/v1/namespaces/team/events");
    assert_same_json("subject", field(request.body, "involvedObject"),
                     json_literal("{'apiVersion':'batch/v1','kind':'Job','namespace':'team',"
                                  "'name':'x','uid':'u'}"));
    assert_true(field_is(request.body, "reason", "TakenBack"));
    assert_true(field_is(request.body, "type", "Warning"));
    assert_true(field_is(request.body, "message", "not whole"));
    write_request_free(&request);
}

TEST(a_response_says_whether_to_try_again)
{
    static const struct {
        int status;
        enum write_result result;
        const char *blamed;
    } rows[] = {
        {200, WRITE_DONE, ""},        {404, WRITE_OUTDATED, ""},
        {409, WRITE_OUTDATED, ""},    {422, WRITE_OUTDATED, "metadata.uid"},
        {422, WRITE_REFUSED, "spec"}, {400, WRITE_REFUSED, ""},
        {403, WRITE_REFUSED, ""},     {0, WRITE_FAILED, ""},
        {401, WRITE_FAILED, ""},      {500, WRITE_FAILED, ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct kube_response response = {
            .status = rows[i].status,
            .body = json_literal("{'details':{'causes':[{'field':'%s'}]}}", rows[i].blamed),
        };
        if (write_result_of(&response) != rows[i].result)
            fail_now("wrong for %d %s", rows[i].status, rows[i].blamed);
        json_decref(response.body);
    }
}

TEST(a_resume_or_a_suspend_changes_nothing_once_its_kind_has_no_flag)
{
    static const char gates_only[] = "{kind: Thing, apiVersion: example.com/v1, plural: things,"
                                     " gatesOnly: true, roles: [{template: spec.template}]}";
    static const enum write_kind kinds[] = {WRITE_RESUME, WRITE_SUSPEND};
    struct error error;
    require(workload_kinds_configure(gates_only, strlen(gates_only), &error));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        struct write write = {kinds[i],
                              .uid = "u",
                              .ns = "team",
                              .name = "x",
                              .workload_kind = "Thing",
                              .version = "7",
                              .admitted = 5,
                              .state = GANG_STARTING};
        struct write_request request = write_request_for(&write);
        assert_same_json("patch", request.body,
                         json_literal("{'metadata':{'uid':'u','resourceVersion':'7'}}"));
        write_request_free(&request);
    }
}

TEST(a_pod_template_has_its_label_keys_merged_into_its_anti_affinity)
{
    struct pod_term term = {.topology_key = "rack",
                            .selects_pods = true,
                            .match_keys = {(char *[]){"app", "absent"}, 2, 2},
                            .mismatch_keys = {(char *[]){"run"}, 1, 1}};
    struct pod_spec spec = {.rules.anti_affinity = {&term, 1, 1}};
    struct pod_set set = {.spec = &spec};
    labels_set(&set.labels, "app", "a");
    labels_set(&set.labels, "run", "7");
    json_auto_t *template = encode_pod_set(&set);
    assert_same_json(
        "terms",
        field(template,
              "spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution"),
        json_literal("[{'topologyKey':'rack','labelSelector':{'matchExpressions':["
                     "{'key':'app','operator':'In','values':['a']},"
                     "{'key':'run','operator':'NotIn','values':['7']}]}}]"));
    labels_free(&set.labels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_write_is_a_conditional_patch),
        cmocka_unit_test(pinning_adds_to_the_end_of_every_term_that_is_not_empty),
        cmocka_unit_test(a_domain_and_a_pin_both_follow_the_pods_own_requirements),
        cmocka_unit_test(an_inquiry_finds_the_newest_failure_to_create),
        cmocka_unit_test(a_notice_is_an_event_on_its_workload),
        cmocka_unit_test(a_response_says_whether_to_try_again),
        cmocka_unit_test(a_resume_or_a_suspend_changes_nothing_once_its_kind_has_no_flag),
        cmocka_unit_test(a_pod_template_has_its_label_keys_merged_into_its_anti_affinity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
