/* The set-up scripts, against a release server on loopback and made-up package managers. */
#include <arpa/inet.h>
#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "tests/testbed/folder.h"
#include "tests/testbed/process.h"
#include "tests/unit/unit.h"

static struct {
    struct folder *folder;
    struct event_base *loop;
    struct evhttp *server;
    int requests;
    char *output; /* of the last script, both streams */
} world;

/* Lays out the makers' releases under $T/www, for the common architectures. */
static const char publish_releases[] =
    "for arch in amd64 arm64 $(uname -m); do\n"
    "  mkdir -p $T/www/kube/v1.34.3/bin/linux/$arch && cd $T/www/kube/v1.34.3/bin/linux/$arch\n"
    "  for name in kube-apiserver kube-controller-manager kube-scheduler kubectl; do\n"
    "    echo echo I am $name >$name\n"
    "    sha256sum $name | head -c 64 >$name.sha256\n"
    "  done\n"
    "  release=etcd-v3.5.0-linux-$arch\n"
    "  mkdir -p $T/www/etcd/v3.5.0/$release && cd $T/www/etcd/v3.5.0\n"
    "  echo echo I am etcd >$release/etcd && chmod +x $release/etcd\n"
    "  tar -czf $release.tar.gz $release\n"
    "  mkdir -p $T/www/helm/linux-$arch && cd $T/www/helm\n"
    "  echo echo I am helm >linux-$arch/helm && chmod +x linux-$arch/helm\n"
    "  release=helm-v4.0.0-linux-$arch.tar.gz\n"
    "  tar -czf $release linux-$arch && sha256sum $release >$release.sha256sum\n"
    "done\n"
    "cd $T/www/etcd/v3.5.0 && sha256sum *.tar.gz >SHA256SUMS";

static void serve(struct evhttp_request *request, void *context __attribute__((unused)))
{
    world.requests++;
    int file = open(folder_path(world.folder, "www%s", evhttp_request_get_uri(request)), O_RDONLY);
    if (file >= 0)
        evbuffer_add_file(evhttp_request_get_output_buffer(request), file, 0, -1);
    evhttp_send_reply(request, file >= 0 ? HTTP_OK : HTTP_NOTFOUND, NULL, NULL);
}

static int run(const char *script)
{
    const char *log = folder_path(world.folder, "output");
    file_store(log, "");
    struct process shell;
    process_start(&shell, (const char *const[]){"/bin/sh", "-ec", script, NULL},
                  &(struct streams){.out = log});
    while (process_is_running(&shell)) {
        struct timeval delay = clock_timeval(5 * MILLISECOND);
        event_base_loopexit(world.loop, &delay);
        event_base_dispatch(world.loop);
    }
    free(world.output);
    world.output = file_contents(log);
    return shell.status;
}

static void must_run(const char *script)
{
    if (run(script) != 0)
        fail_now("%s\n%s", script, world.output);
}

/* Puts a shell script in $T/bin, which comes first on PATH. */
static void fake_program(const char *name, const char *body)
{
    const char *path = folder_path(world.folder, "bin/%s", name);
    char *script = xasprintf("#!/bin/sh\n%s\n", body);
    file_store(path, script);
    free(script);
    assert_int_equal(chmod(path, 0700), 0);
    /* Or the real one would run in its place. */
    assert_int_equal(access(path, X_OK), 0);
}

static void export_taken(const char *name, char *value)
{
    setenv(name, value, true);
    free(value);
}

static int start_server(void)
{
    world.loop = event_base_new();
    world.server = evhttp_new(world.loop);
    evhttp_set_gencb(world.server, serve, NULL);
    struct evhttp_bound_socket *bound =
        evhttp_bind_socket_with_handle(world.server, "127.0.0.1", 0);
    require(bound);
    struct sockaddr_in address = {0};
    socklen_t length = sizeof address;
    require(!getsockname(evhttp_bound_socket_get_fd(bound), (struct sockaddr *)&address, &length));
    return ntohs(address.sin_port);
}

static int set_up(void **state __attribute__((unused)))
{
    struct error error;
    world.folder = folder_create(FOLDER_ON_DISK, &error);
    require(world.folder);
    int port = start_server();
    export_taken("KUBE_RELEASE_URL", xasprintf("http://127.0.0.1:%d/kube", port));
    export_taken("ETCD_RELEASE_URL", xasprintf("http://127.0.0.1:%d/etcd", port));
    export_taken("HELM_RELEASE_URL", xasprintf("http://127.0.0.1:%d/helm", port));
    export_taken("PATH", xasprintf("%s:%s", folder_path(world.folder, "bin"), getenv("PATH")));
    setenv("T", folder_path(world.folder, "."), true);
    setenv("XDG_CACHE_HOME", folder_path(world.folder, "cache"), true);
    setenv("KUBE_SOURCE", "releases", true);
    setenv("ETCD_VERSION", "3.5.0", true);
    setenv("no_proxy", "127.0.0.1", true);
    setenv("HELM_VERSION", "4.0.0", true);
    unsetenv("HELM_BIN_DIR");
    unsetenv("KUBE_BIN");
    unsetenv("KUBE_VERSION");
    must_run("mkdir $T/bin");
    must_run(publish_releases);
    return 0;
}

static int tear_down(void **state __attribute__((unused)))
{
    evhttp_free(world.server);
    event_base_free(world.loop);
    folder_destroy(world.folder);
    free(world.output);
    memset(&world, 0, sizeof world);
    return 0;
}

TEST(releases_are_downloaded_once)
{
    must_run("bin=$(scripts/kube-binaries.sh); $bin/kubectl; $bin/etcd");
    assert_contains(world.output, "I am kubectl\nI am etcd\n");
    world.requests = 0;
    must_run("$(scripts/kube-binaries.sh)/kube-scheduler");
    assert_string_equal(world.output, "I am kube-scheduler\n");
    assert_int_equal(world.requests, 0);
}

TEST(helm_is_fetched_apart_from_the_control_plane)
{
    must_run("$(KUBE_BIN=$T/bin scripts/kube-binaries.sh helm)/helm");
    assert_contains(world.output, "I am helm\n");
    assert_int_equal(world.requests, 2);
}

TEST(a_bad_release_is_refused_and_not_kept)
{
    static const struct {
        const char *damage;
        const char *message;
    } rows[] = {
        {"echo more | tee -a $T/www/kube/*/bin/linux/*/kubectl", "Wrong checksum"},
        {"echo more | tee -a $T/www/etcd/*/*.tar.gz", "Wrong checksum"},
        {"echo >$T/www/etcd/v3.5.0/SHA256SUMS", "Wrong checksum"},
        {"rm $T/www/kube/*/bin/linux/*/kubectl.sha256", "Cannot download"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        must_run(publish_releases);
        must_run(rows[i].damage);
        assert_int_equal(run("scripts/kube-binaries.sh"), 1);
        assert_contains(world.output, rows[i].message);
        must_run("test ! -e $XDG_CACHE_HOME/muster/kubernetes-1.34.3");
    }
}

TEST(conda_forge_comes_before_the_releases)
{
    fake_program("micromamba", "echo \"$*\"; while [ $1 != --prefix ]; do shift; done\n"
                               "mkdir -p $2/bin; cd $2/bin; install $T/www/kube/*/*/*/amd64/* .\n"
                               "install kubectl etcd");
    must_run("KUBE_SOURCE= KUBE_VERSION=1.30 scripts/kube-binaries.sh");
    assert_contains(world.output, "--override-channels -c conda-forge kubernetes-server=1.30.3");
    assert_contains(world.output, "/muster/kubernetes-1.30.3/bin\n");
    assert_int_equal(world.requests, 0);
}

TEST(bad_settings_are_named)
{
    assert_int_equal(run("KUBE_BIN=$T/bin scripts/kube-binaries.sh"), 1);
    assert_contains(world.output, "bin has no etcd");
    assert_int_equal(run("KUBE_VERSION=latest scripts/kube-binaries.sh"), 1);
    assert_contains(world.output, "KUBE_VERSION must look like");
    assert_int_equal(world.requests, 0);
}

TEST(only_missing_packages_are_installed)
{
    fake_program("apt-get", "echo \"apt-get $*\"");
    fake_program("sudo", "echo as root; exec \"$@\"");
    fake_program("id", "echo 1000");
    must_run("scripts/packages.sh install build");
    assert_string_equal(world.output, "");

    fake_program("pkg-config", "[ $2 != jansson ]");
    must_run("scripts/packages.sh install build");
    assert_contains(world.output, "Installing with apt: libjansson-dev\n");
    assert_contains(world.output,
                    "as root\napt-get install -y -qq --no-install-recommends libjansson-dev\n");

    assert_int_equal(run("scripts/packages.sh check build"), 1);
    assert_contains(world.output, "apt-get install libjansson-dev\n");
    assert_null(strstr(world.output, "apt-get update"));
}

TEST(the_count_takes_in_failures_that_belong_to_no_test)
{
    fake_program("passes", "echo '[ RUN      ] a'; echo '[       OK ] a'");
    fake_program("leaks", "passes; exit 1");
    fake_program("fails", "passes; echo '[ RUN      ] b'; echo '[ RUN      ] c'; exit 2");
    must_run("scripts/run-tests.sh $T/bin/passes");
    assert_contains(world.output, "\n1 passed, 0 failed\n");
    assert_int_equal(run("cd $T/bin; $OLDPWD/scripts/run-tests.sh ./passes ./leaks ./fails"), 1);
    assert_contains(world.output, "\n3 passed, 3 failed\n");
}

#define SCRIPT_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRIPT_TEST(releases_are_downloaded_once),
        SCRIPT_TEST(helm_is_fetched_apart_from_the_control_plane),
        SCRIPT_TEST(a_bad_release_is_refused_and_not_kept),
        SCRIPT_TEST(conda_forge_comes_before_the_releases),
        SCRIPT_TEST(bad_settings_are_named),
        SCRIPT_TEST(only_missing_packages_are_installed),
        SCRIPT_TEST(the_count_takes_in_failures_that_belong_to_no_test),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
