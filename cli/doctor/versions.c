/* Whether musterd runs, and whether it, this program and Kubernetes go together. */
#include "base/clock.h"
#include "cli/doctor/checks.h"
#include "cli/present.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/path.h"

#define LEASE_VERSION MUSTER_PREFIX "version"

enum {
    OLDEST_MINOR = 30
};

/* Hosted clusters add to these numbers, as in "30+". */
static long version_part(const json_t *version, const char *part)
{
    const char *text = field_text(version, part);
    return text ? strtol(text, NULL, 10) : 0;
}

void judge_kubernetes(struct findings *findings, const json_t *version)
{
    long major = version_part(version, "major");
    long minor = version_part(version, "minor");
    if (!major) {
        findings_add(findings, FINDING_NOT_CHECKED, "the API server does not state its version");
    } else if (major == 1 && minor < OLDEST_MINOR) {
        findings_add(findings, FINDING_FAULT, "version %ld.%ld is too old", major, minor);
        findings_advise(findings, "upgrade the cluster to 1.%d or later", OLDEST_MINOR);
    } else {
        findings_add(findings, FINDING_OK, "version %ld.%ld", major, minor);
    }
}

void judge_versions(struct findings *findings, const json_t *lease)
{
    const char *daemon = object_annotation(lease, LEASE_VERSION);
    if (!daemon) {
        findings_add(findings, FINDING_NOT_CHECKED, "no Lease states musterd's version");
    } else if (text_equal(daemon, MUSTER_VERSION)) {
        findings_add(findings, FINDING_OK, "muster and musterd are both " MUSTER_VERSION);
    } else {
        findings_add(findings, FINDING_WARNING,
                     "muster is " MUSTER_VERSION " and musterd is %s, so other checks may be wrong",
                     daemon);
        findings_advise(findings, "install muster %s, or upgrade musterd", daemon);
    }
}

static void judge_lease(struct checkup *checkup)
{
    struct findings *findings = &checkup->findings;
    struct view view = {.now = clock_now()};
    view_add_lease(&view, checkup->lease);
    checkup->daemon_up = view.daemon == DAEMON_UP;
    if (checkup->daemon_up) {
        findings_add(findings, FINDING_OK, "musterd holds it");
        return;
    }
    if (view.daemon_trouble) {
        findings_add(findings, FINDING_FAULT, "musterd has trouble with its disk: %s",
                     view.daemon_trouble);
        findings_advise(findings,
                        "give its volume room, or make it writable; it then goes on by itself");
        view_free(&view);
        return;
    }
    if (view.daemon_seen)
        findings_add(findings, FINDING_FAULT, "musterd is down: it was last seen %s ago",
                     present_age(view.daemon_seen, view.now).text);
    else
        findings_add(findings, FINDING_FAULT, "there is none, so musterd has not run");
    findings_advise(findings, "start musterd; `kubectl -n " MUSTER_NAMESPACE
                              " describe pods` shows why it does not run");
}

void check_daemon(struct checkup *checkup)
{
    struct kube_response response = checkup_get(
        checkup, kube_path("coordination.k8s.io/v1", MUSTER_NAMESPACE, "leases", MUSTER_LEASE));
    if (kube_succeeded(&response))
        checkup->lease = json_incref(response.body);
    if (kube_succeeded(&response) || response.status == 404)
        judge_lease(checkup);
    else
        checkup_skip(checkup, &response,
                     &(struct right){"get", "leases.coordination.k8s.io", MUSTER_NAMESPACE});
    json_decref(response.body);
}
