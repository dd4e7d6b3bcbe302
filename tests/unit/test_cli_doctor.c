/* The faults that a test cluster cannot be given, and how findings are shown. */
#include "tests/unit/unit.h"

#include "base/base64.h"
#include "cli/doctor/checks.h"
#include "controller/webhook/certificate.h"
#include "kube/json.h"
#include "tests/unit/json_literal.h"

#define ISSUED (INT64_C(1772359200) * SECOND) /* 2026-03-01T10:00:00Z */

static void expect_only(struct findings *findings, enum finding_result result, const char *message)
{
    require(findings->count == 1);
    assert_string_equal(findings->items[0].message, message);
    assert_int_equal(findings->items[0].result, result);
    assert_int_equal(findings->items[0].advice != NULL,
                     result == FINDING_FAULT || result == FINDING_WARNING);
    findings_free(findings);
}

TEST(kubernetes_must_be_recent_enough)
{
    static const struct {
        const char *version;
        enum finding_result result;
        const char *message;
    } rows[] = {
        {"{'major': '1', 'minor': '29'}", FINDING_FAULT, "version 1.29 is too old"},
        {"{'major': '1', 'minor': '30+'}", FINDING_OK, "version 1.30"},
        {"{'major': '2', 'minor': '0'}", FINDING_OK, "version 2.0"},
        {"{'major': ''}", FINDING_NOT_CHECKED, "the API server does not state its version"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct findings findings = {0};
        json_t *version = json_literal("%s", rows[i].version);
        judge_kubernetes(&findings, version);
        expect_only(&findings, rows[i].result, rows[i].message);
        json_decref(version);
    }
}

TEST(a_certificate_is_judged_by_the_days_that_it_has_left)
{
    static const struct {
        duration_t left;
        enum finding_result result;
        const char *message;
    } rows[] = {
        {31 * DAY, FINDING_OK, "the webhook's CA expires on 2027-03-01"},
        {29 * DAY, FINDING_WARNING, "the webhook's CA expires on 2027-03-01"},
        {-MINUTE, FINDING_FAULT, "the webhook's CA expired on 2027-03-01"},
    };
    struct strings hosts = {0};
    strings_add(&hosts, "localhost");
    struct certificate older;
    struct certificate issued;
    struct error error;
    require(
        certificate_issue(&hosts, &(struct certificate){0}, ISSUED - 300 * DAY, &older, &error));
    require(certificate_issue(&hosts, &older, ISSUED, &issued, &error));
    char *bundle = base64_encode(issued.authorities, strlen(issued.authorities));
    json_t *configuration =
        json_literal("{'webhooks': [{'clientConfig': {'caBundle': '%s'}}]}", bundle);
    struct findings findings = {0};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        judge_certificate(&findings, configuration, ISSUED + CERTIFICATE_LIFETIME - rows[i].left);
        expect_only(&findings, rows[i].result, rows[i].message);
    }
    json_array_append_new(field(configuration, "webhooks"),
                          json_literal("{'clientConfig': {'caBundle': 'bm90IFBFTQ=='}}"));
    judge_certificate(&findings, configuration, ISSUED);
    expect_only(&findings, FINDING_FAULT, "the webhook's CA bundle is missing or unreadable");
    json_decref(configuration);
    free(bundle);
    certificate_free(&issued);
    certificate_free(&older);
    strings_free(&hosts);
}

static bool holds(const json_t *rights, json_t *right)
{
    bool found = false;
    for (size_t i = 0; i < json_array_size(rights); i++)
        found |= json_equal(json_array_get(rights, i), right);
    json_decref(right);
    return found;
}

TEST(the_daemons_rights_are_read_from_what_is_installed)
{
    struct manifests shipped = {0};
    struct error error;
    require(shipped_read(&shipped, &error));
    json_t *rights = json_array();
    shipped_add_daemon_rights(&shipped, rights);
    assert_true(holds(rights, json_literal("{'verb': 'patch', 'group': '', 'resource': 'pods', "
                                           "'subresource': 'status', 'namespace': ''}")));
    assert_true(holds(rights, json_literal("{'verb': 'watch', 'group': '', 'resource': 'secrets', "
                                           "'name': 'muster-webhook', 'namespace': "
                                           "'muster-system'}")));
    json_decref(rights);
    manifests_free(&shipped);
}

TEST(findings_are_shown_with_their_advice_and_counted)
{
    struct findings findings = {.check = "lease"};
    findings_add(&findings, FINDING_FAULT, "musterd is down");
    findings_advise(&findings, "start it");
    findings.check = "rivals";
    findings_add(&findings, FINDING_NOT_CHECKED, "you lack the right");
    struct console console = {.program = "muster"};
    findings_print(&findings, OUTPUT_TEXT, &console);
    assert_string_equal(text_string(&console.out),
                        "lease          FAULT        musterd is down\n"
                        "               to mend      start it\n"
                        "rivals         not checked  you lack the right\n"
                        "\n"
                        "1 fault; 1 check could not be made.\n");
    text_free(&console.out);
    findings_free(&findings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kubernetes_must_be_recent_enough),
        cmocka_unit_test(a_certificate_is_judged_by_the_days_that_it_has_left),
        cmocka_unit_test(the_daemons_rights_are_read_from_what_is_installed),
        cmocka_unit_test(findings_are_shown_with_their_advice_and_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
