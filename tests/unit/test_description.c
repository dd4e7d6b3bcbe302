#include "kube/kinds/description.h"

#include "kube/file.h"
#include "kube/json.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/kind_probe.h"
#include "tests/unit/unit.h"

#define IDENTITY(kind) "kind: " kind "\napiVersion: example.com/v1\nplural: things\n"
#define SUSPEND "suspend: spec.suspend\n"
#define ONE_ROLE "roles: [{template: spec.template}]\n"
#define WITH_ROLE(role) IDENTITY("Bad") SUSPEND "roles:\n- {" role "}\n"

static void configure(const char *text)
{
    struct error error;
    if (!workload_kinds_configure(text, strlen(text), &error))
        fail_now("%s", error.text);
}

static void configure_example(void)
{
    struct error error;
    struct text text = {0};
    require(kube_read_file("examples/custom-kinds/kinds.yaml", &text, &error));
    configure(text_string(&text));
    text_free(&text);
}

static json_t *thing(const char *kind, const char *fields)
{
    return json_literal("{'kind':'%s','apiVersion':'example.com/v1','metadata':{'name':'w'},%s}",
                        kind, fields);
}

#define CONTROLLER "'controller':" GPU_TEMPLATE
#define POOL(fields) CONTROLLER ",'pools':[{'name':'fast','template':" GPU_TEMPLATE fields "}]"

TEST(a_configured_kind_is_sized_from_its_description)
{
    static const char *const rows[][2] = {
        {"'spec':{" CONTROLLER "}", "controller:1"},
        {"'spec':{" POOL(",'nodes':3") "}", "controller:1, fast:3"},
        {"'spec':{'startup':'ControllerFirst'," POOL(",'nodes':3,'podsPerNode':2,'minPods':4") "}",
         "controller:1, fast:6 later spare=2"},
        {"'spec':{" CONTROLLER ",'viewer':{'template':" GPU_TEMPLATE "}}",
         "controller:1, viewer:1 later"},
        {"'spec':{" POOL(",'nodes':65536,'podsPerNode':65536") "}",
         "spec.pools[0]: makes more than 2147483647 pods"},
        {"'spec':{" POOL("") "}", "spec.pools[0].nodes: is missing"},
        {"'spec':{" CONTROLLER ",'pools':'many'}", "spec.pools: must be a list"},
        {"'spec':{}", "spec.controller.spec.containers: must have at least one container"},
    };
    configure_example();
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_roles(rows[i][0], enqueued(thing("Simulation", rows[i][0])), rows[i][1]);
    assert_claimed("rank",
                   json_literal("{'metadata':{'annotations':{'muster.dev/member-of':'ID'},"
                                "'labels':{'example.com/index':'5'}}}"),
                   "ns/ID - 5");
}

TEST(a_configured_kind_ends_by_a_condition_or_by_a_field)
{
    static const struct {
        const char *status;
        enum outcome outcome;
    } rows[] = {
        {"'status':{'phase':'Running'}", OUTCOME_NONE},
        {"'status':{'phase':'Aborted'}", OUTCOME_FAILED},
        {"'status':{'conditions':[{'type':'Done','status':'True'}]}", OUTCOME_SUCCEEDED},
    };
    configure_example();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *object = thing("Simulation", rows[i].status);
        const struct workload_kind *kind = adapter_for(object);
        assert_int_equal(kind->read_outcome(kind, object), rows[i].outcome);
        json_decref(object);
    }
}

TEST(entries_without_names_and_odd_keys_are_marked_too)
{
    configure("{\"kind\": \"Fleet\", \"apiVersion\": \"example.com/v1\", \"plural\": \"fleets\","
              "\"gatesOnly\": true, \"roles\": [{\"each\": \".spec.pods\", \"template\": \"item\","
              "\"count\": 2}]}");
    assert_int_equal(workload_kind_find("Fleet", NULL)->restraint, RESTRAINT_GATES);
    assert_roles("list",
                 enqueued(thing("Fleet", "'spec':{'pods':[" GPU_TEMPLATE "," GPU_TEMPLATE "]}")),
                 "pods-0:2, pods-1:2");
    json_t *object = enqueued(thing("Fleet", "'spec':{'pods':{'a/b':" GPU_TEMPLATE "}}"));
    assert_non_null(pointer_find(object, "/spec/pods/a~1b/spec/schedulingGates"));
    assert_roles("map", object, "a/b:2");
}

TEST(a_changed_description_supersedes_and_the_same_one_changes_nothing)
{
    configure(IDENTITY("Changing") SUSPEND ONE_ROLE);
    const struct workload_kind *first = workload_kind_find("Changing", NULL);
    size_t count = workload_kind_count();
    configure("# a comment\n" SUSPEND ONE_ROLE IDENTITY("Changing"));
    configure("");
    assert_ptr_equal(workload_kind_at(count - 1), first);
    configure(IDENTITY("Changing") "suspend: spec.paused\n" ONE_ROLE);
    assert_int_equal(workload_kind_count(), count);
    assert_string_equal(workload_kind_at(count - 1)->suspend_path, "spec.paused");
    assert_string_equal(first->suspend_path, "spec.suspend");
}

static const char *const refusals[][2] = {
    {"a: [", "line "},
    {"words", "must be a map"},
    {IDENTITY("Bad") "suspnd: spec.x\n" ONE_ROLE,
     "line 4: suspnd: is unknown. Did you mean suspend?"},
    {IDENTITY("Bad") ONE_ROLE, "must have either \"suspend\" or \"gatesOnly: true\""},
    {IDENTITY("Bad") SUSPEND, "roles: must have at least one role"},
    {IDENTITY("bad") SUSPEND ONE_ROLE, "kind: must start with a capital"},
    {IDENTITY("Bad/x") SUSPEND ONE_ROLE, "kind: must be a name such as"},
    {"kind: Bad\napiVersion: example.com/v1\nplural: ../secrets\n", "plural: must be a name"},
    {"kind: Bad\napiVersion: v1\nplural: secrets\n",
     "apiVersion: must be a CRD's group and version"},
    {"kind: RayJob\napiVersion: ray.io/v1\nplural: rayjobs\n" SUSPEND ONE_ROLE,
     "RayJob is built in"},
    {WITH_ROLE("count: 1"), "line 6: roles[0]: must have either \"template\" or \"jobTemplate\""},
    {WITH_ROLE("template: 'spec.a[0]'"), "roles[0].template: must be field names with dots"},
    {WITH_ROLE("template: ."), "roles[0].template: must be field names with dots"},
    {WITH_ROLE("template: item.a"), "only in a role that has \"each\""},
    {WITH_ROLE("each: spec.a, template: spec.b"), "must start with \"item\""},
    {WITH_ROLE("each: spec.a, template: item, count: replicas"),
     "count: must start with \"spec.\""},
    {WITH_ROLE("each: spec.a, template: item, name: a"), "\"name\" only without \"each\""},
    {WITH_ROLE("template: spec.a, count: {default: 1}"),
     "count: must be a number, a path or a map"},
    {WITH_ROLE("template: spec.a, count: 1.5"), "count: must be a whole number"},
    {WITH_ROLE("template: spec.a, later: {equals: a}"), "later: has \"equals\" but no \"field\""},
    {WITH_ROLE("template: spec.a, later: {}"), "later: must have \"field\""},
    {WITH_ROLE("template: spec.a, name: a") "- {template: spec.b}",
     "roles[1].name: must be a name"},
    {WITH_ROLE("template: spec.a, name: a") "- {template: spec.a, name: b}", "the same template"},
};

TEST(a_bad_description_is_refused_with_its_cause)
{
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        struct error error;
        if (workload_kinds_configure(refusals[i][0], strlen(refusals[i][0]), &error))
            fail_now("accepted %s", refusals[i][0]);
        assert_contains(error.text, refusals[i][1]);
    }
    assert_null(workload_kind_find("Bad", NULL));
}

TEST(a_bad_description_leaves_the_others_standing)
{
    static const char text[] = IDENTITY("Twice") SUSPEND ONE_ROLE
        "---\n" IDENTITY("Twice") "gatesOnly: true\n" ONE_ROLE "---\n" IDENTITY("Last")
            SUSPEND ONE_ROLE;
    struct error error;
    assert_false(workload_kinds_configure(text, strlen(text), &error));
    assert_string_equal(error.text, "line 7: Twice of example.com/v1 is described twice");
    assert_int_equal(workload_kind_find("Twice", NULL)->restraint, RESTRAINT_SUSPEND);
    assert_non_null(workload_kind_find("Last", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_configured_kind_is_sized_from_its_description),
        cmocka_unit_test(a_configured_kind_ends_by_a_condition_or_by_a_field),
        cmocka_unit_test(entries_without_names_and_odd_keys_are_marked_too),
        cmocka_unit_test(a_changed_description_supersedes_and_the_same_one_changes_nothing),
        cmocka_unit_test(a_bad_description_is_refused_with_its_cause),
        cmocka_unit_test(a_bad_description_leaves_the_others_standing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
