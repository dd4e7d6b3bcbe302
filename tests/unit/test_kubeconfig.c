#include "kube/api/settings.h"
#include "tests/unit/mock_api.h"

#define CONTEXT "current-context: c\ncontexts: [{name: c, context: {cluster: k, user: u}}]\n"
#define WITH_CLUSTER(fields) CONTEXT "clusters: [{name: k, cluster: {" fields "}}]\n"
#define WITH_USER(fields) WITH_CLUSTER("server: s") "users: [{name: u, user: {" fields "}}]\n"
#define WITH_EXEC(fields)                                                                          \
    WITH_USER("exec: {apiVersion: client.authentication.k8s.io/v1, " fields "}")

static struct kube_config *load(const char *path, const char *context)
{
    struct error error;
    struct kube_config *config = kube_config_load(path, context, &error);
    if (!config)
        fail_now("%s", error.text);
    return config;
}

TEST(listed_files_merge_and_the_first_definition_wins)
{
    mock_write("empty", "# nothing\n");
    mock_write("one/ca", "first authority");
    mock_write("one/config",
               "current-context: ''\n"
               "clusters: [{name: k, cluster: {server: 'one:1', certificate-authority: ca}}]\n");
    mock_write("two/config",
               CONTEXT "clusters: [{name: k, cluster: {server: two, tls-server-name: two}}]\n"
                       "users: [{name: u, user: {tokenFile: t, client-certificate: /abs/crt, "
                       "client-key: ../key}}]\n");
    mock_write("three", "current-context: d\n"
                        "contexts: [{name: d, context: {cluster: k, namespace: team}}]\n");
    setenv("KUBECONFIG", ":missing:empty:one/config::two/config:three", 1);
    struct kube_config *config = load(NULL, NULL);
    assert_string_equal(config->server.url, "https://one:1");
    assert_null(config->server.tls_name);
    assert_string_equal(config->server.authority.bytes, "first authority");
    assert_string_equal(config->user.token_file, "two/t");
    assert_string_equal(config->user.certificate_file, "/abs/crt");
    assert_string_equal(config->user.key_file, "two/../key");
    assert_string_equal(kube_config_namespace(config), "default");
    kube_config_destroy(config);

    config = load(NULL, "d");
    assert_string_equal(kube_config_namespace(config), "team");
    assert_null(config->user.token_file);
    kube_config_destroy(config);
}

static void assert_token(const char *path, const char *token)
{
    struct kube_config *config = load(path, NULL);
    assert_string_equal(config->user.token, token);
    kube_config_destroy(config);
}

TEST(the_flag_outranks_the_variable_and_that_the_home_folder)
{
    struct error error;
    setenv("HOME", ".", 1);
    setenv("KUBECONFIG", "", 1);
    assert_null(kube_config_load(NULL, NULL, &error));
    assert_contains(error.text, "no kubeconfig at ./.kube/config");
    mock_write(".kube/config", WITH_USER("token: home"));
    assert_token(NULL, "home");
    setenv("KUBECONFIG", "listed", 1);
    assert_null(kube_config_load(NULL, NULL, &error));
    assert_contains(error.text, "no file in KUBECONFIG exists: listed");
    mock_write("listed", WITH_USER("token: listed"));
    assert_token(NULL, "listed");
    assert_null(kube_config_load("named", NULL, &error));
    assert_contains(error.text, "cannot read named");
    mock_write("named", WITH_USER("token: named"));
    assert_token("named", "named");
}

TEST(only_a_plugin_with_a_slash_is_relative_to_the_file)
{
    mock_write("in/bare", WITH_EXEC("command: login, env: null, args: null"));
    mock_write("in/path", WITH_EXEC("command: bin/login"));
    struct kube_config *bare = load("in/bare", NULL);
    struct kube_config *path = load("in/path", NULL);
    assert_string_equal(bare->user.exec.command.items[0], "login");
    assert_string_equal(path->user.exec.command.items[0], "in/bin/login");
    kube_config_destroy(bare);
    kube_config_destroy(path);
}

static const struct {
    const char *text;
    const char *error;
} mistakes[] = {
    {"", "no current-context"},
    {"kind: Job", "config is not a kubeconfig: its kind is \"Job\""},
    {"a: b\n\tc: d", "config: line 2"},
    {"clusters: {a: b}", "clusters must be a list"},
    {"current-context: prodd\ncontexts: [{name: prod}]", "did you mean \"prod\"?"},
    {"current-context: c\ncontexts: [{name: c}]", "context \"c\": it names no cluster"},
    {"current-context: c\ncontexts: [{name: c, context: {cluster: k, namespace: 12}}]",
     "namespace must be text"},
    {CONTEXT, "has no cluster \"k\""},
    {WITH_CLUSTER(""), "cluster \"k\": it has no server"},
    {WITH_CLUSTER("server: s"), "has no user \"u\""},
    {WITH_CLUSTER("server: s, certificate-authority: gone"), "cannot read gone"},
    {WITH_CLUSTER("server: s, certificate-authority-data: '%%%'"), "not valid base64"},
    {WITH_CLUSTER("server: s, certificate-authority-data: YQ==, insecure-skip-tls-verify: true"),
     "both a certificate authority and insecure"},
    {WITH_CLUSTER("server: s, insecure-skip-tls-verify: 'false'"), "must be true or false"},
    {WITH_USER("auth-provider: {name: oidc}"), "user \"u\": auth-provider is not supported"},
    {WITH_USER("username: a, password: secret"), "password are not supported"},
    {WITH_USER("token: 123"), "token must be text"},
    {WITH_USER("client-certificate: c"), "no client-key"},
    {WITH_USER("as: \"a\\r\\nX: y\""), "one line of text"},
    {WITH_USER("as-groups: [a]"), "need a user"},
    {WITH_USER("exec: {command: a}"), "exec.apiVersion must be"},
    {WITH_EXEC(""), "exec has no command"},
    {WITH_EXEC("command: a, args: [b, 1]"), "exec.args[1] must be text"},
    {WITH_EXEC("command: a, env: [{name: A, value: true}]"), "exec.env[0]: value must be text"},
    {WITH_EXEC("command: a, interactiveMode: Maybe"), "interactiveMode must be"},
};

TEST(mistakes_are_named)
{
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        struct error error;
        mock_write("config", "%s", mistakes[i].text);
        if (kube_config_load("config", NULL, &error))
            fail_now("accepted: %s", mistakes[i].text);
        assert_contains(error.text, mistakes[i].error);
        assert_null(strstr(error.text, "secret"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        MOCK_TEST(listed_files_merge_and_the_first_definition_wins),
        MOCK_TEST(the_flag_outranks_the_variable_and_that_the_home_folder),
        MOCK_TEST(only_a_plugin_with_a_slash_is_relative_to_the_file),
        MOCK_TEST(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
