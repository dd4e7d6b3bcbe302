#include "tests/unit/unit.h"

#include <stdio.h>

#include "kube/json.h"
#include "kube/kinds/marks.h"
#include "kube/names.h"
#include "tests/unit/cli_scene.h"
#include "tests/unit/queued_job.h"

/* Each row is NAME:POSITION or NAME:STATE, with "?" if it has no verdict. Frees the view. */
static void expect_rows(struct scene *scene, const char *expected)
{
    scene_settle(scene);
    struct text rows = {0};
    ARRAY_EACH (row, &scene->view.rows) {
        text_separate(&rows, " ");
        if (row->gang.position)
            text_printf(&rows, "%s:%u", row->gang.name, row->gang.position);
        else
            text_printf(&rows, "%s:%s", row->gang.name, gang_state_name(row->gang.standing.state));
        text_add(&rows, row->has_verdict ? "" : "?");
    }
    assert_string_equal(text_string(&rows), expected);
    text_free(&rows);
    view_free(&scene->view);
}

static json_t *in_class(json_t *job, const char *name)
{
    queued_job_annotate(job, MUSTER_PREFIX "priority-class", name);
    return job;
}

TEST(unlisted_gangs_take_their_groups_verdict_and_continue_the_positions)
{
    struct scene scene = scene_start();
    scene_job(&scene, "last", 1, 1 * MINUTE);
    scene_group(&scene, scene_job(&scene, "huge", 99, 2 * MINUTE), GANG_BLOCKED);
    scene_group(&scene, scene_job(&scene, "deep", 1, 3 * MINUTE), GANG_WAITING);
    scene_list(&scene, scene_job(&scene, "run", 1, SECOND), GANG_RUNNING);
    scene_list(&scene, scene_job(&scene, "head", 1, 9 * MINUTE), GANG_WAITING);
    scene_list(&scene, scene_job(&scene, "odd", 1, 90 * SECOND), GANG_HELD);
    expect_rows(&scene, "run:Running head:1 deep:2 huge:Blocked odd:Held last:3");
}

TEST(jobs_of_one_second_keep_their_order_to_the_last_row)
{
    struct scene scene = scene_start();
    enum {
        JOBS = 2000
    };
    for (int i = 0; i < JOBS; i++) {
        char name[16];
        snprintf(name, sizeof name, "job-%d", i);
        /* More sizes than groups, so that some gangs have no verdict. */
        json_t *job = scene_job(&scene, name, 1 + i % 7, i);
        if (i < 3)
            scene_group(&scene, job, GANG_WAITING);
    }
    scene_settle(&scene);
    assert_int_equal(scene.view.rows.count, JOBS);
    ARRAY_EACH (row, &scene.view.rows)
        assert_int_equal(row->gang.position, JOBS - strtol(row->gang.name + 4, NULL, 10));
    view_free(&scene.view);
}

TEST(a_new_gang_ranks_by_a_published_priority_or_else_last)
{
    struct scene scene = scene_start();
    json_t *urgent = in_class(scene_job(&scene, "urgent", 1, MINUTE), "high");
    scene_list(&scene, urgent, GANG_WAITING)->standing.priority = 100;
    scene_list(&scene, scene_job(&scene, "old", 1, HOUR), GANG_WAITING);
    in_class(scene_job(&scene, "unknown", 1, DAY), "other");
    in_class(scene_job(&scene, "also-urgent", 2, SECOND), "high");
    expect_rows(&scene, "urgent:1 also-urgent:2? old:3 unknown:4?");
}

TEST(gangs_that_ended_or_went_are_dropped_and_the_rest_move_up)
{
    struct scene scene = scene_start();
    scene_list(&scene, scene_job(&scene, "gone", 1, 3 * HOUR), GANG_WAITING);
    json_array_clear(scene.jobs);
    json_t *failed = scene_job(&scene, "failed", 1, 2 * HOUR);
    scene_list(&scene, failed, GANG_WAITING);
    scene_end_job(failed, "Failed");
    scene_list(&scene, scene_job(&scene, "left", 1, HOUR), GANG_WAITING);
    expect_rows(&scene, "left:1");
}

TEST(a_reused_name_does_not_inherit_the_old_verdict)
{
    struct scene scene = scene_start();
    struct gang_report *old = scene_list(&scene, scene_job(&scene, "a", 1, HOUR), GANG_RUNNING);
    replace_string(&old->uid, "earlier");
    expect_rows(&scene, "a:1?");
}

TEST(an_unlisted_gang_that_was_admitted_shows_its_stamped_state)
{
    struct scene scene = scene_start();
    json_t *job = scene_job(&scene, "a", 1, HOUR);
    queued_job_annotate(job, STAMP_ADMITTED, instant_format(SCENE_NOW).text);
    queued_job_annotate(job, STAMP_STATE, "Running");
    scene_group(&scene, scene_job(&scene, "b", 1, MINUTE), GANG_WAITING);
    expect_rows(&scene, "a:Running? b:1");
}

TEST(each_namespace_counts_from_one)
{
    struct scene scene = scene_start();
    scene_list(&scene, scene_job(&scene, "v", 1, HOUR), GANG_WAITING);
    scene_next_namespace(&scene, "speech");
    scene_list(&scene, scene_job(&scene, "s", 1, MINUTE), GANG_WAITING);
    expect_rows(&scene, "s:1 v:1");
}

TEST(without_the_workloads_the_published_positions_stand)
{
    struct scene scene = scene_start();
    strings_add(&scene.view.refused_kinds, "Job");
    scene_list(&scene, scene_job(&scene, "head", 1, HOUR), GANG_WAITING);
    scene_list(&scene, scene_job(&scene, "deep", 2, MINUTE), GANG_WAITING)->position = 500;
    scene.status.report.totals[GANG_WAITING] = 500;
    expect_rows(&scene, "head:1 deep:500");
}

static json_t *in_gang(json_t *job, const char *gang, const char *size)
{
    queued_job_annotate(job, MUSTER_PREFIX "gang", gang);
    queued_job_annotate(job, MUSTER_PREFIX "gang-size", size);
    return job;
}

static void publish_as(struct gang_report *gang, const char *uid, const char *name,
                       const char *kind)
{
    replace_string(&gang->uid, uid);
    replace_string(&gang->name, name);
    gang->kind = kind;
}

TEST(the_members_of_a_gang_make_one_row_until_all_have_ended)
{
    struct scene scene = scene_start();
    json_t *first = in_gang(scene_job(&scene, "a", 1, HOUR), "pair", "3");
    in_gang(scene_job(&scene, "b", 2, MINUTE), "pair", "3");
    char *uid = roster_uid("vision", "pair");
    publish_as(scene_list(&scene, first, GANG_RUNNING), uid, "pair", "Job");
    free(uid);
    scene_end_job(first, "Complete");
    in_gang(scene_job(&scene, "c", 1, MINUTE), "fresh", "2");
    scene_end_job(in_gang(scene_job(&scene, "d", 1, DAY), "over", "1"), "Complete");
    expect_rows(&scene, "pair:Running fresh:1?");
}

TEST(each_replica_has_a_row)
{
    struct scene scene = scene_start();
    json_t *set = queued_job("vision", "serve", 1, SCENE_NOW);
    json_t *template = json_incref(field(set, "spec.template"));
    json_object_set_new(
        set, "spec",
        json_pack("{si s{so}}", "replicas", 2, "leaderWorkerTemplate", "workerTemplate", template));
    const struct workload_kind *kind = workload_kind_find("LeaderWorkerSet", NULL);
    marks_write(kind, set, "id");
    view_add_workload(&scene.view, kind, set);
    json_decref(set);
    char *uid = workload_replica_uid("vision.serve", 1);
    publish_as(scene_list(&scene, scene_job(&scene, "x", 1, HOUR), GANG_RUNNING), uid, "serve-1",
               "LeaderWorkerSet");
    free(uid);
    json_array_clear(scene.jobs);
    expect_rows(&scene, "serve-1:Running serve-0:1?");
}

TEST(a_kind_that_may_not_be_listed_keeps_its_published_places)
{
    struct scene scene = scene_start();
    publish_as(scene_list(&scene, scene_job(&scene, "x", 1, HOUR), GANG_WAITING), "u", "set",
               "JobSet");
    json_array_clear(scene.jobs);
    scene_list(&scene, scene_job(&scene, "job", 1, MINUTE), GANG_WAITING);
    strings_add(&scene.view.refused_kinds, "JobSet");
    expect_rows(&scene, "set:1 job:2");
}

TEST(pods_are_looked_for_only_where_there_is_a_sign_of_one)
{
    struct scene scene = scene_start();
    scene_list(&scene, scene_job(&scene, "job", 1, HOUR), GANG_WAITING);
    scene_next_namespace(&scene, "named");
    scene_list(&scene, scene_job(&scene, "pod", 1, HOUR), GANG_WAITING)->kind = "Pod";
    scene_next_namespace(&scene, "counted");
    scene.status.report.totals[GANG_WAITING] = 1;
    scene_next_namespace(&scene, "joined");
    in_gang(scene_job(&scene, "half", 1, HOUR), "pair", "2");
    scene_deliver(&scene);
    struct strings names = view_namespaces_with_pods(&scene.view, false);
    assert_int_equal(names.count, 3);
    assert_false(strings_contain(&names, "vision"));
    strings_free(&names);
    view_free(&scene.view);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unlisted_gangs_take_their_groups_verdict_and_continue_the_positions),
        cmocka_unit_test(jobs_of_one_second_keep_their_order_to_the_last_row),
        cmocka_unit_test(a_new_gang_ranks_by_a_published_priority_or_else_last),
        cmocka_unit_test(gangs_that_ended_or_went_are_dropped_and_the_rest_move_up),
        cmocka_unit_test(a_reused_name_does_not_inherit_the_old_verdict),
        cmocka_unit_test(an_unlisted_gang_that_was_admitted_shows_its_stamped_state),
        cmocka_unit_test(each_namespace_counts_from_one),
        cmocka_unit_test(without_the_workloads_the_published_positions_stand),
        cmocka_unit_test(the_members_of_a_gang_make_one_row_until_all_have_ended),
        cmocka_unit_test(each_replica_has_a_row),
        cmocka_unit_test(a_kind_that_may_not_be_listed_keeps_its_published_places),
        cmocka_unit_test(pods_are_looked_for_only_where_there_is_a_sign_of_one),
    };
    return cmocka_run_group_tests_name("cli view", tests, NULL, NULL);
}
