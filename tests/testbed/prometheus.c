#include "tests/testbed/prometheus.h"

#include <unistd.h>

#include "tests/testbed/internal.h"

#define ALERT_RULES "deploy/monitoring/alerts.yaml"
#define UNPACKED "build/unpacked/usr/bin/" /* by scripts/packages.sh, unless it is on the PATH */

static struct strings command_of(const char *program)
{
    struct strings command = {0};
    char *unpacked = xasprintf(UNPACKED "%s", program);
    strings_add(&command, access(unpacked, X_OK) == 0 ? unpacked : program);
    free(unpacked);
    return command;
}

static const char *write_configuration(struct testbed *bed)
{
    const char *path = folder_path(bed->folder, "prometheus.json");
    char *rules = realpath(ALERT_RULES, NULL);
    char *target = xasprintf("127.0.0.1:%d", bed->ports[PORT_MUSTER_HTTP]);
    file_store_json(path,
                    json_pack("{s{ssss} s[s] s[{ss s[{s[s]}]}]}", "global", "scrape_interval", "1s",
                              "evaluation_interval", "1s", "rule_files", rules, "scrape_configs",
                              "job_name", "muster", "static_configs", "targets", target));
    free(target);
    free(rules);
    return path;
}

void prometheus_start(struct testbed *bed)
{
    struct strings command = command_of("prometheus");
    command_add(&command, "--config.file=%s", write_configuration(bed));
    command_add(&command, "--storage.tsdb.path=%s", folder_path(bed->folder, "prometheus"));
    command_add(&command, "--web.listen-address=127.0.0.1:%d", bed->ports[PORT_PROMETHEUS]);
    command_start(&command, &bed->prometheus,
                  &(struct streams){.out = folder_path(bed->folder, "prometheus.log")});
}

json_t *prometheus_get(const struct testbed *bed, const char *path)
{
    char *body;
    muster_get(bed->ports[PORT_PROMETHEUS], path, MUSTER_GET_PATIENCE, &body);
    json_t *answer = json_loads(body, 0, NULL);
    free(body);
    return answer;
}

bool promtool_run(struct testbed *bed, const char *const *arguments, const char *input,
                  struct error *error)
{
    struct streams streams = {.in = folder_path(bed->folder, "promtool.in"),
                              .out = folder_path(bed->folder, "promtool.out")};
    file_store(streams.in, input ? input : "");
    file_store(streams.out, "");
    struct strings command = command_of("promtool");
    struct process promtool = {0};
    struct patience patience = {.what = "promtool"};
    command_add_all(&command, arguments);
    command_start(&command, &promtool, &streams);
    while (process_is_running(&promtool)) {
        if (!testbed_keep_waiting(bed, &patience, error)) {
            process_kill(&promtool);
            return false;
        }
    }
    char *output = file_contents(streams.out);
    error_format(error, "promtool ended with status %d: %s", promtool.status, output);
    free(output);
    return promtool.status == 0;
}
