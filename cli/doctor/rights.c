/*
 * Asks the API server's authorizer about each right, so it does not matter which role grants it.
 * musterd needs what deploy/ gives it, which is all that it has in the cluster tests.
 */
#include "cli/doctor/checks.h"
#include "cli/inventory.h"
#include "cli/present.h"
#include "kube/json.h"
#include "kube/kinds/description.h"
#include "kube/kinds/job.h"
#include "kube/names.h"

#define REVIEWS "/apis/authorization.k8s.io/v1/"

/* Reviews that are sent together. */
struct poll {
    const json_t *rights;
    json_t *refused; /* of the rights, by index; null for one that is allowed */
    size_t outstanding;
    bool done;
    bool failed;
    struct kube_response failure; /* without its body */
};

struct ballot {
    struct poll *poll;
    size_t index;
};

static void on_reviewed(const struct kube_response *response, void *context)
{
    const struct ballot *ballot = context;
    struct poll *poll = ballot->poll;
    if (!kube_succeeded(response)) {
        poll->failed = true;
        poll->failure =
            (struct kube_response){.status = response->status, .error = response->error};
    } else if (field_true(response->body, "status.allowed")) {
        json_array_set_new(poll->refused, ballot->index, json_null());
    }
    poll->done = --poll->outstanding == 0;
}

static char *describe_right(const json_t *right)
{
    static const struct {
        const char *before;
        const char *key;
    } parts[] = {{"", "verb"},         {" ", "resource"}, {".", "group"},
                 {"/", "subresource"}, {" ", "name"},     {" in ", "namespace"}};
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (field_text(right, parts[i].key))
            text_printf(&text, "%s%s", parts[i].before, field_text(right, parts[i].key));
    }
    return text_take(&text);
}

/* `subject` is a review's spec without the right; an empty one means the user. */
static void send_review(struct kube_client *client, const json_t *subject, struct ballot *ballot)
{
    json_t *spec = json_deep_copy(subject);
    json_object_set(spec, "resourceAttributes",
                    json_array_get(ballot->poll->rights, ballot->index));
    json_t *review = json_pack("{so}", "spec", spec);
    struct kube_request request = {.verb = KUBE_CREATE,
                                   .path = json_object_size(subject)
                                               ? REVIEWS "subjectaccessreviews"
                                               : REVIEWS "selfsubjectaccessreviews",
                                   .body = review};
    kube_send(client, &request, on_reviewed, ballot);
    json_decref(review);
}

/* Lists the rights that the subject lacks, or adds that the check could not be made. */
static bool find_missing(struct checkup *checkup, const json_t *subject, const json_t *rights,
                         struct strings *missing)
{
    size_t count = json_array_size(rights);
    struct poll poll = {rights, json_deep_copy(rights), count, .done = count == 0};
    struct ballot *ballots = xcalloc(count, sizeof *ballots);
    for (size_t i = 0; i < count; i++) {
        ballots[i] = (struct ballot){&poll, i};
        send_review(checkup->cluster->client, subject, &ballots[i]);
    }
    kube_client_run_until(checkup->cluster->client, &poll.done);
    for (size_t i = 0; i < count && !poll.failed; i++) {
        if (json_is_object(json_array_get(poll.refused, i)))
            ARRAY_PUSH(missing, describe_right(json_array_get(poll.refused, i)));
    }
    if (poll.failed)
        checkup_skip(checkup, &poll.failure,
                     &(struct right){"create", "subjectaccessreviews", NULL});
    json_decref(poll.refused);
    free(ballots);
    return !poll.failed;
}

struct needs {
    const json_t *subject;
    const char *who;
    const char *purpose;
    enum finding_result if_missing;
    const char *advice;
};

/* Takes the rights. */
static void check_needs(struct checkup *checkup, const struct needs *needs, json_t *rights)
{
    struct strings missing = {0};
    bool checked = find_missing(checkup, needs->subject, rights, &missing);
    if (missing.count) {
        char *names = present_names(&missing);
        findings_add(&checkup->findings, needs->if_missing, "%s may not %s", needs->who, names);
        findings_advise(&checkup->findings, "%s", needs->advice);
        free(names);
    } else if (checked) {
        findings_add(&checkup->findings, FINDING_OK, "%s may %s", needs->who, needs->purpose);
    }
    strings_free(&missing);
    json_decref(rights);
}

/* The registry may hold kinds that the administrator has added, of which deploy/ knows nothing. */
static json_t *rights_for_added_kinds(const json_t *shipped_rights)
{
    json_t *rights = json_deep_copy(shipped_rights);
    for (size_t i = 0; i < workload_kind_count(); i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        rights_add(rights, "list", kind->api_version, kind->plural, NULL);
        rights_add(rights, "watch", kind->api_version, kind->plural, NULL);
        rights_add(rights, "patch", kind->api_version, kind->plural, NULL);
    }
    for (size_t i = 0; i < json_array_size(shipped_rights); i++)
        json_array_remove(rights, 0);
    return rights;
}

static void learn_kinds(struct checkup *checkup)
{
    struct error error;
    switch (inventory_require_kinds(checkup->cluster, &error)) {
    case KINDS_COMPLETE:
        break;
    case KINDS_UNREAD:
        findings_add(&checkup->findings, FINDING_NOT_CHECKED,
                     "the kinds that were added are unknown: %s", error.text);
        break;
    case KINDS_INVALID:
        findings_add(&checkup->findings, FINDING_FAULT, "%s", error.text);
        findings_advise(&checkup->findings,
                        "correct it with `kubectl -n " MUSTER_NAMESPACE
                        " edit configmap " KINDS_CONFIG_MAP "`, or in the chart's value `kinds`");
        break;
    }
}

void check_daemon_rights(struct checkup *checkup)
{
    json_t *daemon = json_pack("{ss s[sss]}", "user",
                               "system:serviceaccount:" MUSTER_NAMESPACE ":" MUSTER_SERVICE_ACCOUNT,
                               "groups", "system:serviceaccounts",
                               "system:serviceaccounts:" MUSTER_NAMESPACE, "system:authenticated");
    json_t *rights = json_array();
    shipped_add_daemon_rights(&checkup->shipped, rights);
    learn_kinds(checkup);
    json_t *for_kinds = rights_for_added_kinds(rights);
    size_t unchecked = findings_count(&checkup->findings, FINDING_NOT_CHECKED);
    check_needs(
        checkup,
        &(struct needs){daemon, "musterd", "do all that it needs to", FINDING_FAULT, ADVICE_APPLY},
        rights);
    if (json_array_size(for_kinds) &&
        unchecked == findings_count(&checkup->findings, FINDING_NOT_CHECKED))
        check_needs(checkup,
                    &(struct needs){
                        daemon, "musterd", "use the kinds that were added", FINDING_FAULT,
                        "create a ClusterRole with these rights, and with the label " MUSTER_PREFIX
                        "aggregate-to-muster: \"true\""},
                    json_incref(for_kinds));
    json_decref(for_kinds);
    json_decref(daemon);
}

void check_your_rights(struct checkup *checkup)
{
    static const char *const acting[] = {"create", "patch", "delete"};
    json_t *self = json_object();
    json_t *to_look = json_array();
    rights_add(to_look, "list", job_kind.api_version, job_kind.plural, checkup->cluster->ns);
    rights_add(to_look, "watch", job_kind.api_version, job_kind.plural, checkup->cluster->ns);
    shipped_add_viewer_rights(&checkup->shipped, checkup->cluster->ns, to_look);
    check_needs(
        checkup,
        &(struct needs){self, "you", "see the queue", FINDING_FAULT,
                        "check -n; or ask for the `view` role there, and for Muster's manifests, "
                        "which add to that role, to be applied again as they were installed"},
        to_look);
    json_t *to_act = json_array();
    for (size_t i = 0; i < COUNT_OF(acting); i++)
        rights_add(to_act, acting[i], job_kind.api_version, job_kind.plural, checkup->cluster->ns);
    check_needs(checkup,
                &(struct needs){self, "you", "submit, change and cancel Jobs", FINDING_WARNING,
                                "to submit and change Jobs, ask for the `edit` role there"},
                to_act);
    json_decref(self);
}
