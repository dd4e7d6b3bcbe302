/* Muster on the test bed: installed as users install it, and run with no more rights than that. */
#include <curl/curl.h>
#include <signal.h>

#include "base/text.h"
#include "kube/json.h"
#include "kube/names.h"
#include "tests/testbed/internal.h"
#include "tests/testbed/session.h"

#define TOKEN_LIFE (30 * DAY)

static bool write_kubeconfig(struct testbed *bed, struct error *error)
{
    struct target token = {"ServiceAccount", MUSTER_NAMESPACE, MUSTER_SERVICE_ACCOUNT, "/token"};
    json_t *request =
        json_pack("{s{sI}}", "spec", "expirationSeconds", (json_int_t)(TOKEN_LIFE / SECOND));
    struct kube_response response = session_call(bed->clients[ADMIN], KUBE_CREATE, token, request);
    if (kube_succeeded(&response))
        credentials_kubeconfig(bed, "musterd", field_text(response.body, "status.token"),
                               MUSTER_NAMESPACE);
    else
        *error = response.error;
    json_decref(response.body);
    return kube_succeeded(&response);
}

bool muster_install(struct testbed *bed, struct error *error)
{
    return testbed_kubectl(bed, WORDS("apply", "-k", "deploy"), error) &&
           write_kubeconfig(bed, error);
}

struct strings muster_command(const struct testbed *bed, const struct muster_site *site,
                              const char *const *flags)
{
    struct strings command = {0};
    command_add(&command, "%s/musterd", bed->build_dir);
    command_add(&command, "--kubeconfig=%s", site->kubeconfig);
    command_add(&command, "--data-dir=%s", site->data_dir);
    command_add(&command, "--webhook-address=127.0.0.1:%d", site->webhook_port);
    command_add(&command, "--webhook-url=https://127.0.0.1:%d", bed->ports[PORT_WEBHOOK]);
    command_add(&command, "--http-address=127.0.0.1:%d", site->http_port);
    command_add_all(&command, flags);
    return command;
}

void testbed_launch_muster(struct testbed *bed, const char *const *flags)
{
    struct muster_site site = {folder_path(bed->folder, "musterd.kubeconfig"), bed->muster_data,
                               bed->ports[PORT_WEBHOOK], bed->ports[PORT_MUSTER_HTTP]};
    struct strings command = muster_command(bed, &site, flags);
    component_start(bed, MUSTERD, &command);
}

bool muster_await(struct testbed *bed, int http_port, struct error *error)
{
    struct patience patience = {.what = "musterd's /readyz"};
    for (;;) {
        char *why_not;
        bool is_ready = muster_get(http_port, "/readyz", MUSTER_GET_PATIENCE, &why_not) == 200;
        bool gives_up = !is_ready && !testbed_keep_waiting(bed, &patience, error);
        if (gives_up)
            error_prefix(error, "not ready (%.*s)", (int)strcspn(why_not, "\n"), why_not);
        free(why_not);
        if (is_ready || gives_up)
            return is_ready;
    }
}

bool testbed_await_muster(struct testbed *bed, struct error *error)
{
    return muster_await(bed, bed->ports[PORT_MUSTER_HTTP], error);
}

bool muster_terminate(struct testbed *bed, struct process *musterd, struct error *error)
{
    process_signal(musterd, SIGTERM);
    struct patience patience = {.what = "musterd to exit on SIGTERM", .limit = 30 * SECOND};
    while (process_is_running(musterd)) {
        if (!testbed_keep_waiting(bed, &patience, error)) {
            process_kill(musterd);
            return false;
        }
    }
    return musterd->status == 0 || FAIL(error, "musterd ended with status %d", musterd->status);
}

bool testbed_stop_muster(struct testbed *bed, struct error *error)
{
    bool was_running = bed->expected[MUSTERD];
    bed->expected[MUSTERD] = false;
    bool ended_well = !was_running || muster_terminate(bed, &bed->processes[MUSTERD], error);
    char *log = file_contents(bed->logs[MUSTERD]);
    bool reported = holds_sanitizer_report(log + bed->muster_log_checked);
    bed->muster_log_checked = strlen(log);
    free(log);
    return reported ? FAIL(error, "musterd's log holds a sanitizer's report") : ended_well;
}

void testbed_wipe_muster_data(struct testbed *bed)
{
    file_remove(bed->muster_data);
}

const char *testbed_muster_data_dir(const struct testbed *bed)
{
    return bed->muster_data;
}

static size_t collect_body(const char *bytes, size_t size, size_t count, void *context)
{
    text_append(context, bytes, size * count);
    return size * count;
}

int muster_get(int http_port, const char *path, duration_t patience, char **body)
{
    char *url = xasprintf("http://127.0.0.1:%d%s", http_port, path);
    struct text reply = {0};
    long status = 0;
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)(patience / MILLISECOND));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply);
    if (curl_easy_perform(curl) == CURLE_OK)
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(curl);
    if (body)
        *body = text_take(&reply);
    text_free(&reply);
    free(url);
    return (int)status;
}

int testbed_muster_get(const struct testbed *bed, const char *path, char **body)
{
    return muster_get(bed->ports[PORT_MUSTER_HTTP], path, MUSTER_GET_PATIENCE, body);
}

json_t *testbed_muster_writes(const struct testbed *bed)
{
    json_t *writes = json_array();
    char *log = file_contents(bed->audit_log);
    char *rest = log;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        json_t *event = json_loads(line, 0, NULL);
        const char *uri = field_text(event, "requestURI");
        if (uri && !strstr(uri, "dryRun="))
            json_array_append(writes, event);
        json_decref(event);
    }
    free(log);
    return writes;
}
