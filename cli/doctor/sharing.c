/* Whether the cluster's room is promised twice: by another queue, or by the guarantees. */
#include "cli/doctor/checks.h"
#include "kube/decode/queue_config.h"
#include "kube/jobqueue.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/watch.h"

/* The QueueConfig has no status, so each JobQueue repeats its problems, after these words. */
#define ABOUT_CONFIG "the cluster's QueueConfig: "

/*
 * A rival is known by an image that runs. Its CRDs say nothing: they outlive it, and Muster reads
 * some of them itself.
 */
static const struct {
    const char *name;
    const char *in_image;
} rivals[] = {
    {"Kueue", "/kueue:"},
    {"Kueue", "/kueue@"},
    {"Volcano", "/vc-scheduler"},
    {"KAI", "kai-scheduler/scheduler"},
    {"YuniKorn", "/yunikorn:scheduler"},
    {"coscheduling", "scheduler-plugins/kube-scheduler"},
};

static const char *rival_in(const json_t *deployment)
{
    size_t index;
    json_t *container;
    json_array_foreach (field(deployment, "spec.template.spec.containers"), index, container) {
        const char *image = field_text(container, "image");
        for (size_t i = 0; image && i < COUNT_OF(rivals); i++) {
            if (strstr(image, rivals[i].in_image))
                return rivals[i].name;
        }
    }
    return NULL;
}

static void on_deployment(const json_t *deployment, void *context)
{
    struct findings *findings = context;
    const char *rival = rival_in(deployment);
    const char *ns = field_text(deployment, "metadata.namespace");
    const char *name = field_text(deployment, "metadata.name");
    if (!rival || !ns || !name || field_integer(deployment, "spec.replicas", 1) == 0)
        return;
    findings_add(findings, FINDING_FAULT, "%s runs here, and may hand out the same GPUs", rival);
    findings_advise(findings,
                    "give it nodes and namespaces of its own; or, once its work has moved, "
                    "uninstall it (it is Deployment %s in %s)",
                    name, ns);
}

void check_rivals(struct checkup *checkup)
{
    struct findings *findings = &checkup->findings;
    size_t before = findings->count;
    struct kube_response response =
        kube_list(checkup->cluster->client, "/apis/apps/v1/deployments",
                  &(struct kube_listener){.put = on_deployment, .context = findings});
    if (!kube_succeeded(&response))
        checkup_skip(checkup, &response, &(struct right){"list", "deployments.apps", NULL});
    else if (findings->count == before)
        findings_add(findings, FINDING_OK, "no Deployment runs another queue that Muster knows");
}

static void add_config_fault(struct findings *findings, const char *warning)
{
    ARRAY_EACH (finding, findings) {
        if (text_equal(finding->message, warning))
            return;
    }
    findings_add(findings, FINDING_FAULT, "%s", warning);
    findings_advise(findings, "correct it with `kubectl edit queueconfig " QUEUE_CONFIG_NAME "`");
}

static void on_queue(const json_t *queue, void *context)
{
    struct findings *findings = context;
    const char *ns = field_text(queue, "metadata.namespace");
    struct jobqueue_status status = jobqueue_status_decode(field(queue, "status"));
    ARRAY_EACH (warning, &status.report.warnings) {
        if (text_starts_with(*warning, ABOUT_CONFIG)) {
            add_config_fault(findings, *warning);
            continue;
        }
        findings_add(findings, FINDING_FAULT, "%s: %s", ns, *warning);
        findings_advise(findings, "correct its terms with `kubectl -n %s edit jobqueue %s`", ns,
                        JOBQUEUE_NAME);
    }
    queue_report_free(&status.report);
}

static struct kube_response read_warnings(struct checkup *checkup, const char *ns)
{
    char *path = jobqueue_collection_path(ns);
    struct kube_listener listener = {.put = on_queue, .context = &checkup->findings};
    struct kube_response response = kube_list(checkup->cluster->client, path, &listener);
    free(path);
    return response;
}

void check_queues(struct checkup *checkup)
{
    struct findings *findings = &checkup->findings;
    size_t before = findings->count;
    struct kube_response response = read_warnings(checkup, NULL);
    if (response.status == 403)
        read_warnings(checkup, checkup->cluster->ns);
    if (!kube_succeeded(&response))
        checkup_skip(checkup, &response, &(struct right){"list", "jobqueues.muster.dev", NULL});
    else if (!checkup->daemon_up)
        findings_add(findings, FINDING_NOT_CHECKED, "only a running musterd checks the guarantees");
    else if (findings->count == before)
        findings_add(findings, FINDING_OK, "their terms are valid, and the guarantees fit");
}
