#include "tests/testbed/testbed.h"

#include <arpa/inet.h>
#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "tests/testbed/internal.h"
#include "tests/testbed/kubelet.h"
#include "tests/testbed/replicas.h"
#include "tests/testbed/session.h"

#define DEFAULT_PATIENCE (90 * SECOND)

static const char *const component_names[COMPONENT_COUNT] = {
    "etcd",      "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet",
    "operators", "musterd",
};

/*
 * A socket that is bound but does not listen keeps the kernel from giving the port to anyone else,
 * also across a restart, while a server that sets SO_REUSEADDR can still use it.
 */
bool port_reserve(struct testbed *bed, int *port, struct error *error)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    int holder = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (holder >= 0)
        ARRAY_PUSH(&bed->port_holders, holder);
    if (holder < 0 || bind(holder, (struct sockaddr *)&address, length) != 0 ||
        getsockname(holder, (struct sockaddr *)&address, &length) != 0 ||
        evutil_make_listen_socket_reuseable(holder) != 0)
        return FAIL(error, "cannot reserve a port: %s", strerror(errno));
    *port = ntohs(address.sin_port);
    return true;
}

static bool find_programs(struct testbed *bed, struct error *error)
{
    bed->kube_bin = getenv("KUBE_BIN");
    if (!bed->kube_bin || !*bed->kube_bin)
        return FAIL(error, "KUBE_BIN is not set; try KUBE_BIN=$(scripts/kube-binaries.sh)");
    char *self = realpath("/proc/self/exe", NULL);
    if (!self)
        return FAIL(error, "cannot find this program: %s", strerror(errno));
    /* It is BUILD/tests/FOLDER/NAME. */
    bed->build_dir = xstrdup(dirname(dirname(dirname(self))));
    free(self);
    return true;
}

static bool prepare(struct testbed *bed, struct error *error)
{
    if (!find_programs(bed, error))
        return false;
    bed->folder = folder_create(FOLDER_IN_MEMORY, error);
    if (!bed->folder)
        return false;
    for (enum component component = 0; component < COMPONENT_COUNT; component++)
        bed->logs[component] = folder_path(bed->folder, "%s.log", component_names[component]);
    bed->audit_log = folder_path(bed->folder, "audit.log");
    bed->muster_data = folder_path(bed->folder, "muster-data");
    for (enum port port = 0; port < PORT_COUNT; port++)
        if (!port_reserve(bed, &bed->ports[port], error))
            return false;
    return credentials_create(bed, error);
}

static void kubelet_launch(struct testbed *bed)
{
    const char *kubeconfig = testbed_kubeconfig(bed, ADMIN, NULL);
    if (process_fork(&bed->processes[KUBELET], &(struct streams){.out = bed->logs[KUBELET]}))
        kubelet_run(kubeconfig);
    bed->expected[KUBELET] = true;
}

static bool bring_up(struct testbed *bed, struct error *error)
{
    etcd_launch(bed);
    api_server_launch(bed);
    if (!api_server_await(bed, error) || !scheduler_launch(bed, error))
        return false;
    if (bed->options.with_operators) {
        if (!operators_install(bed, error))
            return false;
        operators_launch(bed);
    }
    controller_manager_launch(bed);
    kubelet_launch(bed);
    if (bed->options.without_muster)
        return controllers_await(bed, error);
    return muster_install(bed, error) && controllers_await(bed, error) &&
           testbed_revive(bed, MUSTERD, error);
}

static void tear_down(struct testbed *bed)
{
    for (enum user user = 0; user < USER_COUNT; user++)
        if (bed->clients[user])
            kube_client_destroy(bed->clients[user]);
    for (enum component component = COMPONENT_COUNT; component > 0; component--)
        testbed_kill(bed, component - 1);
    process_kill(&bed->prometheus);
    ARRAY_EACH (holder, &bed->port_holders)
        close(*holder);
    ARRAY_FREE(&bed->port_holders);
    folder_destroy(bed->folder);
    event_base_free(bed->loop);
    free(bed->build_dir);
    free(bed);
}

struct testbed *testbed_start(const struct testbed_options *options, struct error *error)
{
    signal(SIGPIPE, SIG_IGN);
    setenv("no_proxy", "127.0.0.1", true);
    /* Our own client would warn of every server that a test stops on purpose. */
    log_set_level(LOG_LEVEL_ERROR);

    struct testbed *bed = NEW(struct testbed);
    bed->options = *options;
    bed->loop = event_base_new();
    if (prepare(bed, error) && bring_up(bed, error))
        return bed;
    if (bed->folder)
        testbed_show_logs(bed);
    tear_down(bed);
    return NULL;
}

bool testbed_stop(struct testbed *bed, struct error *error)
{
    bool ok = replicas_end(bed, error) && testbed_stop_muster(bed, error);
    if (!ok)
        testbed_show_logs(bed);
    tear_down(bed);
    return ok;
}

struct event_base *testbed_loop(const struct testbed *bed)
{
    return bed->loop;
}

struct kube_client *testbed_client(const struct testbed *bed, enum user user)
{
    return bed->clients[user];
}

struct folder *testbed_folder(const struct testbed *bed)
{
    return bed->folder;
}

const struct process *testbed_process(const struct testbed *bed, enum component component)
{
    return &bed->processes[component];
}

const char *testbed_log_path(const struct testbed *bed, enum component component)
{
    return bed->logs[component];
}

static bool admit_tenant(struct testbed *bed, const char *ns, enum user tenant, struct error *error)
{
    const char *name = testbed_user_name(tenant);
    json_t *binding =
        json_pack("{ss s{ss ss} s{ss ss} s[{ss ss}]}", "kind", "RoleBinding", "metadata", "name",
                  name, "namespace", ns, "roleRef", "kind", "ClusterRole", "name", "edit",
                  "subjects", "kind", "User", "name", name);
    if (!session_create(bed->clients[ADMIN], binding, error))
        return false;
    struct patience patience = {.what = "the tenant's role to take effect"};
    json_t *jobs;
    while (!(jobs = session_get(bed->clients[tenant], TARGET("Job", .ns = ns))))
        if (!testbed_keep_waiting(bed, &patience, error))
            return false;
    json_decref(jobs);
    return true;
}

bool testbed_add_namespace(struct testbed *bed, const char *ns, enum user tenant,
                           struct error *error)
{
    json_t *object = json_pack("{ss s{ss}}", "kind", "Namespace", "metadata", "name", ns);
    return session_create(bed->clients[ADMIN], object, error) &&
           (tenant == ADMIN || admit_tenant(bed, ns, tenant, error));
}

bool testbed_check(struct testbed *bed, struct error *error)
{
    for (enum component component = 0; component < COMPONENT_COUNT; component++) {
        struct process *process = &bed->processes[component];
        if (bed->expected[component] && !process_is_running(process))
            return FAIL(error, "%s ended unexpectedly, with status %d", component_names[component],
                        process->status);
    }
    return replicas_check(bed, error);
}

void testbed_show_logs(const struct testbed *bed)
{
    for (enum component component = 0; component < COMPONENT_COUNT; component++)
        file_show_tail(bed->logs[component], component == MUSTERD ? 80 : 4);
    replicas_show_logs(bed);
}

void testbed_pause(struct testbed *bed, duration_t duration)
{
    struct timeval delay = clock_timeval(duration);
    event_base_loopexit(bed->loop, &delay);
    event_base_dispatch(bed->loop);
}

static duration_t default_patience(void)
{
    const char *setting = getenv("TESTBED_PATIENCE");
    duration_t patience;
    struct error ignored;
    return setting && duration_parse(setting, &patience, &ignored) ? patience : DEFAULT_PATIENCE;
}

bool testbed_keep_waiting(struct testbed *bed, struct patience *patience, struct error *error)
{
    if (!patience->began)
        patience->began = clock_monotonic();
    duration_t waited = clock_monotonic() - patience->began;
    if (waited > (patience->limit ? patience->limit : default_patience()))
        return FAIL(error, "timed out after %s waiting for %s", duration_format(waited).text,
                    patience->what);
    /* Quick at first, then sparing of the machine. */
    testbed_pause(bed, MIN_OF(10 * MILLISECOND + waited / 8, 250 * MILLISECOND));
    return testbed_check(bed, error);
}

void testbed_kill(struct testbed *bed, enum component component)
{
    process_kill(&bed->processes[component]);
    bed->expected[component] = false;
}

bool testbed_revive(struct testbed *bed, enum component component, struct error *error)
{
    if (process_is_running(&bed->processes[component]))
        return FAIL(error, "%s is already running", component_names[component]);
    switch (component) {
    case ETCD:
        etcd_launch(bed);
        return api_server_await(bed, error);
    case API_SERVER:
        api_server_launch(bed);
        return api_server_await(bed, error);
    case CONTROLLER_MANAGER:
        controller_manager_launch(bed);
        return controllers_await(bed, error);
    case SCHEDULER:
        return scheduler_launch(bed, error) && controllers_await(bed, error);
    case KUBELET:
        kubelet_launch(bed);
        return true;
    case OPERATORS:
        if (bed->options.with_operators)
            operators_launch(bed);
        return true;
    case MUSTERD:
    default:
        testbed_launch_muster(bed, bed->options.muster_flags);
        return testbed_await_muster(bed, error);
    }
}
