#include "queue/objects/workload.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const state_names[] = {
    [GANG_WAITING] = "Waiting",   [GANG_HELD] = "Held",       [GANG_BLOCKED] = "Blocked",
    [GANG_STARTING] = "Starting", [GANG_RUNNING] = "Running", [GANG_STOPPING] = "Stopping",
};

const char *gang_state_name(enum gang_state state)
{
    return state_names[state];
}

bool gang_state_parse(const char *name, enum gang_state *state)
{
    for (size_t i = 0; i < COUNT_OF(state_names); i++) {
        if (text_equal(name, state_names[i])) {
            *state = (enum gang_state)i;
            return true;
        }
    }
    return false;
}

const char *outcome_name(enum outcome outcome)
{
    static const char *const names[] = {
        [OUTCOME_NONE] = "None",
        [OUTCOME_SUCCEEDED] = "Succeeded",
        [OUTCOME_FAILED] = "Failed",
        [OUTCOME_DELETED] = "Deleted",
    };
    return names[outcome];
}

uint32_t role_members(const struct role_info *role, uint32_t succeeded)
{
    if (!role->counts_down)
        return succeeded ? 0 : role->width;
    return succeeded < role->completions ? MIN_OF(role->width, role->completions - succeeded) : 0;
}

bool workload_is_suspended_by_user(const struct workload *workload)
{
    return workload->suspended && (workload->admitted || workload->stamped_state == GANG_HELD);
}

static uint64_t hash_number(uint64_t hash, int64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    return text_hash(hash, digits);
}

static uint64_t hash_optional(uint64_t hash, const char *string)
{
    return text_hash(hash, string ? string : "");
}

static uint64_t hash_labels(uint64_t hash, const struct labels *labels)
{
    for (struct label label = {0}; labels_next(labels, &label);)
        hash = text_hash(text_hash(hash, label.key), label.value);
    return hash;
}

static uint64_t hash_gpus(uint64_t hash, const struct gpu_wish *wish)
{
    struct text text = {0};
    gpu_wish_describe(&text, wish);
    hash = text_hash(hash, text_string(&text));
    text_free(&text);
    return hash;
}

uint64_t workload_likeness(const struct workload *workload)
{
    const struct rare_options *rare = rare_options(&workload->options);
    uint64_t hash = hash_optional(TEXT_HASH_START, workload->problem);
    hash = hash_optional(hash, workload->options.priority_class);
    hash = hash_number(hash, workload->options.start_timeout);
    hash = hash_number(hash, workload->options.runtime);
    hash = hash_number(hash, workload->options.min_members);
    hash = hash_number(hash, workload->options.preemptible);
    hash = hash_optional(hash, rare->topology.required);
    ARRAY_EACH (key, &rare->topology.preferred)
        hash = text_hash(hash, *key);
    hash = hash_gpus(hash, &rare->gpus);
    hash = hash_number(hash, workload->options.hold);
    hash = hash_number(hash, workload->timing.overran);
    hash = hash_optional(hash, workload->incomplete);
    hash = hash_optional(hash, workload->options.group);
    hash = hash_number(hash, workload->options.group_limit);
    ARRAY_EACH (reference, &rare->after)
        hash = text_hash(hash, *reference);
    ARRAY_EACH (check, &rare->checks)
        hash = text_hash(hash, *check);
    hash = hash_labels(hash, &workload->answers);
    hash = hash_number(hash, workload_is_suspended_by_user(workload));
    hash = hash_optional(hash, workload->suspended_by);
    ARRAY_EACH (role, &workload->roles) {
        hash = text_hash(hash, role->spec->key);
        hash = hash_labels(hash, &role->annotations);
        hash = hash_number(hash, role_members(role, role->succeeded));
    }
    return hash;
}

int rank_compare(const struct rank *a, const struct rank *b)
{
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    if (a->submitted != b->submitted)
        return a->submitted < b->submitted ? -1 : 1;
    int by_name = strcmp(a->name, b->name);
    return by_name ? by_name : strcmp(a->uid, b->uid);
}

bool workload_is_elastic(const struct workload *workload)
{
    ARRAY_EACH (role, &workload->roles) {
        if (role->spare)
            return true;
    }
    return workload->options.min_members > 0;
}

const struct rare_options *rare_options(const struct queue_options *options)
{
    static const struct rare_options none;
    return options->rare ? options->rare : &none;
}

struct rare_options *rare_options_edit(struct queue_options *options)
{
    if (!options->rare)
        options->rare = NEW(struct rare_options);
    return options->rare;
}

static struct rare_options *rare_options_copy(const struct rare_options *rare)
{
    if (!rare)
        return NULL;
    struct rare_options *copy = NEW(struct rare_options);
    *copy = (struct rare_options){
        .topology = {xstrdup(rare->topology.required), strings_copy(&rare->topology.preferred)},
        .gpus = {rare->gpus.least, strings_copy(&rare->gpus.models)},
        .after = strings_copy(&rare->after),
        .checks = strings_copy(&rare->checks)};
    return copy;
}

static void rare_options_destroy(struct rare_options *rare)
{
    if (!rare)
        return;
    free(rare->topology.required);
    strings_free(&rare->topology.preferred);
    strings_free(&rare->gpus.models);
    strings_free(&rare->after);
    strings_free(&rare->checks);
    free(rare);
}

struct queue_options queue_options_copy(const struct queue_options *options)
{
    struct queue_options copy = *options;
    copy.priority_class = xstrdup(options->priority_class);
    copy.gang = xstrdup(options->gang);
    copy.group = xstrdup(options->group);
    copy.rare = rare_options_copy(options->rare);
    return copy;
}

struct role_info role_info_copy(const struct role_info *role)
{
    struct role_info copy = *role;
    copy.name = xstrdup(role->name);
    copy.spec = pod_spec_retain(role->spec);
    copy.labels = labels_copy(&role->labels);
    copy.annotations = labels_copy(&role->annotations);
    return copy;
}

void role_info_free(struct role_info *role)
{
    free(role->name);
    pod_spec_release(role->spec);
    labels_free(&role->labels);
    labels_free(&role->annotations);
}

static struct role_counts role_counts_copy(const struct role_counts *counts)
{
    struct role_counts copy = {0};
    ARRAY_EACH (count, counts)
        ARRAY_PUSH(&copy, *count);
    return copy;
}

struct workload workload_copy(const struct workload *workload)
{
    struct workload copy = *workload;
    copy.uid = xstrdup(workload->uid);
    copy.ns = xstrdup(workload->ns);
    copy.name = xstrdup(workload->name);
    copy.family = xstrdup(workload->family);
    copy.version = xstrdup(workload->version);
    copy.suspended_by = xstrdup(workload->suspended_by);
    copy.submitter = xstrdup(workload->submitter);
    copy.met = strings_copy(&workload->met);
    copy.granted = role_counts_copy(&workload->granted);
    copy.options = queue_options_copy(&workload->options);
    copy.answers = labels_copy(&workload->answers);
    copy.incomplete = xstrdup(workload->incomplete);
    copy.problem = xstrdup(workload->problem);
    memset(&copy.roles, 0, sizeof copy.roles);
    ARRAY_EACH (role, &workload->roles)
        ARRAY_PUSH(&copy.roles, role_info_copy(role));
    return copy;
}

char *workload_replica_uid(const char *uid, uint32_t index)
{
    return xasprintf("%s/%u", uid, index);
}

struct workload workload_replica(const struct workload *workload, uint32_t index)
{
    struct workload replica = workload_copy(workload);
    free(replica.uid);
    free(replica.name);
    free(replica.family);
    replica.uid = workload_replica_uid(workload->uid, index);
    replica.name = xasprintf("%s-%u", workload->name, index);
    replica.family =
        workload_replica_uid(workload->family ? workload->family : workload->uid, index);
    replica.is_replicated = false;
    replica.replicas = 0;
    return replica;
}

void queue_options_free(struct queue_options *options)
{
    free(options->gang);
    free(options->group);
    free(options->priority_class);
    rare_options_destroy(options->rare);
    *options = (struct queue_options){0};
}

void workload_free(struct workload *workload)
{
    free(workload->uid);
    free(workload->ns);
    free(workload->name);
    free(workload->version);
    free(workload->submitter);
    free(workload->suspended_by);
    queue_options_free(&workload->options);
    labels_free(&workload->answers);
    free(workload->family);
    strings_free(&workload->met);
    ARRAY_FREE(&workload->granted);
    ARRAY_EACH (role, &workload->roles)
        role_info_free(role);
    ARRAY_FREE(&workload->roles);
    free(workload->incomplete);
    free(workload->problem);
    *workload = (struct workload){0};
}
