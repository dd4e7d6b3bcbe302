#include "cli/command.h"
#include "cli/present.h"
#include "cli/present_fit.h"
#include "cli/proposals.h"
#include "cli/values.h"
#include "kube/values.h"

static const struct flag members_flag = {"members", "N",
                                         .summary = "count gangs of this many pods"};
static const struct flag gpus_flag = {"gpus", "N", .summary = "nvidia.com/gpu for each pod"};
static const struct flag cpu_flag = {"cpu", "AMOUNT",
                                     .summary = "CPU for each pod, such as 8 or 500m"};
static const struct flag memory_flag = {"memory", "AMOUNT",
                                        .summary = "memory for each pod, such as 64Gi"};
static const struct flag resource_flag = {"resource", "NAME=AMOUNT",
                                          .summary = "any other resource; may be repeated"};
static const struct flag selector_flag = {
    "selector", "KEY=VALUE", "only nodes with this label; may be repeated", .letter = 'l'};
static const struct flag tolerate_flag = {"tolerate", "KEY",
                                          .summary = "also nodes with this taint; may be repeated"};

#define SHAPE_FLAGS                                                                                \
    &gpus_flag, &cpu_flag, &memory_flag, &resource_flag, &selector_flag, &tolerate_flag

/* The parts of a pod's spec that flags can give. */
struct sketch {
    json_t *limits;
    json_t *selector;
    json_t *tolerations;
};

static bool add_amount(struct sketch *sketch, const char *name, size_t length, const char *amount,
                       struct error *error)
{
    amount_t parsed;
    return quantity_parse(amount, &parsed, error) &&
           (json_object_setn_new(sketch->limits, name, length, json_string(amount)) == 0 ||
            FAIL(error, "the name is not valid text"));
}

static bool add_named_amount(struct sketch *sketch, const char *pair, struct error *error)
{
    size_t length = strcspn(pair, "=");
    if (!length || !pair[length])
        return FAIL(error, "write NAME=AMOUNT, such as amd.com/gpu=8");
    return add_amount(sketch, pair, length, pair + length + 1, error);
}

static bool add_labels(struct sketch *sketch, const char *list, struct error *error)
{
    for (const char *pair = list;; pair++) {
        size_t length = strcspn(pair, ",");
        size_t key = strcspn(pair, "=,! ");
        size_t value = key + (text_starts_with(pair + key, "==") ? 2 : 1);
        if (!key || pair[key] != '=' ||
            json_object_setn_new(sketch->selector, pair, key,
                                 json_stringn(pair + value, length - value)) != 0)
            return FAIL(error, "write KEY=VALUE; any other rule needs a manifest and -f");
        pair += length;
        if (!*pair)
            return true;
    }
}

static bool add_toleration(struct sketch *sketch, const char *key, struct error *error)
{
    json_t *toleration =
        *key && !strpbrk(key, "=:") ? json_pack("{ss ss}", "key", key, "operator", "Exists") : NULL;
    return json_array_append_new(sketch->tolerations, toleration) == 0 ||
           FAIL(error, "write the taint's key alone, such as nvidia.com/gpu");
}

static bool add_to_sketch(struct sketch *sketch, const struct option_given *option,
                          struct error *error)
{
    const struct flag *flag = option->flag;
    const char *name = flag == &gpus_flag ? "nvidia.com/gpu" : flag->name;
    if (flag == &gpus_flag || flag == &cpu_flag || flag == &memory_flag)
        return add_amount(sketch, name, strlen(name), option->value, error);
    if (flag == &resource_flag)
        return add_named_amount(sketch, option->value, error);
    if (flag == &selector_flag)
        return add_labels(sketch, option->value, error);
    return flag != &tolerate_flag || add_toleration(sketch, option->value, error);
}

static bool propose_from_flags(struct proposals *proposals, const struct arguments *arguments,
                               const char *ns, struct error *error)
{
    struct sketch sketch = {json_object(), json_object(), json_array()};
    json_t *pod = json_pack("{ss s{ss} s{so so s[{s{so}}]}}", "kind", "Pod", "metadata", "name",
                            "capacity", "spec", "nodeSelector", sketch.selector, "tolerations",
                            sketch.tolerations, "containers", "resources", "limits", sketch.limits);
    bool ok = true;
    ARRAY_EACH (option, &arguments->options)
        ok = ok &&
             (add_to_sketch(&sketch, option, error) || FAIL_IN(error, "--%s", option->flag->name));
    ok = ok && proposals_add_pod(proposals, pod, ns, error);
    json_decref(pod);
    return ok;
}

/* 0 if the flag is not given. */
static bool read_members(const struct arguments *arguments, uint32_t *members, struct error *error)
{
    const char *text = arguments_value(arguments, &members_flag);
    int64_t number = 0;
    bool ok = !text || value_whole(text, 1, INT32_MAX, &number, error);
    *members = (uint32_t)number;
    return ok || FAIL(error, "--members takes a whole number of pods, not \"%s\"", text);
}

static bool set_members(struct workload *workload, uint32_t members, struct error *error)
{
    if (workload->roles.count != 1)
        return FAIL(error, "--members needs a workload whose pods are all alike");
    workload->roles.items[0].width = members;
    workload->roles.items[0].counts_down = false;
    return true;
}

static bool propose(struct proposals *proposals, const struct arguments *arguments,
                    const struct picture *picture, struct console *console, struct error *error)
{
    bool has_file = arguments_value(arguments, &filename_flag) != NULL;
    bool has_flags = false;
    for (const struct flag *const *flag = FLAGS(SHAPE_FLAGS); *flag; flag++)
        has_flags = has_flags || arguments_value(arguments, *flag);
    if (has_file == has_flags)
        return FAIL(error, "give the pod either with -f FILE or with flags such as --gpus 8");
    if (!(has_file
              ? proposals_read(proposals, arguments, picture->ns, &picture->peers, console, error)
              : propose_from_flags(proposals, arguments, picture->ns, error)))
        return false;
    return proposals->count == 1 ||
           FAIL(error, "-f names %zu workloads or Pods; capacity counts one", proposals->count);
}

static void print_answer(struct console *console, const struct capacity_answer *answer,
                         const struct picture *picture, const char *ns, enum output_format format)
{
    char *size = present_size(answer->members, &answer->resources);
    console_prose(console, 0, "%s%u more %s%s fit%s in namespace %s. Each is %s.",
                  answer->at_least ? "At least " : "", answer->gangs,
                  answer->members == 1 ? "pod" : "gang", text_plural(answer->gangs),
                  answer->gangs == 1 ? "s" : "", ns, size);
    free(size);
    if (answer->gangs || answer->unverified)
        console_blank_line(console);
    present_places(console, &answer->nodes, format);
    if (answer->unverified)
        present_fact(console, "Unverified", "", answer->unverified);
    if (answer->obstacle.reason == REASON_NONE)
        return;
    console_blank_line(console);
    console_line(console, answer->gangs ? "With those in place, the next one finds:"
                                        : "The first one finds:");
    present_checks(console, &answer->obstacle, picture);
}

static json_t *answer_json(const struct capacity_answer *answer, const struct picture *picture,
                           const char *ns)
{
    json_t *json =
        json_pack("{so sI sb sI so}", "namespace", console_string(ns), "count",
                  (json_int_t)answer->gangs, "atLeast", answer->at_least, "members",
                  (json_int_t)answer->members, "resources", to_json_resources(&answer->resources));
    present_outcome_json(json, &answer->obstacle, &answer->nodes, answer->unverified);
    json_object_set_new(json, "unread", present_names_json(&picture->unread));
    return json;
}

static bool count(struct picture *picture, struct proposals *proposals, enum output_format format,
                  struct console *console, struct error *error)
{
    struct capacity_answer answer = what_if_repeated(picture->engine, proposals->workloads.items);
    proposal_add_unverified(proposals->items, &answer.unverified);
    const char *ns = proposals->items[0].ns;
    bool counted = answer.obstacle.nodes.detail || FAIL(error, "%s", answer.obstacle.message);
    if (counted && output_is_data(format))
        console_data(console, format, answer_json(&answer, picture, ns));
    else if (counted)
        print_answer(console, &answer, picture, ns, format);
    capacity_answer_free(&answer);
    return counted;
}

static enum exit_code run_capacity(const struct arguments *arguments, struct console *console)
{
    struct picture picture;
    struct proposals proposals = {0};
    struct error error;
    uint32_t members;
    bool ok = picture_open(&picture, arguments, &error) &&
              propose(&proposals, arguments, &picture, console, &error) &&
              read_members(arguments, &members, &error) &&
              picture_load(&picture, arguments, &proposals.spaces, console, &error) &&
              proposals_settle(&proposals, &picture, &error) &&
              (!members || set_members(proposals.workloads.items, members, &error)) &&
              count(&picture, &proposals, arguments->output, console, &error);
    if (!ok)
        console_warn(console, "%s", error.text);
    proposals_free(&proposals);
    picture_close(&picture);
    return ok ? EXIT_OK : EXIT_USAGE;
}

const struct command capacity_command = {
    .name = "capacity",
    .section = SECTION_PLANNING,
    .operands = "",
    .flags = FLAGS(&filename_flag, &members_flag, SHAPE_FLAGS, PICTURE_FLAGS),
    .summary = "Count how many more pods or gangs of a shape fit",
    .description = PICTURE_RIGHTS,
    .examples = {{"capacity --gpus 1 --memory 64Gi", "single pods"},
                 {"capacity --gpus 8 --members 4", "gangs of four pods"},
                 {"capacity -f train.yaml", "copies of a workload"}},
    .errors_exit_2 = true,
    .run = run_capacity,
};
