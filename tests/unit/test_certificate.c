#include "controller/webhook/certificate.h"

#include "base/text.h"
#include "controller/webhook/registration.h"
#include "kube/json.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/unit.h"

#define NOW (20000 * DAY)

static struct strings hosts_for(const char *url)
{
    struct strings hosts = {0};
    struct error error;
    if (!registration_hosts(url, &hosts, &error))
        fail_now("%s: %s", url, error.text);
    return hosts;
}

static struct certificate issue(const char *url, const struct certificate *previous)
{
    struct strings hosts = hosts_for(url);
    struct certificate issued;
    struct error error;
    if (!certificate_issue(&hosts, previous, NOW, &issued, &error))
        fail_now("%s", error.text);
    strings_free(&hosts);
    return issued;
}

static enum certificate_health health(struct certificate certificate, const char *url,
                                      instant_t now)
{
    struct strings hosts = hosts_for(url);
    enum certificate_health result = certificate_check(&certificate, &hosts, now);
    strings_free(&hosts);
    return result;
}

TEST(it_is_valid_for_the_service_and_the_host_of_its_url_alone)
{
    static const char *const urls[] = {"https://127.0.0.1:9443", "https://[::1]:9443/review",
                                       "https://muster.example"};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        struct certificate certificate = issue(urls[i], &(struct certificate){0});
        assert_int_equal(health(certificate, NULL, NOW), CERTIFICATE_GOOD);
        for (size_t j = 0; j < COUNT_OF(urls); j++)
            assert_int_equal(health(certificate, urls[j], NOW),
                             i == j ? CERTIFICATE_GOOD : CERTIFICATE_UNUSABLE);
        certificate_free(&certificate);
    }
}

TEST(it_is_due_for_renewal_well_before_it_expires)
{
    struct certificate certificate = issue(NULL, &(struct certificate){0});
    const instant_t end = NOW + CERTIFICATE_LIFETIME;
    const instant_t due = end - CERTIFICATE_RENEWAL_MARGIN;
    assert_int_equal(health(certificate, NULL, NOW - HOUR), CERTIFICATE_GOOD);
    assert_int_equal(health(certificate, NULL, due - HOUR), CERTIFICATE_GOOD);
    assert_int_equal(health(certificate, NULL, due + HOUR), CERTIFICATE_EXPIRING);
    assert_int_equal(health(certificate, NULL, end + HOUR), CERTIFICATE_UNUSABLE);
    certificate_free(&certificate);
}

TEST(a_renewal_keeps_one_earlier_authority)
{
    struct certificate first = issue(NULL, &(struct certificate){0});
    struct certificate second = issue(NULL, &first);
    struct certificate third = issue(NULL, &second);
    assert_contains(second.authorities, first.authorities);
    assert_null(strstr(third.authorities, first.authorities));
    assert_int_equal(health(third, NULL, NOW), CERTIFICATE_GOOD);
    certificate_free(&third);
    certificate_free(&second);
    certificate_free(&first);
}

TEST(parts_that_are_missing_or_do_not_belong_together_are_unusable)
{
    struct certificate a = issue(NULL, &(struct certificate){0});
    struct certificate b = issue(NULL, &(struct certificate){0});
    const struct certificate damaged[] = {
        {0},
        {b.authorities, a.serving, a.key},
        {a.authorities, a.serving, b.key},
        {a.authorities, "junk", a.key},
        {a.authorities, a.serving, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(damaged); i++)
        assert_int_equal(health(damaged[i], NULL, NOW), CERTIFICATE_UNUSABLE);
    certificate_free(&b);
    certificate_free(&a);
}

TEST(it_survives_the_secret_whose_update_is_conditional)
{
    struct certificate certificate = issue(NULL, &(struct certificate){0});
    json_t *existing = json_literal("{'metadata':{'resourceVersion':'7'},'data':{'tls.key':'%%'}}");
    assert_null(registration_read_secret(existing).key);
    json_t *secret = registration_secret(&certificate, existing);
    assert_true(field_is(secret, "metadata.resourceVersion", "7"));
    struct certificate read = registration_read_secret(secret);
    assert_int_equal(health(read, NULL, NOW), CERTIFICATE_GOOD);
    certificate_free(&read);
    json_decref(secret);
    json_decref(existing);
    certificate_free(&certificate);
}

TEST(a_url_that_the_api_server_would_refuse_is_refused_at_once)
{
    static const char *const urls[] = {
        "",           "127.0.0.1:9443", "http://a",    "https://",
        "https:///a", "https://u@a",    "https://a?b", "https://a:b"};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        struct strings hosts = {0};
        struct error error;
        if (registration_hosts(urls[i], &hosts, &error))
            fail_now("accepted %s", urls[i]);
        assert_contains(error.text, "https://HOST");
        strings_free(&hosts);
    }
}

#define TRUSTED "'caBundle':'Y2E='"
#define SERVICE "'service':{'namespace':'muster-system','name':'muster','port':443}"
#define RENAMED "'service':{'namespace':'batch','name':'blue','port':8443}"
#define URL "'url':'https://a'"

TEST(the_configuration_is_patched_only_when_it_has_drifted)
{
    static const struct {
        const char *name, *url, *found, *patched;
    } rows[] = {
        {"right, by Service", NULL, TRUSTED "," SERVICE, NULL},
        {"right, by URL", "https://a", TRUSTED "," URL, NULL},
        {"no bundle", NULL, SERVICE, TRUSTED "," SERVICE},
        {"old bundle", "https://a", "'caBundle':'b2xk'," URL, TRUSTED "," URL},
        {"applied again", "https://a", TRUSTED "," SERVICE, TRUSTED "," URL},
        {"URL left over", NULL, TRUSTED "," URL, TRUSTED "," SERVICE},
        {"another Service", NULL, RENAMED, TRUSTED "," RENAMED},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const char *format = "{'metadata':{'resourceVersion':'7'},'webhooks':[{'name':'e',";
        json_t *found = json_literal("%s'clientConfig':{%s}}]}", format, rows[i].found);
        json_t *patch = registration_repair(
            found, &(struct registration_terms){.bundle = "ca", .url = rows[i].url});
        if (rows[i].patched)
            assert_same_json(rows[i].name, patch,
                             json_literal("%s'clientConfig':{%s}}]}", format, rows[i].patched));
        else
            assert_null(patch);
        json_decref(patch);
        json_decref(found);
    }
}

#define PEERS_ENTRY(client)                                                                        \
    "{'metadata':{},'webhooks':[{'name':'peers.e','clientConfig':{" client "}}]}"

TEST(a_follower_repairs_the_bundle_and_nothing_else)
{
    const struct registration_terms terms = {"ca", .bundle_only = true, .url = "https://b"};
    json_t *reset = json_literal(PEERS_ENTRY(URL));
    json_t *patch = registration_repair(reset, &terms);
    assert_same_json("repaired", patch, json_literal(PEERS_ENTRY(TRUSTED "," URL)));
    assert_null(registration_repair(patch, &terms));
    json_decref(patch);
    json_decref(reset);
}

TEST(the_names_are_those_of_the_services_that_are_called)
{
    json_t *configuration = json_literal("{'webhooks':[{'clientConfig':{" RENAMED "}}]}");
    struct strings hosts = {0};
    registration_add_services(configuration, &hosts);
    registration_add_services(configuration, &hosts);
    assert_int_equal(hosts.count, 1);
    assert_string_equal(hosts.items[0], "blue.batch.svc");
    strings_free(&hosts);
    json_decref(configuration);
}

TEST(a_successor_also_suits_the_replica_that_made_the_one_before)
{
    static const char *const urls[] = {"https://[::1]", "https://127.0.0.1", "https://a.example"};
    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        struct certificate first = issue(urls[i], &(struct certificate){0});
        struct certificate second = issue("https://b.example", &first);
        assert_int_equal(health(second, urls[i], NOW), CERTIFICATE_GOOD);
        assert_int_equal(certificate_expiry(&second), NOW + CERTIFICATE_LIFETIME);
        certificate_free(&second);
        certificate_free(&first);
    }
    assert_int_equal(certificate_expiry(&(struct certificate){0}), 0);
}

/* One look at the configuration by a replica. True if it wrote. */
static bool tend(json_t **configuration, const struct certificate *stored,
                 const struct certificate *served, bool settled)
{
    char *bundle = registration_bundle(*configuration, stored, served, settled);
    json_t *patch =
        registration_repair(*configuration, &(struct registration_terms){.bundle = bundle});
    free(bundle);
    if (patch) {
        json_decref(*configuration);
        *configuration = patch;
    }
    return patch;
}

TEST(replicas_agree_on_the_bundle_throughout_a_change)
{
    const struct certificate none = {0};
    struct certificate old = issue(NULL, &none);
    struct certificate renewed = issue(NULL, &old);
    struct certificate foreign = issue(NULL, &none);
    const struct certificate *successors[] = {&renewed, &foreign};
    for (size_t i = 0; i < COUNT_OF(successors); i++) {
        const struct certificate *next = successors[i];
        json_t *found = json_literal("{'webhooks':[{'name':'e','clientConfig':{" TRUSTED "}}]}");
        assert_true(tend(&found, &old, &none, false));
        assert_false(registration_trusts(found, next));
        /* A replica that has just started does not know what the others serve. */
        assert_true(tend(&found, next, &none, false));
        assert_true(registration_trusts(found, &old) && registration_trusts(found, next));
        assert_false(tend(&found, next, &old, false) || tend(&found, next, next, false));
        assert_true(tend(&found, next, next, true));
        assert_true(!registration_trusts(found, &old) && registration_trusts(found, next));
        assert_false(tend(&found, next, &none, false));
        json_decref(found);
    }
    certificate_free(&foreign);
    certificate_free(&renewed);
    certificate_free(&old);
}

TEST(a_configuration_with_the_probe_alone_proves_nothing)
{
    json_t *configuration = json_literal("{'webhooks':[{'name':'probe.muster.dev'}]}");
    struct error error;
    assert_false(registration_is_installed(configuration, &error));
    assert_contains(error.text, "lacks the entry create.muster.dev");
    json_decref(configuration);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_valid_for_the_service_and_the_host_of_its_url_alone),
        cmocka_unit_test(it_is_due_for_renewal_well_before_it_expires),
        cmocka_unit_test(a_renewal_keeps_one_earlier_authority),
        cmocka_unit_test(parts_that_are_missing_or_do_not_belong_together_are_unusable),
        cmocka_unit_test(it_survives_the_secret_whose_update_is_conditional),
        cmocka_unit_test(a_url_that_the_api_server_would_refuse_is_refused_at_once),
        cmocka_unit_test(the_configuration_is_patched_only_when_it_has_drifted),
        cmocka_unit_test(a_follower_repairs_the_bundle_and_nothing_else),
        cmocka_unit_test(the_names_are_those_of_the_services_that_are_called),
        cmocka_unit_test(a_successor_also_suits_the_replica_that_made_the_one_before),
        cmocka_unit_test(replicas_agree_on_the_bundle_throughout_a_change),
        cmocka_unit_test(a_configuration_with_the_probe_alone_proves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
