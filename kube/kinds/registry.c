/*
 * The list of kinds. Readers take no lock: a slot is filled before the count admits it, and a kind
 * that has been superseded stays valid for whoever still holds it.
 */
#include <pthread.h>
#include <stdatomic.h>

#include "base/log.h"
#include "kube/kinds/described.h"
#include "kube/kinds/job.h"
#include "kube/kinds/jobset.h"
#include "kube/kinds/leader_worker_set.h"
#include "kube/kinds/pod.h"
#include "kube/kinds/ray.h"
#include "kube/kinds/spark.h"
#include "kube/kinds/trainjob.h"
#include "kube/yaml.h"

enum {
    MOST_KINDS = 256
};

extern const unsigned char built_in_kinds[]; /* built_in.yaml */

static const struct workload_kind *const coded[] = {
    &job_kind,       &pod_kind,         &leader_worker_set_kind,
    &ray_job_kind,   &ray_cluster_kind, &spark_application_kind,
    &train_job_kind,
};

static struct {
    pthread_once_t once;
    pthread_mutex_t writing;
    _Atomic(const struct workload_kind *) kinds[MOST_KINDS];
    atomic_size_t count;
    ARRAY(const struct workload_kind *) superseded;
} registry = {.once = PTHREAD_ONCE_INIT, .writing = PTHREAD_MUTEX_INITIALIZER};

/* MOST_KINDS if there is none. */
static size_t index_of(const char *name, const char *api_version)
{
    for (size_t i = 0; i < registry.count; i++) {
        const struct workload_kind *kind = registry.kinds[i];
        if (text_equal(kind->name, name) &&
            (!api_version || text_equal(kind->api_version, api_version)))
            return i;
    }
    return MOST_KINDS;
}

static const struct workload_kind *kind_at(size_t index)
{
    return index < MOST_KINDS ? registry.kinds[index] : NULL;
}

static void append(const struct workload_kind *kind)
{
    registry.kinds[registry.count] = kind;
    registry.count++;
}

/* Takes the description. */
static void install(struct kind_description *description, const struct cursor *source)
{
    size_t index = index_of(description->name, description->api_version);
    const struct workload_kind *known = kind_at(index);
    bool is_same =
        known && known->description && json_equal(known->description->source, source->value);
    if (known && !known->description)
        cursor_complain(source, "%s is built in, and cannot be described", known->name);
    else if (!known && registry.count == MOST_KINDS)
        cursor_complain(source, "there is no room for more than %d kinds", MOST_KINDS);
    if (!cursor_ok(source) || is_same) {
        description_free(description);
        return;
    }
    struct workload_kind *kind = NEW(struct workload_kind);
    *kind = described_kind(description);
    jobset_refine(kind);
    if (known) {
        ARRAY_PUSH(&registry.superseded, known);
        registry.kinds[index] = kind;
    } else {
        append(kind);
    }
}

/* One text on its way into the registry. */
struct loading {
    const char *text;
    size_t length;
    struct strings seen;
    struct error *error; /* the first */
    bool ok;
};

/* Two descriptions of one kind would supersede each other at every reading. */
static void check_is_first(struct loading *loading, const struct cursor *source)
{
    char *key = xasprintf("%s of %s", cursor_text(source, "kind", ""),
                          cursor_text(source, "apiVersion", ""));
    if (strings_contain(&loading->seen, key))
        cursor_complain(source, "%.200s is described twice", key);
    ARRAY_PUSH(&loading->seen, key);
}

static void load_description(struct loading *loading, size_t document, const struct cursor *source)
{
    check_is_first(loading, source);
    struct kind_description *description = description_read(source);
    if (description)
        install(description, source);
    if (!cursor_ok(source) && loading->ok) {
        const char *complaint = source->error->text;
        size_t line = yaml_find_line(loading->text, loading->length, document, complaint);
        *loading->error = *source->error;
        if (line)
            error_prefix(loading->error, "line %zu", line);
        loading->ok = false;
    }
    source->error->text[0] = '\0';
}

static bool load(const char *text, size_t length, struct error *error)
{
    json_t *documents = yaml_read_text(text, length, error);
    struct loading loading = {text, length, .error = error, .ok = documents != NULL};
    for (size_t i = 0; i < json_array_size(documents); i++) {
        struct error complaint;
        struct cursor root = cursor_root(json_array_get(documents, i), &complaint);
        if (!json_is_array(root.value)) {
            load_description(&loading, i, &root);
            continue;
        }
        for (struct cursor item = {0}; cursor_next_item(&root, &item);)
            load_description(&loading, i, &item);
    }
    strings_free(&loading.seen);
    json_decref(documents);
    return loading.ok;
}

static void load_built_in(void)
{
    for (size_t i = 0; i < COUNT_OF(coded); i++)
        append(coded[i]);
    const char *text = (const char *)built_in_kinds;
    struct error error;
    if (!load(text, strlen(text), &error)) {
        log_error("the built-in kinds: %s", error.text);
        abort();
    }
}

bool workload_kinds_configure(const char *text, size_t length, struct error *error)
{
    pthread_once(&registry.once, load_built_in);
    pthread_mutex_lock(&registry.writing);
    bool ok = load(text, length, error);
    pthread_mutex_unlock(&registry.writing);
    return ok;
}

size_t workload_kind_count(void)
{
    pthread_once(&registry.once, load_built_in);
    return registry.count;
}

const struct workload_kind *workload_kind_at(size_t index)
{
    pthread_once(&registry.once, load_built_in);
    return kind_at(index);
}

const struct workload_kind *workload_kind_find(const char *name, const char *api_version)
{
    pthread_once(&registry.once, load_built_in);
    return kind_at(index_of(name, api_version));
}
