#include "tests/unit/kind_probe.h"

#include "kube/decode/decode.h"
#include "kube/json.h"
#include "kube/kinds/gate.h"
#include "kube/kinds/marks.h"
#include "kube/names.h"
#include "tests/unit/unit.h"

const struct workload_kind *adapter_for(const json_t *object)
{
    const struct workload_kind *kind =
        workload_kind_find(field_text(object, "kind"), field_text(object, "apiVersion"));
    require(kind);
    return kind;
}

json_t *enqueued(json_t *object)
{
    const struct workload_kind *kind = adapter_for(object);
    object_annotate(object, STAMP_SUBMITTED, "2030-01-01T00:00:00Z");
    marks_write(kind, object, "ID");
    struct pod_templates templates = {0};
    kind->find_templates(kind, object, &templates);
    ARRAY_EACH (template, &templates)
        gate_add(pointer_find(object, template->spec), SIZE_MAX);
    pod_templates_free(&templates);
    return object;
}

static const char *or_dash(const char *text)
{
    return text ? text : "-";
}

static void add_roles(struct text *line, const struct workload *workload)
{
    if (workload->is_replicated)
        text_printf(line, "%u x ", workload->replicas);
    ARRAY_EACH (role, &workload->roles) {
        text_printf(line, "%s%s:%u", role == workload->roles.items ? "" : ", ", or_dash(role->name),
                    role_members(role, role->succeeded));
        if (role->comes_later)
            text_add(line, " later");
        if (role->goes_last)
            text_add(line, " last");
        if (role->spare)
            text_printf(line, " spare=%u", role->spare);
    }
}

static void expect_line(const char *name, struct text *line, const char *expected)
{
    if (!text_equal(text_string(line), expected))
        fail_now("%s: \"%s\" is not \"%s\"", name, text_string(line), expected);
    text_free(line);
}

void assert_roles(const char *name, json_t *object, const char *expected)
{
    struct workload workload = workload_decode(adapter_for(object), object);
    struct text line = {0};
    if (workload.problem)
        text_add(&line, workload.problem);
    else
        add_roles(&line, &workload);
    expect_line(name, &line, expected);
    workload_free(&workload);
    json_decref(object);
}

void assert_claimed(const char *name, json_t *pod, const char *expected)
{
    field_set(pod, "metadata.name", json_string("p"));
    field_set(pod, "metadata.uid", json_string("POD"));
    field_set(pod, "metadata.namespace", json_string("ns"));
    field_set(pod, "spec.containers", json_pack("[{}]"));
    struct pod_info info;
    struct error error;
    if (!decode_pod(pod, &info, &error))
        fail_now("%s: %s", name, error.text);
    struct text line = {0};
    text_printf(&line, "%s %s %d", or_dash(info.owner), or_dash(info.role), info.rank);
    if (info.parts)
        text_printf(&line, " in %u/%u", info.part, info.parts);
    expect_line(name, &line, expected);
    pod_info_free(&info);
    json_decref(pod);
}
