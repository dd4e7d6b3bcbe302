#include "tests/install/container.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "tests/cluster/cluster.h"

#define IN_PRIVATE_NETWORK "TESTBED_PRIVATE_NETWORK"
#define ACCOUNT_FOLDER "/var/run/secrets/kubernetes.io/serviceaccount"

static bool may_make_namespaces(void)
{
    struct process probe;
    process_start(&probe, WORDS("/usr/bin/env", "unshare", "--map-root-user", "--net", "true"),
                  &(struct streams){.out = "/dev/null"});
    int status;
    return waitpid(probe.pid, &status, 0) == probe.pid && status == 0;
}

bool enter_private_network(const char *program)
{
    if (getenv(IN_PRIVATE_NETWORK))
        return true;
    if (!may_make_namespaces())
        return false;
    setenv(IN_PRIVATE_NETWORK, "1", true);
    const char *script = "HELM_BIN_DIR=$(scripts/kube-binaries.sh helm); export HELM_BIN_DIR\n"
                         "PATH=$PATH:/usr/sbin; ip link set lo up\n"
                         "ip address add " POD_IP "/32 dev lo; exec \"$0\"";
    execlp("unshare", "unshare", "--map-root-user", "--net", "sh", "-ec", script, program, NULL);
    perror("unshare");
    exit(EXIT_FAILURE);
}

static const json_t *container_field(const struct container *container, const char *path)
{
    return field(json_array_get(field(container->pod, "spec.containers"), 0), path);
}

static const json_t *read_blob(const char *folder, const json_t *descriptor)
{
    const char *digest = field_text(descriptor, "digest");
    require(digest);
    const char *path = formatted("%s/layout/blobs/sha256/%s", folder, digest + strlen("sha256:"));
    return keep_json(json_load_file(path, 0, NULL));
}

static void project_account(const struct container *container)
{
    shell_run(ADMIN, formatted("set -e; mkdir -p '%s/root" ACCOUNT_FOLDER "'; cd \"$_\"\n"
                               "printf %s >namespace\n"
                               "kubectl config view --flatten -o "
                               "jsonpath='{..certificate-authority-data}' | base64 -d >ca.crt\n"
                               "kubectl -n $(<namespace) create token %s --bound-object-kind=Pod "
                               "--bound-object-name=%s >token",
                               container->folder, field_text(container->pod, "metadata.namespace"),
                               field_text(container->pod, "spec.serviceAccountName"),
                               field_text(container->pod, "metadata.name")));
}

struct container container_create(const json_t *pod, const char *archive)
{
    struct container container = {
        .pod = pod,
        .folder = folder_path(testbed_folder(test_bed()), "%s", field_text(pod, "metadata.uid"))};
    shell_run(ADMIN, formatted("set -e; mkdir -p '%s/layout'; cd \"$_\"; tar -xf '%s'; cd ..\n"
                               "umoci raw unpack --rootless --image 'layout:%s' root\n"
                               "mkdir root/proc root/dev",
                               container.folder, archive,
                               json_string_value(container_field(&container, "image"))));
    const json_t *index =
        keep_json(json_load_file(formatted("%s/layout/index.json", container.folder), 0, NULL));
    const json_t *manifest = read_blob(container.folder, pointer_find(index, "/manifests/0"));
    container.settings = field(read_blob(container.folder, field(manifest, "config")), "config");
    project_account(&container);
    return container;
}

/* Quotes each for the shell. */
static void add_words(struct text *script, const char *const *words)
{
    for (; *words; words++) {
        require(!strchr(*words, '\''));
        text_printf(script, " '%s'", *words);
    }
}

static void add_list(struct text *script, const json_t *words)
{
    for (size_t i = 0; i < json_array_size(words); i++)
        add_words(script, WORDS(json_string_value(json_array_get(words, i))));
}

static void add_environment(struct text *script, const struct container *container)
{
    const json_t *kubeconfig =
        keep_json(json_load_file(testbed_kubeconfig(test_bed(), ADMIN, NULL), 0, NULL));
    const char *server = json_string_value(pointer_find(kubeconfig, "/clusters/0/cluster/server"));
    require(server);
    add_words(script, WORDS("KUBERNETES_SERVICE_HOST=127.0.0.1",
                            formatted("KUBERNETES_SERVICE_PORT=%s", strrchr(server, ':') + 1)));
    add_list(script, field(container->settings, "Env"));
    size_t index;
    json_t *variable;
    json_array_foreach (container_field(container, "env"), index, variable) {
        const char *source = field_text(variable, "valueFrom.fieldRef.fieldPath");
        const char *value =
            source ? field_text(container->pod, source) : field_text(variable, "value");
        require(value);
        add_words(script, WORDS(formatted("%s=%s", field_text(variable, "name"), value)));
    }
}

static void add_mounts(struct text *script, const struct container *container)
{
    bool read_only =
        json_is_true(container_field(container, "securityContext.readOnlyRootFilesystem"));
    add_words(script, WORDS(read_only ? "--ro-bind" : "--bind",
                            formatted("%s/root", container->folder), "/"));
    /* A new /proc cannot be mounted where the tests themselves run in a container. */
    add_words(script, WORDS("--ro-bind", "/proc", "/proc", "--dev", "/dev"));
    size_t index;
    json_t *mount;
    json_array_foreach (container_field(container, "volumeMounts"), index, mount) {
        const char *volume = formatted("%s/%s", container->folder, field_text(mount, "name"));
        const char *path = field_text(mount, "mountPath");
        shell_run(ADMIN, formatted("mkdir -p '%s' '%s/root%s'", volume, container->folder, path));
        add_words(script,
                  WORDS(field_true(mount, "readOnly") ? "--ro-bind" : "--bind", volume, path));
    }
}

struct shell container_start(const struct container *container, const char *const *command)
{
    const json_t *security = field(container->pod, "spec.securityContext");
    struct text script = {0};
    text_add(&script, "exec env -i");
    add_environment(&script, container);
    text_printf(&script,
                " \"$(command -v bwrap)\" --die-with-parent --chdir / --cap-drop ALL --unshare-user"
                " --uid %d --gid %d --unshare-uts --hostname %s",
                (int)field_integer(security, "runAsUser", 0),
                (int)field_integer(security, "runAsGroup", 0),
                field_text(container->pod, "metadata.name"));
    add_mounts(&script, container);
    if (command) {
        add_words(&script, command);
    } else {
        add_list(&script, container_field(container, "command"));
        add_list(&script, container_field(container, "args"));
    }
    return shell_start(ADMIN, keep_text(text_take(&script)));
}

static int port_number(const struct container *container, const json_t *port)
{
    size_t index;
    json_t *declared;
    json_array_foreach (container_field(container, "ports"), index, declared)
        if (json_equal(field(declared, "name"), port))
            return (int)field_integer(declared, "containerPort", 0);
    return (int)json_integer_value(port);
}

bool container_passes(const struct container *container, const char *probe)
{
    const json_t *get = field(container_field(container, probe), "httpGet");
    require(get);
    const char *script = formatted(
        "curl -s -o /dev/null -w '%%{http_code}' --noproxy '*' http://" POD_IP ":%d%s || :",
        port_number(container, field(get, "port")), field_text(get, "path"));
    return text_equal(shell_run(ADMIN, script), "200");
}
