#include "tests/bench/meters.h"

#include "base/text.h"
#include "kube/json.h"

#define QUIET_SPELL (3 * SECOND)
#define IDLE_CPU (QUIET_SPELL / 100)

/* `key` comes with the comma before it, and the quote after. The caller frees the value. */
static char *label_of(const char *sample, const char *key)
{
    const char *at = strstr(sample, key);
    const char *value = at ? at + strlen(key) : "";
    return xstrndup(value, strcspn(value, "\""));
}

static bool is_write(const char *verb)
{
    for (const char *const *each = WORDS("POST", "PUT", "PATCH", "APPLY", "DELETE"); *each; each++)
        if (text_equal(verb, *each))
            return true;
    return false;
}

static void count_sample(json_t *writes, const char *sample)
{
    char *verb = label_of(sample, ",verb=\"");
    char *resource = label_of(sample, ",resource=\"");
    char *part = label_of(sample, ",subresource=\"");
    if (is_write(verb) && !text_equal(resource, "leases") && !strstr(sample, "dry_run=\"All\"")) {
        char *name = xasprintf("%s %s%s%s%s", verb, resource, *part ? "/" : "", part,
                               strstr(sample, "code=\"2") ? "" : ", refused");
        double count = json_real_value(json_object_get(writes, name));
        json_object_set_new(writes, name, json_real(count + strtod(strrchr(sample, ' '), NULL)));
        free(name);
    }
    free(part);
    free(resource);
    free(verb);
}

json_t *api_writes(struct trial *trial)
{
    struct invocation scrape = {.tool = KUBECTL, .arguments = WORDS("get", "--raw", "/metrics")};
    struct tool_run metrics = testbed_run(trial->bed, &scrape);
    trial_require(trial, metrics.status == 0 || FAIL(&trial->error, "%s", metrics.err));
    json_t *writes = json_object();
    char *rest = metrics.out;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (text_starts_with(line, "apiserver_request_total{"))
            count_sample(writes, line);
    tool_run_free(&metrics);
    return writes;
}

json_t *api_writes_since(struct trial *trial, json_t *before, int divisor)
{
    json_t *writes = api_writes(trial);
    const char *name;
    json_t *count;
    json_object_foreach (writes, name, count) {
        double earlier = json_real_value(json_object_get(before, name));
        json_real_set(count, (json_real_value(count) - earlier) / divisor);
    }
    json_decref(before);
    return writes;
}

double sum_of(json_t *numbers)
{
    double sum = 0;
    const char *name;
    json_t *number;
    json_object_foreach (numbers, name, number)
        sum += json_real_value(number);
    return sum;
}

double audited_writes(const struct trial *trial, const char *resource)
{
    json_t *writes = testbed_muster_writes(trial->bed);
    double count = 0;
    for (size_t i = 0; i < json_array_size(writes); i++) {
        const char *written = field_text(json_array_get(writes, i), "objectRef.resource");
        count += resource ? text_equal(written, resource) : !text_equal(written, "leases");
    }
    json_decref(writes);
    return count;
}

double scraped_metric(struct trial *trial, const char *name)
{
    char *page;
    char *line_start = xasprintf("\n%s ", name);
    testbed_muster_get(trial->bed, "/metrics", &page);
    const char *at = strstr(page, line_start);
    trial_require(trial, at || FAIL(&trial->error, "musterd has no metric %s", name));
    double value = at ? strtod(at + strlen(line_start), NULL) : 0;
    free(line_start);
    free(page);
    return value;
}

struct process_usage controller_usage(const struct trial *trial)
{
    return trial->controller ? process_usage(trial->controller) : (struct process_usage){0};
}

duration_t server_cpu(const struct trial *trial)
{
    return process_usage(testbed_process(trial->bed, API_SERVER)).cpu +
           process_usage(testbed_process(trial->bed, ETCD)).cpu;
}

static double api_write_total(struct trial *trial)
{
    json_t *writes = api_writes(trial);
    double total = sum_of(writes);
    json_decref(writes);
    return total;
}

struct process_usage await_quiet(struct trial *trial)
{
    struct patience patience = {.what = "the cluster to go quiet", .limit = LONG_WAIT};
    for (double writes = api_write_total(trial);;) {
        struct process_usage usage = controller_usage(trial);
        testbed_pause(trial->bed, QUIET_SPELL);
        bool is_idle = controller_usage(trial).cpu - usage.cpu <= IDLE_CPU;
        double earlier = writes;
        writes = api_write_total(trial);
        if (is_idle && writes == earlier)
            return usage;
        trial_require(trial, trial_keep_waiting(trial, &patience));
    }
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median_of(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_numbers);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

double median_milliseconds(const duration_t *samples, size_t count)
{
    double *milliseconds = xcalloc(count, sizeof *milliseconds);
    for (size_t i = 0; i < count; i++)
        milliseconds[i] = (double)samples[i] / MILLISECOND;
    double median = median_of(milliseconds, count);
    free(milliseconds);
    return median;
}
