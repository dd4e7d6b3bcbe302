#include "cli/act/job_plan.h"

#include "base/text.h"
#include "kube/json.h"
#include "kube/kinds/job.h"
#include "quota/quantity.h"

#define GPU "nvidia.com/gpu"
#define JOB_NAME_LABEL "batch.kubernetes.io/job-name"
#define INDEX_FIELD "metadata.annotations['batch.kubernetes.io/job-completion-index']"

enum {
    MOST_TASKS = 10000,
    MOST_DIGITS = 9,
    TORCH_PORT = 29500,
};

static bool read_number(const char **at, uint32_t *number)
{
    size_t digits = strspn(*at, "0123456789");
    *number = (uint32_t)strtoul(*at, NULL, 10);
    *at += digits;
    return digits > 0 && digits <= MOST_DIGITS;
}

/* True if the sign is absent, or a number follows it. */
static bool read_after(const char **at, char sign, uint32_t *number)
{
    if (**at != sign)
        return true;
    (*at)++;
    return read_number(at, number);
}

static bool refuse_sweep(struct error *error)
{
    return FAIL(error, "write the tasks as 0-99, 1,3,5 or 0-20:5, and perhaps a limit such as %%4");
}

static bool read_range(const char **at, struct sweep *sweep, struct error *error)
{
    uint32_t first;
    if (!read_number(at, &first))
        return refuse_sweep(error);
    uint32_t last = first;
    uint32_t step = 1;
    if (!read_after(at, '-', &last) || !read_after(at, ':', &step) || last < first || !step)
        return refuse_sweep(error);
    for (uint32_t task = first; task <= last; task += step) {
        ARRAY_EACH (earlier, &sweep->tasks) {
            if (*earlier == task)
                return FAIL(error, "task %u is named twice", task);
        }
        if (sweep->tasks.count == MOST_TASKS)
            return FAIL(error, "a sweep has at most %d tasks", MOST_TASKS);
        ARRAY_PUSH(&sweep->tasks, task);
    }
    return true;
}

bool sweep_parse(const char *text, struct sweep *sweep, struct error *error)
{
    *sweep = (struct sweep){0};
    for (;; text++) {
        if (!read_range(&text, sweep, error))
            return false;
        if (*text != ',')
            break;
    }
    bool has_limit = *text == '%';
    return (read_after(&text, '%', &sweep->limit) && !*text && (!has_limit || sweep->limit)) ||
           refuse_sweep(error);
}

static bool check_amount(const char *flag, const char *text, amount_t *amount, struct error *error)
{
    *amount = 0;
    return !text || quantity_parse(text, amount, error) || FAIL_IN(error, "--%s", flag);
}

bool job_plan_check(const struct job_plan *plan, struct error *error)
{
    amount_t gpus;
    amount_t cpu;
    amount_t memory;
    if (!check_amount("gpus", plan->gpus, &gpus, error) ||
        !check_amount("cpu", plan->cpu, &cpu, error) ||
        !check_amount("memory", plan->memory, &memory, error))
        return false;
    if (gpus % AMOUNT_UNIT)
        return FAIL(error, "--gpus takes a whole number, not \"%s\"", plan->gpus);
    if (memory && memory < AMOUNT_UNIT << 20)
        return FAIL(error, "--memory %s is less than 1Mi; write it as in 512Mi or 64Gi",
                    plan->memory);
    ARRAY_EACH (setting, &plan->environment) {
        if (**setting == '=' || !strchr(*setting, '='))
            return FAIL(error, "--env takes NAME=VALUE");
    }
    return true;
}

/* The kubelet expands $(NAME), which is wanted, and halves $$, which is not. */
static json_t *verbatim(const char *word)
{
    struct text text = {0};
    for (const char *pair; (pair = strstr(word, "$$")); word = pair + 2) {
        text_append(&text, word, (size_t)(pair - word));
        text_add(&text, "$$$$");
    }
    text_add(&text, word);
    json_t *json = json_string(text_string(&text));
    text_free(&text);
    return json;
}

/* Takes the value. */
static void add_variable(json_t *environment, const char *name, json_t *value)
{
    json_array_append_new(environment, json_pack("{ss so}", "name", name, "value", value));
}

static void add_ranks(json_t *environment, const char *name, uint32_t nodes)
{
    json_array_append_new(environment, json_pack("{ss s{s{ss}}}", "name", "RANK", "valueFrom",
                                                 "fieldRef", "fieldPath", INDEX_FIELD));
    add_variable(environment, "WORLD_SIZE", json_sprintf("%u", nodes));
    add_variable(environment, "MASTER_ADDR", json_sprintf("%s-0.%s", name, name));
    add_variable(environment, "MASTER_PORT", json_sprintf("%d", TORCH_PORT));
}

static bool wants_gpus(const struct job_plan *plan)
{
    amount_t gpus;
    struct error ignored;
    return check_amount("gpus", plan->gpus, &gpus, &ignored) && gpus > 0;
}

/* Takes the value. */
static void set_unless_empty(json_t *object, const char *key, json_t *value)
{
    if (json_object_size(value) || json_array_size(value))
        json_object_set(object, key, value);
    json_decref(value);
}

/* The user's variables come last, so that they can use ours or replace them. */
static json_t *make_container(const struct job_plan *plan, json_t *environment)
{
    ARRAY_EACH (setting, &plan->environment) {
        char *name = xstrndup(*setting, strcspn(*setting, "="));
        add_variable(environment, name, verbatim(*setting + strlen(name) + 1));
        free(name);
    }
    json_t *command = json_array();
    ARRAY_EACH (word, &plan->command)
        json_array_append_new(command, verbatim(*word));
    json_t *resources = json_object();
    set_unless_empty(resources, "requests",
                     json_pack("{ss* ss*}", "cpu", plan->cpu, "memory", plan->memory));
    set_unless_empty(
        resources, "limits",
        json_pack("{ss* ss*}", "memory", plan->memory, GPU, wants_gpus(plan) ? plan->gpus : NULL));

    json_t *container = json_pack("{ss ss}", "name", "main", "image", plan->image);
    set_unless_empty(container, "command", command);
    set_unless_empty(container, "env", environment);
    set_unless_empty(container, "resources", resources);
    return container;
}

static void spread_over_nodes(json_t *job, const char *name, uint32_t nodes)
{
    json_object_update_new(field(job, "spec"),
                           json_pack("{ss sI sI}", "completionMode", "Indexed", "completions",
                                     (json_int_t)nodes, "parallelism", (json_int_t)nodes));
    json_object_update_new(
        field(job, "spec.template.spec"),
        json_pack("{ss s{s{s[{ss s{s{ss}}}]}}}", "subdomain", name, "affinity", "podAntiAffinity",
                  "requiredDuringSchedulingIgnoredDuringExecution", "topologyKey",
                  "kubernetes.io/hostname", "labelSelector", "matchLabels", JOB_NAME_LABEL, name));
}

/* Takes the environment. */
static json_t *make_job(const struct job_plan *plan, const char *name, json_t *environment)
{
    if (plan->nodes > 1)
        add_ranks(environment, name, plan->nodes);
    json_t *pod = json_pack("{ss s[o]}", "restartPolicy", "Never", "containers",
                            make_container(plan, environment));
    if (wants_gpus(plan))
        json_object_set_new(
            pod, "tolerations",
            json_pack("[{ss ss ss}]", "key", GPU, "operator", "Exists", "effect", "NoSchedule"));
    json_t *job = json_pack("{ss ss s{ss} s{si s{so}}}", "apiVersion", job_kind.api_version, "kind",
                            job_kind.name, "metadata", "name", name, "spec", "backoffLimit", 0,
                            "template", "spec", pod);
    if (plan->nodes > 1)
        spread_over_nodes(job, name, plan->nodes);
    return job;
}

json_t *job_plan_job(const struct job_plan *plan, const char *name)
{
    return make_job(plan, name, json_array());
}

json_t *job_plan_task(const struct job_plan *plan, const char *sweep, uint32_t task)
{
    char *name = xasprintf("%s-%u", sweep, task);
    json_t *environment = json_array();
    add_variable(environment, "TASK_ID", json_sprintf("%u", task));
    json_t *job = make_job(plan, name, environment);
    json_object_set_new(field(job, "metadata"), "labels", json_pack("{ss}", LABEL_SWEEP, sweep));
    free(name);
    return job;
}

json_t *job_plan_service(const json_t *job)
{
    const char *name = field_text(job, "spec.template.spec.subdomain");
    return name ? json_pack("{ss ss s{ss} s{ss sb s{ss}}}", "apiVersion", "v1", "kind", "Service",
                            "metadata", "name", name, "spec", "clusterIP", "None",
                            "publishNotReadyAddresses", true, "selector", JOB_NAME_LABEL, name)
                : NULL;
}
