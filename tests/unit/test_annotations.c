#include "kube/annotations.h"

#include "tests/unit/json_literal.h"
#include "tests/unit/unit.h"

static json_t *annotated(const char *annotations)
{
    return json_literal("{'metadata':{'annotations':{%s}}}", annotations);
}

TEST(any_key_of_a_user_asks_for_the_queue)
{
    static const struct {
        const char *annotations;
        bool asks;
    } rows[] = {
        {"", false},
        {"'other.dev/queued':'true','x.muster.dev/queued':'true'", false},
        {"'muster.dev/queued':'true'", true},
        {"'muster.dev/hold':'false'", true},
        {"'muster.dev/member-of':'x','muster.dev/role':'x','muster.dev/id':'x',"
         "'muster.dev/met':'x'",
         false},
        {"'muster.dev/queeud':'true'", true},
        {"'muster.dev/hold':'true','muster.dev/queued':'false'", false},
        {"'muster.dev/submitted':'x','muster.dev/submitter':'x','muster.dev/admitted':'x',"
         "'muster.dev/state':'x'",
         false},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        json_t *object = annotated(rows[i].annotations);
        if (annotations_ask_for_queue(object) != rows[i].asks)
            fail_now("wrong for {%s}", rows[i].annotations);
        json_decref(object);
    }
}

TEST(options_are_read_and_stamps_skipped)
{
    json_t *object = annotated("'muster.dev/priority-class':'high.team-1','muster.dev/hold':'true',"
                               "'muster.dev/start-timeout':'1h30m','muster.dev/state':'?'");
    struct queue_options options;
    struct error error;
    assert_true(annotations_read(object, &options, &error));
    assert_string_equal(options.priority_class, "high.team-1");
    assert_true(options.hold);
    assert_int_equal(options.start_timeout, 90 * MINUTE);
    queue_options_free(&options);
    json_decref(object);
}

TEST(sharing_and_topology_options_are_read)
{
    json_t *object = annotated("'muster.dev/runtime':'01:30:00','muster.dev/min-members':'4',"
                               "'muster.dev/preemptible':'true',"
                               "'muster.dev/topology-required':'example.com/block',"
                               "'muster.dev/topology-preferred':'rack, example.com/row'");
    struct queue_options options;
    struct error error;
    assert_true(annotations_read(object, &options, &error));
    assert_int_equal(options.runtime, 90 * MINUTE);
    assert_int_equal(options.min_members, 4);
    assert_int_equal(options.preemptible, PREEMPTIBLE_ON_DEMAND);
    assert_string_equal(rare_options(&options)->topology.required, "example.com/block");
    require(rare_options(&options)->topology.preferred.count == 2);
    assert_string_equal(rare_options(&options)->topology.preferred.items[1], "example.com/row");
    queue_options_free(&options);
    json_decref(object);
}

TEST(gangs_groups_and_predecessors_are_read)
{
    json_t *object = annotated("'muster.dev/gang':'Run_1','muster.dev/gang-size':'8',"
                               "'muster.dev/group':'sweep','muster.dev/group-limit':'3',"
                               "'muster.dev/after':'a, RayJob/b ,job.batch/c.d,a\\n'");
    struct queue_options options;
    struct error error;
    assert_true(annotations_read(object, &options, &error));
    assert_string_equal(options.gang, "Run_1");
    assert_int_equal(options.gang_size, 8);
    assert_string_equal(options.group, "sweep");
    assert_int_equal(options.group_limit, 3);
    require(rare_options(&options)->after.count == 3);
    assert_string_equal(rare_options(&options)->after.items[0], "a");
    assert_string_equal(rare_options(&options)->after.items[1], "RayJob/b");
    assert_string_equal(rare_options(&options)->after.items[2], "job/c.d");
    queue_options_free(&options);
    json_decref(object);
}

TEST(a_limit_cannot_lose_its_group_but_can_change_alone)
{
    json_t *old = annotated("'muster.dev/group':'a','muster.dev/group-limit':'1'");
    json_t *raised = annotated("'muster.dev/group':'a','muster.dev/group-limit':'2'");
    json_t *nameless = annotated("'muster.dev/group-limit':'1'");
    struct error error;
    assert_true(annotations_check_changes(raised, old, &error));
    assert_false(annotations_check_changes(nameless, old, &error));
    json_decref(nameless);
    json_decref(raised);
    json_decref(old);
}

static const struct {
    const char *annotation;
    const char *says;
} refusals[] = {
    {"'muster.dev/queued':'yes'", "muster.dev/queued cannot be \"yes\": use \"true\" or \"false\""},
    {"'muster.dev/hold':''", "muster.dev/hold cannot be \"\""},
    {"'muster.dev/hold':true", "muster.dev/hold must be a string"},
    {"'muster.dev/hold':'true\\u0000x'", "muster.dev/hold holds a NUL"},
    {"'muster.dev/priority-class':'High'", "name of a PriorityClass"},
    {"'muster.dev/priority-class':''", "name of a PriorityClass"},
    {"'muster.dev/priority-class':'a-.b'", "name of a PriorityClass"},
    {"'muster.dev/priority-class':'a.'", "name of a PriorityClass"},
    {"'muster.dev/start-timeout':'0s'", "above zero"},
    {"'muster.dev/start-timeout':'soon'", "such as 90s"},
    {"'muster.dev/queue':'true'", "muster.dev/queue is unknown. Did you mean muster.dev/queued?"},
    {"'muster.dev/priorityClass':'a'", "Did you mean muster.dev/priority-class?"},
    {"'muster.dev/runtme':'1h'", "Did you mean muster.dev/runtime?"},
    {"'muster.dev/gang-sise':'1'", "Did you mean muster.dev/gang-size?"},
    {"'muster.dev/runtime':'90'", "such as 90s"},
    {"'muster.dev/min-members':'0'", "a whole number of pods"},
    {"'muster.dev/min-members':'2.5'", "a whole number of pods"},
    {"'muster.dev/min-members':'99999999999'", "a whole number of pods"},
    {"'muster.dev/preemptible':'maybe'", "use \"true\" or \"false\""},
    {"'muster.dev/topology-required':'rack,zone'", "use one node label key"},
    {"'muster.dev/topology-required':'a/b/c'", "use one node label key"},
    {"'muster.dev/topology-preferred':'rack,'", "node label keys, narrowest first"},
    {"'muster.dev/topology-preferred':'rack zone'", "node label keys, narrowest first"},
    {"'muster.dev/topology-preferred':'rack,rack'", "different node label keys"},
    {"'muster.dev/zzz':'1'", "is unknown. After the prefix, the valid keys are queued, "},
    {"'muster.dev/zzz':'1'", "after, preemptible"},
    {"'muster.dev/gang':'a/b'", "letters, digits"},
    {"'muster.dev/group':''", "letters, digits"},
    {"'muster.dev/gang':'a','muster.dev/gang-size':'0'", "a whole number of pods"},
    {"'muster.dev/group':'a','muster.dev/group-limit':'-1'", "a whole number of workloads"},
    {"'muster.dev/gang-size':'2'", "muster.dev/gang-size needs muster.dev/gang,"},
    {"'muster.dev/group-limit':'2'", "muster.dev/group-limit needs muster.dev/group,"},
    {"'muster.dev/after':''", "NAME or KIND/NAME"},
    {"'muster.dev/after':'a b'", "NAME or KIND/NAME"},
    {"'muster.dev/after':'a,'", "NAME or KIND/NAME"},
    {"'muster.dev/after':'/a'", "NAME or KIND/NAME"},
    {"'muster.dev/after':'ns/job/a'", "NAME or KIND/NAME"},
};

TEST(a_refusal_names_the_key_and_what_would_be_valid)
{
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        json_t *object = annotated(refusals[i].annotation);
        struct queue_options options;
        struct error error;
        if (annotations_read(object, &options, &error))
            fail_now("accepted %s", refusals[i].annotation);
        assert_contains(error.text, refusals[i].says);
        queue_options_free(&options);
        json_decref(object);
    }
}

TEST(a_long_or_unprintable_value_leaves_the_advice_readable)
{
    json_t *object =
        json_literal("{'metadata':{'annotations':{'muster.dev/hold':'\\u001b%0900d'}}}", 0);
    struct error error;
    assert_false(annotations_check_changes(object, NULL, &error));
    assert_contains(error.text, "use \"true\" or \"false\"");
    assert_null(strchr(error.text, '\033'));
    json_decref(object);
}

TEST(only_changes_are_checked_against_an_old_object)
{
    json_t *old = annotated("'muster.dev/hold':'maybe'");
    json_t *kept = annotated("'muster.dev/hold':'maybe','muster.dev/priority-class':'low'");
    json_t *changed = annotated("'muster.dev/hold':'perhaps'");
    struct error error;
    assert_true(annotations_check_changes(kept, old, &error));
    assert_false(annotations_check_changes(changed, old, &error));
    json_decref(changed);
    json_decref(kept);
    json_decref(old);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_key_of_a_user_asks_for_the_queue),
        cmocka_unit_test(options_are_read_and_stamps_skipped),
        cmocka_unit_test(sharing_and_topology_options_are_read),
        cmocka_unit_test(gangs_groups_and_predecessors_are_read),
        cmocka_unit_test(a_limit_cannot_lose_its_group_but_can_change_alone),
        cmocka_unit_test(a_refusal_names_the_key_and_what_would_be_valid),
        cmocka_unit_test(a_long_or_unprintable_value_leaves_the_advice_readable),
        cmocka_unit_test(only_changes_are_checked_against_an_old_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
