#include "cli/simulation/site.h"

#include <stdio.h>

#include "kube/decode/decode.h"
#include "kube/decode/policy.h"
#include "kube/feed.h"
#include "kube/json.h"

#define USUAL_GPU "nvidia.com/gpu"

enum {
    USUAL_POD_LIMIT = 110
};

struct uid {
    char text[24];
};

static struct uid uid_of(size_t job)
{
    struct uid uid;
    snprintf(uid.text, sizeof uid.text, "%zu", job);
    return uid;
}

size_t site_job_of(const char *uid)
{
    return strtoul(uid, NULL, 10);
}

static char *class_name(int32_t priority)
{
    return xasprintf("priority%+d", priority);
}

/* The jobs ask for the kind of GPU that the largest node has. */
static void measure_node(struct site *site, const json_t *object)
{
    struct node_info node;
    struct error reported_when_fed;
    decode_node(object, &node, &reported_when_fed);
    ARRAY_EACH (has, &node.allocatable) {
        if (has->resource->is_gpu && has->amount / AMOUNT_UNIT > site->pod_gpus) {
            site->gpu = has->resource;
            site->pod_gpus = (uint32_t)MIN_OF(has->amount / AMOUNT_UNIT, MOST_GPUS_PER_NODE);
        }
    }
    node_info_free(&node);
}

static bool put_queue(struct site *site, enum ordering usual, const json_t *object,
                      struct error *error)
{
    struct queue_policy policy;
    bool whole = decode_queue_policy(object, &policy, error);
    if (rules_state_any(&policy.rules))
        ARRAY_PUSH(&site->warnings, xasprintf("left out the policy of the JobQueue in namespace "
                                              "%s, since a trace has no pod specs to hold to it",
                                              policy.ns));
    rules_free(&policy.rules);
    if (!field(object, "spec.ordering"))
        policy.ordering = usual;
    engine_put_policy(site->engine, &policy);
    return whole;
}

static bool put_manifest(struct site *site, const struct site_plan *plan, const struct trace *trace,
                         const struct manifest *manifest, struct error *error)
{
    const char *kind = manifest->kind;
    if (text_equal(kind, "Node")) {
        measure_node(site, manifest->object);
    } else if (text_equal(kind, "JobQueue") || text_equal(kind, "ResourceQuota")) {
        const char *ns = field_text(manifest->object, "metadata.namespace");
        if (!strings_contain(&trace->namespaces, ns ? ns : "default"))
            ARRAY_PUSH(&site->warnings,
                       xasprintf("the trace has no job in namespace %s, which has a %s",
                                 ns ? ns : "default", kind));
    } else {
        ARRAY_PUSH(&site->warnings,
                   xasprintf("left out %s %s: only Nodes, JobQueues and ResourceQuotas are used",
                             kind, manifest_name(manifest)));
        return true;
    }
    bool ok = text_equal(kind, "JobQueue")
                  ? put_queue(site, plan->ordering, manifest->object, error)
                  : feed_put(feed_for_kind(kind), site->engine, manifest->object, error);
    return ok || manifest_locate(manifest, error);
}

static void put_made_up_nodes(struct site *site, uint32_t count)
{
    for (uint32_t i = 1; i <= count; i++) {
        struct node_info node = {.name = xasprintf("simulated-%06u", i), .ready = true};
        resources_set(&node.allocatable, site->gpu, site->pod_gpus * AMOUNT_UNIT);
        resources_set(&node.allocatable, resource_named("pods"),
                      MAX_OF(site->pod_gpus, USUAL_POD_LIMIT) * AMOUNT_UNIT);
        engine_put_node(site->engine, &node);
    }
}

static void put_priority_classes(struct site *site, const struct trace *trace)
{
    ARRAY_EACH (job, &trace->jobs) {
        if (job->priority)
            engine_put_priority_class(site->engine,
                                      &(struct priority_class){.name = class_name(job->priority),
                                                               .value = job->priority});
    }
}

bool site_build(const struct site_plan *plan, const struct trace *trace, struct site *site,
                struct error *error)
{
    struct engine_config config = plan->config;
    config.handoff = HANDOFF_INSTANT;
    *site = (struct site){.engine = engine_create(&config), .gpu = resource_named(USUAL_GPU)};
    ARRAY_EACH (ns, &trace->namespaces)
        engine_put_policy(site->engine,
                          &(struct queue_policy){.ns = xstrdup(*ns), .ordering = plan->ordering});
    ARRAY_EACH (manifest, &plan->manifests) {
        if (!put_manifest(site, plan, trace, manifest, error))
            return false;
    }
    if (plan->gpus_per_node)
        site->pod_gpus = plan->gpus_per_node;
    put_made_up_nodes(site, plan->nodes);
    put_priority_classes(site, trace);

    struct gpu_summary gpus = engine_gpu_summary(site->engine);
    site->gpus = (double)(gpus.total - gpus.down) / (double)AMOUNT_UNIT;
    return (site->gpus > 0 && site->pod_gpus) ||
           FAIL(error, "the cluster has no GPU that can be used; give --nodes and "
                       "--gpus-per-node, or Node manifests with -f");
}

void site_free(struct site *site)
{
    engine_destroy(site->engine);
    ARRAY_EACH (spec, &site->specs)
        pod_spec_release(*spec);
    ARRAY_FREE(&site->specs);
    strings_free(&site->warnings);
    *site = (struct site){0};
}

/* It tolerates the taint that is named after the GPU, as pods on managed clusters do. */
static struct pod_spec *make_spec(const struct resource *gpu, uint32_t count)
{
    struct pod_spec *spec = pod_spec_create();
    struct container_resources *container = ARRAY_ADD(&spec->resources.containers);
    if (count)
        resources_set(&container->amounts.limits, gpu, count * AMOUNT_UNIT);
    ARRAY_PUSH(&spec->tolerations, {.key = xstrdup(gpu->name), .effect = TAINT_NO_SCHEDULE});
    pod_spec_seal(spec);
    return spec;
}

static void add_role(struct site *site, struct workload *workload, const char *name, uint32_t pods,
                     uint32_t gpus)
{
    while (site->specs.count <= gpus)
        (void)ARRAY_ADD(&site->specs);
    if (!site->specs.items[gpus])
        site->specs.items[gpus] = make_spec(site->gpu, gpus);
    ARRAY_PUSH(&workload->roles, {.name = xstrdup(name),
                                  .spec = pod_spec_retain(site->specs.items[gpus]),
                                  .width = pods,
                                  .counts_down = true,
                                  .completions = pods});
}

void site_submit(struct site *site, const struct trace *trace, size_t job, instant_t stamp,
                 duration_t runtime)
{
    const struct trace_job *traced = &trace->jobs.items[job];
    struct workload workload = {
        .uid = xstrdup(uid_of(job).text),
        .ns = xstrdup(trace->namespaces.items[traced->ns]),
        .name = xstrdup(traced->name),
        .kind = "Job",
        .version = xstrdup("1"),
        .generation = 1,
        .submitted = stamp,
        .suspended = true,
        .options = {.priority_class = traced->priority ? class_name(traced->priority) : NULL,
                    .runtime = runtime,
                    .preemptible =
                        traced->preemptible ? PREEMPTIBLE_ON_DEMAND : PREEMPTIBLE_BY_RULE},
    };
    uint32_t whole = traced->gpus / site->pod_gpus;
    uint32_t rest = traced->gpus % site->pod_gpus;
    if (whole)
        add_role(site, &workload, rest ? "whole" : NULL, whole, site->pod_gpus);
    if (rest || !whole)
        add_role(site, &workload, whole ? "rest" : NULL, 1, rest);
    engine_put_workload(site->engine, &workload);
}

void site_finish(struct site *site, size_t job)
{
    engine_remove_workload(site->engine, uid_of(job).text);
}
