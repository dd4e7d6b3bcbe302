#include "tests/cluster/commands.h"

#include <stdio.h>

#include "tests/cluster/cluster.h"

/* From here up, a status means that the program could not be run or was killed. */
enum {
    FIRST_ABNORMAL_STATUS = 127
};

struct tool_run run_tool(enum tool tool, enum user user, const char *const *arguments,
                         const char *input)
{
    struct invocation invocation = {tool, arguments, user, test_namespace(), input};
    struct tool_run outcome = testbed_run(test_bed(), &invocation);
    keep_text(outcome.out);
    keep_text(outcome.err);
    if (outcome.status >= FIRST_ABNORMAL_STATUS || holds_sanitizer_report(outcome.err)) {
        fputs(outcome.err, stderr);
        fail_now("\"%s\" crashed or hung, with status %d", arguments[0], outcome.status);
    }
    return outcome;
}

const char *output_of(struct tool_run outcome)
{
    if (outcome.status != 0)
        fail_now("the command ended with status %d: %s", outcome.status, outcome.err);
    return outcome.out;
}

struct tool_run try_apply(enum user user, const char *yaml)
{
    /* Without the marker, kubectl 1.30 takes YAML that starts with a brace for JSON. */
    return run_tool(KUBECTL, user, WORDS("apply", "-f", "-"), formatted("---\n%s", yaml));
}

void apply_yaml(const char *yaml)
{
    output_of(try_apply(ADMIN, yaml));
}

void patch_as_muster(const char *kind, const char *name, const char *patch)
{
    const char *user = MUSTER_USER;
    output_of(kubectl(ADMIN, "patch", kind, name_part(name), "-n", namespace_part(name), "--as",
                      user, "--type=merge", "-p",
                      keep_text(json_dumps(keep_json(manifest_parse(patch)), 0))));
}

json_t *status_of(const char *name)
{
    const char *output =
        output_of(muster(ADMIN, "status", "-o", "json", "-n", namespace_part(name)));
    const json_t *items = field(keep_json(json_loads(output, 0, NULL)), "items");
    if (!json_is_array(items))
        fail_now("muster status printed no items: %s", output);
    size_t index;
    json_t *item;
    json_array_foreach (items, index, item)
        if (field_is(item, "name", name_part(name)))
            return item;
    return NULL;
}

const char *status_text(const char *name, const char *key)
{
    const char *text = field_text(status_of(name), key);
    return text ? text : "";
}
