#include "tests/cluster/examples.h"

#include "kube/yaml.h"

void apply_example(const char *file)
{
    output_of(kubectl(ALICE, "apply", "--validate=false", "-f", formatted(EXAMPLES "%s", file)));
}

json_t *read_example(const char *file)
{
    json_t *documents;
    MUST((documents = yaml_read_file(formatted(EXAMPLES "%s", file), &error)));
    return json_array_get(keep_json(documents), json_array_size(documents) - 1);
}

struct tool_run try_apply_json(const json_t *object)
{
    return run_tool(KUBECTL, ALICE, WORDS("apply", "--validate=false", "-f-"),
                    keep_text(json_dumps(object, 0)));
}

/* The controller makes up for a run that it believes it has missed. */
const char *trigger_cron_job(const char *name)
{
    patch_status("CronJob", name,
                 formatted("{status: {lastScheduleTime: '%s'}}",
                           instant_format(clock_now() - 2 * DAY).text));
    const json_t *run;
    WAIT_UNTIL((run = json_array_get(field(get_object("CronJob", name), "status.active"), 0)));
    return field_text(run, "name");
}

void limit_gpus(int gpus)
{
    json_t *queue = json_pack("{ss ss s{ss ss} s{s{si}}}", "apiVersion", JOBQUEUE_API_VERSION,
                              "kind", "JobQueue", "metadata", "name", JOBQUEUE_NAME, "namespace",
                              test_namespace(), "spec", "limit", GPU, gpus);
    MUST(session_create(testbed_client(test_bed(), ADMIN), queue, &error));
    WAIT_UNTIL(field(get_object("JobQueue", JOBQUEUE_NAME), "status.shares"));
}

void restart_without_database(void)
{
    kill_component(MUSTERD);
    wipe_muster_data();
    delete_object("Lease", MUSTER_NAMESPACE "/" MUSTER_LEASE); /* rather than wait it out */
    restart_component(MUSTERD);
}

size_t count_queued(void)
{
    const char *output = output_of(muster(ADMIN, "status", "-o", "json"));
    return json_array_size(field(keep_json(json_loads(output, 0, NULL)), "items"));
}

size_t count_ever_bound(const char *name)
{
    struct pod_stories all = pod_history(name);
    size_t count = 0;
    ARRAY_EACH (story, &all)
        count += (*story)->node != NULL;
    return count;
}

void assert_child_jobs_untouched(void)
{
    const json_t *jobs = list_objects("Job");
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        const json_t *job = json_array_get(jobs, i);
        const json_t *owner = json_array_get(field(job, "metadata.ownerReferences"), 0);
        if (!owner || field_is(owner, "kind", "CronJob"))
            continue;
        assert_null(object_annotation(job, STAMP_SUBMITTED));
        assert_int_equal(muster_writes("jobs", field_text(job, "metadata.name")), 0);
    }
}
