/* The checks of `muster doctor`. None of them changes the cluster. */
#ifndef MUSTER_CLI_DOCTOR_CHECKS_H
#define MUSTER_CLI_DOCTOR_CHECKS_H

#include "cli/cluster.h"
#include "cli/doctor/findings.h"
#include "cli/doctor/shipped.h"

/* Applying plain deploy/ would reset the image and flags of an overlay or a Helm release. */
#define ADVICE_APPLY                                                                               \
    "apply the manifests of Muster " MUSTER_VERSION                                                \
    " again as they were installed: `kubectl apply -k` with the same folder, or `helm upgrade` "   \
    "with the same values"
#define ADVICE_READ_LOG "see `kubectl -n muster-system logs statefulset/muster`"

struct checkup {
    const struct cluster *cluster; /* with a namespace */
    struct manifests shipped;
    struct findings findings;
    json_t *lease;  /* set by check_daemon, if it could read one */
    bool daemon_up; /* likewise */
};

/* Makes every check. Fails only if the cluster cannot be asked at all. Free it either way. */
bool checkup_run(struct checkup *checkup, struct error *error);
void checkup_free(struct checkup *checkup);

/* ---- For the checks ---- */

/* Takes the path. The caller owns the body. */
struct kube_response checkup_get(const struct checkup *checkup, char *path);

/* Adds that the check could not be made, because this request failed. */
void checkup_skip(struct checkup *checkup, const struct kube_response *failure,
                  const struct right *right);

/* Each adds at least one finding. */
void check_crds(struct checkup *checkup);
void check_daemon(struct checkup *checkup);
void check_daemon_rights(struct checkup *checkup);
void check_your_rights(struct checkup *checkup);
void check_webhook_entries(struct checkup *checkup);
void check_webhook_call(struct checkup *checkup);
void check_certificate(struct checkup *checkup);
void check_rivals(struct checkup *checkup);
void check_queues(struct checkup *checkup);

/* The verdicts on what has been fetched. */
void judge_kubernetes(struct findings *findings, const json_t *version);
void judge_versions(struct findings *findings, const json_t *lease);
void judge_certificate(struct findings *findings, const json_t *configuration, instant_t now);

#endif
