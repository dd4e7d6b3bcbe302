#include "tests/unit/unit.h"

#include "kube/jobqueue.h"
#include "kube/json.h"
#include "kube/yaml.h"

static const char full_status[] =
    "published: '2026-03-01T10:00:00.000001Z'\n"
    "totals: {waiting: 1, held: 2, blocked: 3, starting: 4, running: 5, stopping: 6}\n"
    "gpus: {total: '48', inUse: '32', down: '8'}\n"
    "shares:\n"
    "- {resource: memory, used: 1Gi, limit: 4Gi}\n"
    "- {pool: h100, resource: nvidia.com/gpu, used: '8', guarantee: '0'}\n"
    "budgets: [{pool: h100, resource: cpu, period: month, hours: '1000', spent: '10'}]\n"
    "warnings: [too much is guaranteed]\n"
    "gangs:\n"
    "- uid: u1\n"
    "  name: train\n"
    "  kind: Job\n"
    "  submitter: ada\n"
    "  position: 7\n"
    "  bound: 2\n"
    "  nodes: [a, b, c]\n"
    "  evictions: 3\n"
    "  lastSetback: not bound in time\n"
    "  submitted: '2026-03-01T09:00:00.000002Z'\n"
    "  admitted: '2026-03-01T09:30:00.000003Z'\n"
    "  estimatedStart: '2026-03-01T11:00:00.000000Z'\n"
    "  estimatedEnd: '2026-03-01T12:00:00.000000Z'\n"
    "  estimateNote: a run time is unknown\n"
    "  reservedNodes: [d]\n"
    "  eviction: {ok: false, detail: nobody borrows}\n"
    "  standing:\n"
    "    state: Stopping\n"
    "    reason: TakenBack\n"
    "    message: its pods are ending\n"
    "    priority: -5\n"
    "    members: 3\n"
    "    resources: {cpu: 1500m, memory: 16Gi, nvidia.com/gpu: '24'}\n"
    "    quota: {ok: true, detail: fits}\n"
    "    nodes: {ok: false, detail: too few}\n"
    "groups:\n"
    "- likeness: fedcba9876543210\n"
    "  count: 40\n"
    "  standing: {state: Waiting, priority: 0, members: 1, resources: {}}\n";

static json_t *first_document(json_t *documents, const struct error *error)
{
    if (!documents)
        fail_now("%s", error->text);
    json_t *document = json_incref(json_array_get(documents, 0));
    json_decref(documents);
    return document;
}

static struct jobqueue_status decode(const char *yaml)
{
    struct error error;
    json_t *json = first_document(yaml_read_text(yaml, strlen(yaml), &error), &error);
    struct jobqueue_status status = jobqueue_status_decode(json);
    json_decref(json);
    return status;
}

TEST(every_field_survives_a_round_trip)
{
    struct jobqueue_status status = decode(full_status);
    require(status.report.gangs.count == 1 && status.report.groups.count == 1);
    assert_int_equal(status.report.totals[GANG_BLOCKED], 3);
    assert_int_equal(status.report.gangs.items[0].standing.reason, REASON_TAKEN_BACK);
    assert_true(status.report.groups.items[0].likeness == UINT64_C(0xfedcba9876543210));

    struct error error;
    json_t *original =
        first_document(yaml_read_text(full_status, strlen(full_status), &error), &error);
    json_t *again = jobqueue_status_encode(&status);
    if (!json_equal(original, again))
        fail_now("came back as %s", json_dumps(again, 0));
    json_decref(original);
    json_decref(again);
    queue_report_free(&status.report);
}

/* The API server drops in silence whatever the schema lacks. */
static void require_in_schema(json_t *value, const json_t *schema, const char *name)
{
    static const char *const types[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array",  [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number",  [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "nothing",
    };
    if (!field_is(schema, "type", types[json_typeof(value)]))
        fail_now("the CRD has no %s named %s", types[json_typeof(value)], name);
    const char *key;
    json_t *child;
    json_object_foreach (value, key, child) {
        const json_t *any = field(schema, "additionalProperties");
        require_in_schema(child, any ? any : json_object_get(field(schema, "properties"), key),
                          key);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        require_in_schema(json_array_get(value, i), field(schema, "items"), name);
}

TEST(the_crd_keeps_every_field)
{
    struct error error;
    json_t *crd = first_document(yaml_read_file("deploy/jobqueue-crd.yaml", &error), &error);
    const json_t *version = json_array_get(field(crd, "spec.versions"), 0);
    struct jobqueue_status status = decode(full_status);
    status.node_limit = 1;
    json_t *json = jobqueue_status_encode(&status);
    require_in_schema(json, field(version, "schema.openAPIV3Schema.properties.status"), "status");
    json_decref(json);
    json_decref(crd);
    queue_report_free(&status.report);
}

TEST(the_digest_follows_the_queue_but_not_the_clock_or_the_cluster)
{
    struct jobqueue_status status = decode(full_status);
    uint64_t before = jobqueue_status_digest(&status).hash;
    status.published += HOUR;
    status.gpus.in_use += AMOUNT_UNIT;
    assert_true(jobqueue_status_digest(&status).hash == before);
    status.report.gangs.items[0].bound++;
    assert_true(jobqueue_status_digest(&status).hash != before);
    queue_report_free(&status.report);
}

TEST(a_status_that_was_cut_reads_back_with_the_same_digest)
{
    struct jobqueue_status status = decode(full_status);
    struct standing *standing = &status.report.gangs.items[0].standing;
    free(standing->message);
    standing->message = xasprintf("%50000s", "long");
    status.node_limit = 2;
    json_t *json = jobqueue_status_encode(&status);
    struct jobqueue_status read = jobqueue_status_decode(json);
    assert_int_equal(read.node_limit, 2);
    assert_int_equal(read.report.gangs.items[0].nodes.count, 2);
    assert_in_range(jobqueue_status_digest(&status).bytes, 1, 2000);
    assert_true(jobqueue_status_digest(&read).hash == jobqueue_status_digest(&status).hash);
    json_decref(json);
    queue_report_free(&read.report);
    queue_report_free(&status.report);
}

TEST(an_unreadable_entry_is_left_out_and_the_rest_is_kept)
{
    struct jobqueue_status status = decode(
        "totals: {waiting: -1}\n"
        "shares: [{used: '1'}]\n"
        "budgets: [{resource: cpu, period: year}]\n"
        "groups: [7, {likeness: ab}]\n"
        "gangs:\n"
        "- nonsense\n"
        "- {name: no-uid, kind: Job, standing: {state: Held}}\n"
        "- {uid: a, name: a, kind: Toaster, standing: {state: Held}}\n"
        "- {uid: b, name: b, kind: Job, standing: {state: Asleep}}\n"
        "- {uid: c, name: c, kind: Job, nodes: [1], standing: {state: Held, reason: New}}\n");
    require(status.report.gangs.count == 1);
    assert_string_equal(status.report.gangs.items[0].name, "c");
    assert_int_equal(status.report.gangs.items[0].standing.reason, REASON_NONE);
    assert_int_equal(status.report.groups.count, 0);
    assert_int_equal(status.report.shares.count + status.report.budgets.count, 0);
    assert_int_equal(status.report.totals[GANG_WAITING], 0);
    queue_report_free(&status.report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_survives_a_round_trip),
        cmocka_unit_test(the_crd_keeps_every_field),
        cmocka_unit_test(the_digest_follows_the_queue_but_not_the_clock_or_the_cluster),
        cmocka_unit_test(a_status_that_was_cut_reads_back_with_the_same_digest),
        cmocka_unit_test(an_unreadable_entry_is_left_out_and_the_rest_is_kept),
    };
    return cmocka_run_group_tests_name("jobqueue", tests, NULL, NULL);
}
