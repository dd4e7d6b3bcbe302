#include "cli/doctor/checks.h"

#define FIRST_CONTACT_TIMEOUT (15 * SECOND)

static void check_versions(struct checkup *checkup)
{
    judge_versions(&checkup->findings, checkup->lease);
}

/* Causes come before their effects, so that the first fault is the one to mend first. */
static const struct {
    const char *name;
    void (*run)(struct checkup *checkup);
} checks[] = {
    {"crds", check_crds},
    {"daemon-rights", check_daemon_rights},
    {"lease", check_daemon},
    {"versions", check_versions},
    {"webhook", check_webhook_entries},
    {"certificate", check_certificate},
    {"webhook-call", check_webhook_call},
    {"your-rights", check_your_rights},
    {"rivals", check_rivals},
    {"queues", check_queues},
};

struct kube_response checkup_get(const struct checkup *checkup, char *path)
{
    struct kube_response response =
        kube_call(checkup->cluster->client, &(struct kube_request){.path = path});
    free(path);
    return response;
}

void checkup_skip(struct checkup *checkup, const struct kube_response *failure,
                  const struct right *right)
{
    struct error why;
    cluster_explain(failure, right, &why);
    findings_add(&checkup->findings, FINDING_NOT_CHECKED, "%s", why.text);
}

static bool check_kubernetes(struct checkup *checkup, struct error *error)
{
    struct kube_request request = {.path = "/version", .timeout = FIRST_CONTACT_TIMEOUT};
    struct kube_response response = kube_call(checkup->cluster->client, &request);
    const struct right right = {"get", "/version", NULL};
    bool answers = response.status != 0 && response.status != 401;
    checkup->findings.check = "kubernetes";
    if (kube_succeeded(&response))
        judge_kubernetes(&checkup->findings, response.body);
    else if (answers)
        checkup_skip(checkup, &response, &right);
    else
        cluster_explain(&response, &right, error);
    json_decref(response.body);
    return answers;
}

bool checkup_run(struct checkup *checkup, struct error *error)
{
    if (!shipped_read(&checkup->shipped, error) || !check_kubernetes(checkup, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        checkup->findings.check = checks[i].name;
        checks[i].run(checkup);
    }
    return true;
}

void checkup_free(struct checkup *checkup)
{
    manifests_free(&checkup->shipped);
    findings_free(&checkup->findings);
    json_decref(checkup->lease);
}
