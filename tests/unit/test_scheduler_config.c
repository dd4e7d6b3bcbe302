/* Reading the file. What a configuration does is in filters/scheduler_config.yaml. */
#include <stdio.h>
#include <unistd.h>

#include "kube/scheduler_config.h"
#include "tests/unit/unit.h"

#define HEAD "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"

static bool read_text(const char *text, struct scheduler_config *config, struct error *error)
{
    char path[] = "/tmp/muster-scheduler-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    require(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    bool read = scheduler_config_read(path, config, error);
    unlink(path);
    if (!read)
        assert_contains(error->text, path);
    return read;
}

TEST(a_file_without_profiles_has_the_default_one)
{
    struct scheduler_config config;
    struct error error;
    assert_true(read_text(HEAD "leaderElection: {leaderElect: false}", &config, &error));
    assert_non_null(scheduler_profile_named(&config, NULL));
    assert_null(scheduler_profile_named(&config, "other"));
    scheduler_config_free(&config);
}

TEST(a_bad_file_is_refused_with_the_cause)
{
    static const char *const rows[][2] = {
        {"", "not 0 documents"},
        {HEAD "---\n" HEAD, "not 2 documents"},
        {"apiVersion: v1\nkind: ConfigMap", "kind: \"ConfigMap\" is not"},
        {"kind: KubeSchedulerConfiguration\napiVersion: v1", "apiVersion: \"v1\" is not"},
        {HEAD "profiles: {}", "profiles: must be a list"},
        {HEAD "profiles: [{}, {}]", "profiles[1]: \"default-scheduler\" is there twice"},
        {HEAD "profiles: [{plugins: {filter: {disabled: [NodePorts]}}}]",
         "profiles[0].plugins.filter.disabled[0]: must be a map"},
        {HEAD "profiles: [{pluginConfig: [{name: NodeAffinity}, {name: NodeAffinity}]}]",
         "pluginConfig[1]: \"NodeAffinity\" is there twice"},
        {HEAD "extenders: [{httpTimeout: soon}]", "extenders[0].httpTimeout: must be a duration"},
        {HEAD "extenders: [{tlsConfig: {caData: '?'}}]", "tlsConfig.caData: is not base64"},
        {HEAD "extenders: [{tlsConfig: {insecure: true, caFile: ca}}]", "cannot be insecure and"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct scheduler_config config;
        struct error error;
        assert_false(read_text(rows[i][0], &config, &error));
        assert_contains(error.text, rows[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_without_profiles_has_the_default_one),
        cmocka_unit_test(a_bad_file_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
