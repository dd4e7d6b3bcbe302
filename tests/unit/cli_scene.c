#include "tests/unit/cli_scene.h"

#include "tests/unit/queued_job.h"

struct scene scene_start(void)
{
    struct scene scene = {
        .view = {.ns = xstrdup("vision"), .now = SCENE_NOW},
        .ns = "vision",
        .jobs = json_array(),
    };
    scene_renew_lease(&scene, SECOND);
    return scene;
}

json_t *scene_job(struct scene *scene, const char *name, int members, duration_t age)
{
    json_t *job = queued_job(scene->ns, name, members, SCENE_NOW - age);
    json_array_append_new(scene->jobs, job);
    return job;
}

static struct standing standing_of(const struct workload *workload, enum gang_state state)
{
    struct standing standing = {.state = state, .members = workload->roles.items[0].width};
    resources_set(&standing.resources, resource_named("nvidia.com/gpu"),
                  8 * AMOUNT_UNIT * standing.members);
    return standing;
}

struct gang_report *scene_list(struct scene *scene, const json_t *job, enum gang_state state)
{
    struct workload workload = workload_decode(workload_kind_find("Job", NULL), job);
    uint32_t total = ++scene->status.report.totals[state];
    struct gang_report *gang = ARRAY_ADD(&scene->status.report.gangs);
    *gang = (struct gang_report){.uid = xstrdup(workload.uid),
                                 .name = xstrdup(workload.name),
                                 .kind = workload.kind,
                                 .standing = standing_of(&workload, state),
                                 .position = state == GANG_WAITING ? total : 0,
                                 .submitted = workload.submitted};
    workload_free(&workload);
    return gang;
}

struct standing *scene_group(struct scene *scene, const json_t *job, enum gang_state state)
{
    struct workload workload = workload_decode(workload_kind_find("Job", NULL), job);
    struct group_report *group = ARRAY_ADD(&scene->status.report.groups);
    *group = (struct group_report){workload_likeness(&workload), 1, standing_of(&workload, state)};
    scene->status.report.totals[state]++;
    workload_free(&workload);
    return &group->standing;
}

void scene_end_job(json_t *job, const char *condition)
{
    json_object_set_new(
        job, "status",
        json_pack("{s[{ss ss}]}", "conditions", "type", condition, "status", "True"));
}

void scene_renew_lease(struct scene *scene, duration_t ago)
{
    json_t *lease =
        json_pack("{s{ss si ss}}", "spec", "holderIdentity", "a", "leaseDurationSeconds", 15,
                  "renewTime", instant_format(SCENE_NOW - ago).text);
    view_add_lease(&scene->view, lease);
    json_decref(lease);
}

void scene_next_namespace(struct scene *scene, const char *ns)
{
    scene->status.published = SCENE_NOW - 2 * SECOND;
    json_t *queue = jobqueue_new(scene->ns);
    json_object_set_new(queue, "status", jobqueue_status_encode(&scene->status));
    view_add_queue(&scene->view, queue);
    json_decref(queue);
    queue_report_free(&scene->status.report);
    scene->status = (struct jobqueue_status){0};
    scene->ns = ns;
}

void scene_deliver(struct scene *scene)
{
    scene_next_namespace(scene, NULL);
    for (size_t i = 0;
         !strings_contain(&scene->view.refused_kinds, "Job") && i < json_array_size(scene->jobs);
         i++)
        view_add_workload(&scene->view, workload_kind_find("Job", NULL),
                          json_array_get(scene->jobs, i));
    json_decref(scene->jobs);
}

void scene_settle(struct scene *scene)
{
    scene_deliver(scene);
    view_settle(&scene->view);
}
