/* The stand-in operators, as one more process of the test bed. */
#include "tests/cluster/operators/operators.h"

#include "tests/testbed/internal.h"
#include "tests/testbed/session.h"

/* The API server's own certificate is at hand, and names the right address. */
static struct pod_webhook webhook_of(struct testbed *bed)
{
    return (struct pod_webhook){bed->ports[PORT_OPERATORS],
                                folder_path(bed->folder, "certificates/apiserver.crt"),
                                folder_path(bed->folder, "certificates/apiserver.key")};
}

static bool await_definitions(struct testbed *bed, struct error *error)
{
    struct patience patience = {.what = "the operators' CRDs to be served"};
    json_t *list;
    /* They are established in turn, and this is the last. */
    while (!(list = session_get(bed->clients[ADMIN], TARGET("SparkApplication"))))
        if (!testbed_keep_waiting(bed, &patience, error))
            return false;
    json_decref(list);
    return true;
}

bool operators_install(struct testbed *bed, struct error *error)
{
    struct pod_webhook webhook = webhook_of(bed);
    return testbed_kubectl(bed, WORDS("create", "--validate=false", "-f", OPERATORS_MANIFEST),
                           error) &&
           session_create(bed->clients[ADMIN], pod_webhook_configuration(&webhook), error) &&
           await_definitions(bed, error);
}

void operators_launch(struct testbed *bed)
{
    const char *kubeconfig = testbed_kubeconfig(bed, ADMIN, NULL);
    struct pod_webhook webhook = webhook_of(bed);
    if (process_fork(&bed->processes[OPERATORS], &(struct streams){.out = bed->logs[OPERATORS]}))
        operators_run(kubeconfig, &webhook);
    bed->expected[OPERATORS] = true;
}
