#include "tests/cluster/objects.h"

#include "tests/cluster/cluster.h"

static struct kube_client *admin(void)
{
    return testbed_client(test_bed(), ADMIN);
}

static struct target named(const char *kind, const char *name, const char *suffix)
{
    return (struct target){kind, namespace_part(name), name_part(name), suffix};
}

void make_node_from(struct node_plan plan)
{
    MUST(session_create(admin(), manifest_node(&plan), &error));
}

void make_nodes_from(int count, struct node_plan plan)
{
    const char *prefix = plan.name;
    for (int i = 0; i < count; i++) {
        plan.name = formatted("%s-%d", prefix, i);
        make_node_from(plan);
    }
}

static void resolve_name(struct work_plan *plan)
{
    if (!plan->ns)
        plan->ns = namespace_part(plan->name);
    plan->name = name_part(plan->name);
}

void make_job_from(enum user user, struct work_plan plan)
{
    resolve_name(&plan);
    MUST(session_create(testbed_client(test_bed(), user), manifest_job(&plan), &error));
}

void make_pod_from(struct work_plan plan)
{
    resolve_name(&plan);
    MUST(session_create(admin(), manifest_pod(&plan), &error));
}

void make_priority_class(const char *name, int value)
{
    json_t *class = json_pack("{ss s{ss} si}", "kind", "PriorityClass", "metadata", "name", name,
                              "value", value);
    MUST(session_create(admin(), class, &error));
    /* Admission looks classes up in a cache, which lags. */
    struct work_plan user = {.name = "probe", .ns = "kube-system", .priority_class = name};
    struct target dry_run = {"Pod", user.ns, NULL, "?dryRun=All"};
    struct error refusal;
    WAIT_UNTIL(session_write(admin(), KUBE_CREATE, dry_run, manifest_pod(&user), &refusal));
}

void make_quota(const char *name, const char *spec)
{
    json_t *quota =
        json_pack("{ss s{ss ss} so}", "kind", "ResourceQuota", "metadata", "name", name_part(name),
                  "namespace", namespace_part(name), "spec", manifest_parse(spec));
    MUST(session_create(admin(), quota, &error));
    WAIT_UNTIL(field(get_object("ResourceQuota", name), "status.used"));
}

static json_t *fetch(struct target target)
{
    struct kube_response response = session_call(admin(), KUBE_GET, target, NULL);
    keep_json(response.body);
    if (response.status == 404)
        return NULL;
    if (!kube_succeeded(&response))
        fail_now("%s", response.error.text);
    return response.body;
}

json_t *get_object(const char *kind, const char *name)
{
    return fetch(named(kind, name, NULL));
}

static json_t *fetch_items(const char *kind, const char *ns, const char *query)
{
    return field(fetch((struct target){kind, ns, NULL, query}), "items");
}

json_t *list_objects(const char *kind)
{
    return fetch_items(kind, test_namespace(), NULL);
}

static void merge_patch(struct target target, const char *patch)
{
    MUST(session_write(admin(), KUBE_MERGE_PATCH, target, manifest_parse(patch), &error));
}

void patch_object(const char *kind, const char *name, const char *patch)
{
    merge_patch(named(kind, name, "?fieldValidation=Strict"), patch);
}

void patch_status(const char *kind, const char *name, const char *patch)
{
    merge_patch(named(kind, name, "/status?fieldValidation=Strict"), patch);
}

void delete_object(const char *kind, const char *name)
{
    json_t *options = json_pack("{ss}", "propagationPolicy", "Background");
    MUST(session_write(admin(), KUBE_DELETE, named(kind, name, NULL), options, &error));
}

json_t *pods_of(const char *name)
{
    json_t *pods = keep_json(json_array());
    const json_t *all = fetch_items("Pod", namespace_part(name), NULL);
    size_t index;
    json_t *pod;
    json_array_foreach (all, index, pod)
        if (pod_belongs_to(pod, name_part(name)))
            json_array_append(pods, pod);
    return pods;
}

const char *pod_name(const json_t *pod)
{
    require(pod);
    return in_namespace(field_text(pod, "metadata.namespace"), field_text(pod, "metadata.name"));
}

static const json_t *condition_of(const json_t *object, const char *type)
{
    size_t index;
    json_t *condition;
    json_array_foreach (field(object, "status.conditions"), index, condition)
        if (field_is(condition, "type", type))
            return condition;
    return NULL;
}

static bool pod_matches(const json_t *pod, enum pod_filter filter)
{
    bool succeeded = field_is(pod, "status.phase", "Succeeded");
    bool failed = field_is(pod, "status.phase", "Failed");
    bool live = !succeeded && !failed && !field(pod, "metadata.deletionTimestamp");
    switch (filter) {
    case PODS_ALL:
        return true;
    case PODS_SUCCEEDED:
        return succeeded;
    case PODS_FAILED:
        return failed;
    case PODS_LIVE:
        return live;
    case PODS_GATED:
        return live && json_array_size(field(pod, "spec.schedulingGates")) > 0;
    case PODS_NOMINATED:
        return live && field_text(pod, "status.nominatedNodeName");
    case PODS_UNSCHEDULABLE:
        return live && field_is(condition_of(pod, "PodScheduled"), "reason", "Unschedulable");
    case PODS_BOUND:
        return live && field_text(pod, "spec.nodeName");
    case PODS_RUNNING:
        return live && field_is(pod, "status.phase", "Running");
    }
    return false;
}

size_t count_pods(const char *name, enum pod_filter filter)
{
    const json_t *pods = pods_of(name);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(pods); i++)
        count += pod_matches(json_array_get(pods, i), filter);
    return count;
}

const char *node_of(const char *name)
{
    return field_text(get_object("Pod", name), "spec.nodeName");
}

void finish_pods(const char *name, int exit_code)
{
    finish_labelled_pods(name, NULL, NULL, exit_code);
}

void finish_labelled_pods(const char *name, const char *key, const char *value, int exit_code)
{
    const json_t *pods = pods_of(name);
    size_t finished = 0;
    for (size_t i = 0; i < json_array_size(pods); i++) {
        const json_t *pod = json_array_get(pods, i);
        if (!pod_matches(pod, PODS_BOUND) || (key && !text_equal(object_label(pod, key), value)))
            continue;
        struct kube_response response =
            session_call(admin(), KUBE_STRATEGIC_PATCH, target_of("Pod", pod, "/status"),
                         kubelet_exit_patch(pod, exit_code));
        json_decref(response.body);
        /* One failed pod may end its Job, and so remove the others. */
        if (!kube_succeeded(&response) && response.status != 404)
            fail_now("%s", response.error.text);
        finished++;
    }
    if (finished == 0)
        fail_now("%s has no bound pod to finish", name);
}

static const json_t *existing_job(const char *name)
{
    const json_t *job = get_object("Job", name);
    if (!job)
        fail_now("there is no Job %s", name);
    return job;
}

bool job_is_suspended(const char *name)
{
    return field_true(existing_job(name), "spec.suspend");
}

bool job_has_condition(const char *name, const char *type)
{
    return field_is(condition_of(existing_job(name), type), "status", "True");
}

const char *events_of(const char *name, const char *reason)
{
    const char *query =
        formatted("?fieldSelector=involvedObject.name%%3D%s,reason%%3D%s", name_part(name), reason);
    const json_t *events = fetch_items("Event", namespace_part(name), query);
    struct text messages = {0};
    for (size_t i = 0; i < json_array_size(events); i++) {
        const char *message = field_text(json_array_get(events, i), "message");
        text_printf(&messages, "%s\n", message ? message : "");
    }
    return keep_text(text_take(&messages));
}

size_t muster_writes(const char *resource, const char *name)
{
    const char *ns = namespace_part(name);
    json_t *writes = testbed_muster_writes(test_bed());
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(writes); i++) {
        const json_t *object = field(json_array_get(writes, i), "objectRef");
        count += field_is(object, "resource", resource) && field_is(object, "namespace", ns) &&
                 field_is(object, "name", name_part(name));
    }
    json_decref(writes);
    return count;
}
