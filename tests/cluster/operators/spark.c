/*
 * Follows spark-operator 2.5 and Spark 3.5. The operator makes only the driver, and deletes it to
 * suspend. This also plays the driver, which makes the executors once it runs and deletes them as
 * it stops. Unlike Spark, it gives a lost executor's number to its replacement.
 */
#include "tests/cluster/operators/parts.h"

#define PREFIX "sparkoperator.k8s.io/"

enum {
    LEAST_OVERHEAD_MIB = 384
};

/* Of "512m" or "2g". */
static int64_t mebibytes(const char *amount)
{
    char *unit;
    int64_t number = strtoll(amount, &unit, 10);
    return *unit == 'g' || *unit == 'G' ? number * 1024 : number;
}

static int64_t memory_of(const json_t *app, const json_t *role)
{
    const char *heap_text = field_text(role, "memory");
    const char *overhead = field_text(role, "memoryOverhead");
    int64_t heap = mebibytes(heap_text ? heap_text : "1g");
    bool on_jvm = field_is(app, "spec.type", "Scala") || field_is(app, "spec.type", "Java");
    int64_t share = heap * (on_jvm ? 10 : 40) / 100;
    return heap + (overhead ? mebibytes(overhead) : MAX_OF(share, LEAST_OVERHEAD_MIB));
}

static void size_container(json_t *container, const json_t *app, const json_t *role)
{
    json_t *requests = section(container, "resources.requests");
    json_t *limits = section(container, "resources.limits");
    const char *cores = pass_text("%lld", (long long)field_integer(role, "cores", 1));
    const char *memory = pass_text("%lldMi", (long long)memory_of(app, role));
    set_text(requests, "cpu", field(role, "coreRequest") ? field_text(role, "coreRequest") : cores);
    set_text(requests, "memory", memory);
    set_text(limits, "memory", memory);
    if (field(role, "gpu"))
        json_object_set(limits, field_text(role, "gpu.name"), field(role, "gpu.quantity"));
}

static json_t *new_spark_pod(const json_t *app, const json_t *owner, const char *type,
                             const char *name)
{
    const json_t *role = field(field(app, "spec"), type);
    json_t *pod = new_child("Pod", owner, name, field(role, "template"));
    json_object_update(section(pod, "metadata.labels"), field(role, "labels"));
    json_object_update(section(pod, "metadata.annotations"), field(role, "annotations"));
    set_label(pod, PREFIX "app-name", name_of(app));
    set_label(pod, PREFIX "launched-by-spark-operator", "true");
    set_label(pod, "spark-role", type);

    json_t *spec = section(pod, "spec");
    set_text(spec, "restartPolicy", "Never");
    if (field(role, "priorityClassName"))
        json_object_set(spec, "priorityClassName", field(role, "priorityClassName"));
    if (json_array_size(field(spec, "containers")) == 0)
        json_object_set_new(spec, "containers", json_pack("[{}]"));
    json_t *container = json_array_get(field(spec, "containers"), 0);
    set_text(container, "name", pass_text("spark-kubernetes-%s", type));
    json_object_set(container, "image", field(app, "spec.image"));
    size_container(container, app, role);
    return pod;
}

static void create_executors(const json_t *app, const json_t *driver)
{
    for (int64_t id = 1; id <= field_integer(app, "spec.executor.instances", 2); id++) {
        const char *name = pass_text("%s-%.8s-exec-%lld", name_of(app),
                                     field_text(driver, "metadata.uid"), (long long)id);
        json_t *pod = new_spark_pod(app, driver, "executor", name);
        set_number_label(pod, "spark-exec-id", id);
        json_array_append_new(field(pod, "metadata.ownerReferences"),
                              json_pack("{sO sO ss sO}", "apiVersion", field(app, "apiVersion"),
                                        "kind", field(app, "kind"), "name", name_of(app), "uid",
                                        field(app, "metadata.uid")));
        ensure_exists(pod);
    }
}

static void play_driver(const json_t *app, const json_t *driver)
{
    bool runs = driver && pod_is_ready(driver);
    EACH_OF (pod, seen_children("Pod", app))
        if (object_label(pod, "spark-exec-id") && (!runs || pod_has_ended(pod)))
            discard(pod, CASCADE_BACKGROUND);
    if (runs)
        create_executors(app, driver);
}

static bool is_in(const json_t *app, const char *state)
{
    return field_is(app, "status.applicationState.state", state);
}

static const char *follow_driver(const json_t *app, const json_t *driver, const char *name)
{
    if (field_is(driver, "status.phase", "Succeeded"))
        return "SUCCEEDING";
    if (field_is(driver, "status.phase", "Failed") || (!driver && is_really_gone("Pod", app, name)))
        return "FAILING";
    return field_is(driver, "status.phase", "Running") ? "RUNNING" : NULL;
}

/* Does what the present state calls for, and returns the next one, or NULL to stay. */
static const char *advance(const json_t *app, const json_t *driver, const char *name)
{
    bool suspended = field_true(app, "spec.suspend");
    if (is_in(app, "COMPLETED") || is_in(app, "FAILED"))
        return NULL;
    if (is_in(app, "SUSPENDING")) {
        discard(driver, CASCADE_BACKGROUND);
        return is_really_gone("Pod", app, name) ? "SUSPENDED" : NULL;
    }
    if (is_in(app, "SUSPENDED"))
        return suspended || driver ? NULL : "RESUMING";
    if (suspended)
        return "SUSPENDING";
    if (is_in(app, "SUCCEEDING"))
        return "COMPLETED";
    if (is_in(app, "FAILING"))
        return "FAILED";
    if (is_in(app, "SUBMITTED") || is_in(app, "RUNNING"))
        return follow_driver(app, driver, name);
    ensure_exists(new_spark_pod(app, app, "driver", name));
    return driver ? "SUBMITTED" : NULL;
}

void reconcile_spark_application(const json_t *object, json_t *status)
{
    const char *name = pass_text("%s-driver", name_of(object));
    const json_t *driver = seen_object("Pod", object, name);
    play_driver(object, driver);
    const char *next = advance(object, driver, name);
    if (next)
        set_text(section(status, "applicationState"), "state", next);
}
