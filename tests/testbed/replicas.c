#include "tests/testbed/replicas.h"

#include <signal.h>

#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/yaml.h"
#include "tests/testbed/internal.h"
#include "tests/testbed/session.h"

struct replica {
    struct muster_site site;
    struct process process;
    bool expected;
    const char *log;
};

struct replicas {
    ARRAY_FIELDS(struct replica);
    struct strings flags;
    struct process service;
};

static struct replica *replica_at(const struct testbed *bed, int index)
{
    if (!bed->replicas || index < 0 || (size_t)index >= bed->replicas->count)
        abort();
    return &bed->replicas->items[index];
}

static const char *write_kubeconfig(struct testbed *bed, const struct replica_options *options,
                                    struct error *error)
{
    json_t *documents = yaml_read_file(folder_path(bed->folder, "musterd.kubeconfig"), error);
    if (!documents)
        return NULL;
    json_t *config = json_array_get(documents, 0);
    json_t *cluster = field(json_array_get(field(config, "clusters"), 0), "cluster");
    if (options->api_port)
        json_object_set_new(cluster, "server",
                            json_sprintf("https://127.0.0.1:%d", options->api_port));
    if (options->api_authority)
        json_object_set_new(cluster, "certificate-authority", json_string(options->api_authority));
    const char *path = folder_path(bed->folder, "replicas.kubeconfig");
    file_store_json(path, json_incref(config));
    json_decref(documents);
    return path;
}

static bool add_replica(struct testbed *bed, const char *kubeconfig, struct error *error)
{
    size_t index = bed->replicas->count;
    struct replica *replica = ARRAY_ADD(bed->replicas);
    replica->site.kubeconfig = kubeconfig;
    replica->site.data_dir = folder_path(bed->folder, "replica-%zu-data", index);
    replica->log = folder_path(bed->folder, "replica-%zu.log", index);
    file_store(replica->log, "");
    return port_reserve(bed, &replica->site.webhook_port, error) &&
           port_reserve(bed, &replica->site.http_port, error);
}

static bool start_service(struct testbed *bed, struct error *error)
{
    struct muster_sites sites = {0};
    ARRAY_EACH (replica, bed->replicas)
        ARRAY_PUSH(&sites, replica->site);
    bool started = service_start(bed, &sites, &bed->replicas->service, error);
    ARRAY_FREE(&sites);
    return started;
}

void replicas_set_flags(struct testbed *bed, const char *const *flags)
{
    strings_free(&bed->replicas->flags);
    command_add_all(&bed->replicas->flags, flags);
    ARRAY_PUSH(&bed->replicas->flags, NULL);
}

bool replicas_prepare(struct testbed *bed, const struct replica_options *options,
                      struct error *error)
{
    if (!replicas_end(bed, error) || !testbed_stop_muster(bed, error))
        return false;
    const char *kubeconfig = write_kubeconfig(bed, options, error);
    if (!kubeconfig)
        return false;
    bed->replicas = NEW(struct replicas);
    replicas_set_flags(bed, options->flags);
    for (int i = 0; i < options->count; i++)
        if (!add_replica(bed, kubeconfig, error))
            return false;
    return start_service(bed, error);
}

bool replicas_start(struct testbed *bed, const struct replica_options *options, struct error *error)
{
    if (!replicas_prepare(bed, options, error))
        return false;
    for (int i = 0; i < options->count; i++)
        replica_launch(bed, i);
    for (int i = 0; i < options->count; i++)
        if (!replica_await(bed, i, error))
            return false;
    return true;
}

bool replicas_end(struct testbed *bed, struct error *error)
{
    struct replicas *replicas = bed->replicas;
    if (!replicas)
        return true;
    bool ok = true;
    ARRAY_EACH (replica, replicas) {
        ok = replica_stop(bed, (int)(replica - replicas->items), error) && ok;
        char *log = file_contents(replica->log);
        if (holds_sanitizer_report(log))
            ok = FAIL(error, "%s holds a sanitizer's report", replica->log);
        free(log);
        file_remove(replica->site.data_dir);
    }
    if (!ok)
        replicas_show_logs(bed);
    process_kill(&replicas->service);
    strings_free(&replicas->flags);
    ARRAY_FREE(replicas);
    free(replicas);
    bed->replicas = NULL;
    return ok;
}

bool replicas_check(struct testbed *bed, struct error *error)
{
    for (size_t i = 0; bed->replicas && i < bed->replicas->count; i++) {
        struct replica *replica = &bed->replicas->items[i];
        if (replica->expected && !process_is_running(&replica->process))
            return FAIL(error, "replica %zu ended unexpectedly, with status %d", i,
                        replica->process.status);
    }
    return true;
}

void replicas_show_logs(const struct testbed *bed)
{
    for (size_t i = 0; bed->replicas && i < bed->replicas->count; i++)
        file_show_tail(bed->replicas->items[i].log, 60);
}

int replicas_leader(struct testbed *bed)
{
    json_t *lease =
        session_get(bed->clients[ADMIN], TARGET("Lease", MUSTER_NAMESPACE, MUSTER_LEASE));
    const char *holder = field_text(lease, "spec.holderIdentity");
    char *claim = holder && *holder ? xasprintf("holding the Lease as %s", holder) : NULL;
    int leader = NO_REPLICA;
    for (size_t i = 0; claim && i < bed->replicas->count; i++) {
        char *log = file_contents(bed->replicas->items[i].log);
        if (bed->replicas->items[i].process.pid && strstr(log, claim))
            leader = (int)i;
        free(log);
    }
    free(claim);
    json_decref(lease);
    return leader;
}

void replica_launch(struct testbed *bed, int index)
{
    struct replica *replica = replica_at(bed, index);
    struct strings command =
        muster_command(bed, &replica->site, (const char *const *)bed->replicas->flags.items);
    command_start(&command, &replica->process, &(struct streams){.out = replica->log});
    replica->expected = true;
}

bool replica_await(struct testbed *bed, int index, struct error *error)
{
    bool is_ready = muster_await(bed, replica_at(bed, index)->site.http_port, error);
    if (!is_ready)
        replicas_show_logs(bed);
    return is_ready;
}

bool replica_stop(struct testbed *bed, int index, struct error *error)
{
    struct replica *replica = replica_at(bed, index);
    if (!replica->expected)
        return true;
    replica->expected = false;
    replica_thaw(bed, index);
    return muster_terminate(bed, &replica->process, error);
}

void replica_kill(struct testbed *bed, int index)
{
    struct replica *replica = replica_at(bed, index);
    process_kill(&replica->process);
    replica->expected = false;
}

void replica_freeze(struct testbed *bed, int index)
{
    process_signal(replica_process(bed, index), SIGSTOP);
}

void replica_thaw(struct testbed *bed, int index)
{
    process_signal(replica_process(bed, index), SIGCONT);
}

void replica_wipe(struct testbed *bed, int index)
{
    file_remove(replica_data_dir(bed, index));
}

const struct process *replica_process(const struct testbed *bed, int index)
{
    return &replica_at(bed, index)->process;
}

const char *replica_data_dir(const struct testbed *bed, int index)
{
    return replica_at(bed, index)->site.data_dir;
}

const char *replica_log_path(const struct testbed *bed, int index)
{
    return replica_at(bed, index)->log;
}

int replica_get(const struct testbed *bed, int index, const char *path, char **body)
{
    return muster_get(replica_at(bed, index)->site.http_port, path, MUSTER_GET_PATIENCE, body);
}

int testbed_api_port(const struct testbed *bed)
{
    return bed->ports[PORT_API];
}
