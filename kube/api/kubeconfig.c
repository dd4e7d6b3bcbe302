/* Finds the kubeconfig files, and in them the entries of one context. The first definition wins. */
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "base/spelling.h"
#include "kube/api/kubeconfig_entry.h"
#include "kube/json.h"
#include "kube/yaml.h"

struct source {
    char *path;
    json_t *document; /* NULL for an empty file */
};

struct sources {
    ARRAY_FIELDS(struct source);
};

static bool add_source(struct sources *sources, const char *path, struct error *error)
{
    json_t *documents = yaml_read_file(path, error);
    if (!documents)
        return false;
    json_t *document = json_incref(json_array_get(documents, 0));
    json_decref(documents);
    ARRAY_PUSH(sources, (struct source){xstrdup(path), document});
    if (document && !json_is_object(document))
        return FAIL(error, "%s is not a kubeconfig: it does not hold a map", path);
    const char *kind = field_text(document, "kind");
    if (kind && !text_equal(kind, "Config"))
        return FAIL(error, "%s is not a kubeconfig: its kind is \"%s\", not Config", path, kind);
    return (KUBECONFIG_CHECK(document, JSON_ARRAY, error, "clusters", "contexts", "users") &&
            KUBECONFIG_CHECK(document, JSON_STRING, error, "current-context")) ||
           FAIL_IN(error, "%s", path);
}

static bool add_source_if_present(struct sources *sources, const char *path, struct error *error)
{
    bool missing = access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
    return missing || add_source(sources, path, error);
}

static bool add_listed_sources(struct sources *sources, const char *list, struct error *error)
{
    char *paths = xstrdup(list);
    char *rest = paths;
    bool ok = true;
    while (ok && rest)
        ok = add_source_if_present(sources, strsep(&rest, ":"), error);
    free(paths);
    return ok && (sources->count || FAIL(error, "no file in KUBECONFIG exists: %s", list));
}

static bool add_sources(struct sources *sources, const char *path, struct error *error)
{
    if (path && *path)
        return add_source(sources, path, error);
    const char *list = getenv("KUBECONFIG");
    if (list && *list)
        return add_listed_sources(sources, list, error);
    const char *home = getenv("HOME");
    char *usual = xasprintf("%s/.kube/config", home ? home : "");
    bool ok =
        add_source_if_present(sources, usual, error) &&
        (sources->count ||
         FAIL(error, "there is no kubeconfig at %s; set KUBECONFIG or use --kubeconfig", usual));
    free(usual);
    return ok;
}

/* `kind` is "cluster", "context" or "user". */
static bool find_entry(const struct sources *sources, const char *kind, const char *name,
                       struct kubeconfig_entry *entry, struct error *error)
{
    char list[16];
    snprintf(list, sizeof list, "%ss", kind);
    struct spelling spelling = {.typed = name};
    ARRAY_EACH (source, sources) {
        size_t index;
        json_t *item;
        json_array_foreach (field(source->document, list), index, item) {
            if (field_is(item, "name", name)) {
                *entry = (struct kubeconfig_entry){field(item, kind), source->path};
                return KUBECONFIG_CHECK(item, JSON_OBJECT, error, kind) ||
                       FAIL_IN(error, "%s: %s \"%s\"", source->path, kind, name);
            }
            if (field_text(item, "name"))
                spelling_offer(&spelling, field_text(item, "name"));
        }
    }
    if (spelling.nearest)
        return FAIL(error, "the kubeconfig has no %s \"%s\"; did you mean \"%s\"?", kind, name,
                    spelling.nearest);
    return FAIL(error, "the kubeconfig has no %s \"%s\"", kind, name);
}

static bool find_context(const struct sources *sources, const char *name,
                         struct kubeconfig_entry *context, struct error *error)
{
    ARRAY_EACH (source, sources) {
        if (!name || !*name)
            name = field_text(source->document, "current-context");
    }
    if (!name)
        return FAIL(error, "the kubeconfig has no current-context; set one or use --context");
    if (!find_entry(sources, "context", name, context, error))
        return false;
    return (KUBECONFIG_CHECK(context->fields, JSON_STRING, error, "cluster", "user", "namespace") &&
            (field_text(context->fields, "cluster") || FAIL(error, "it names no cluster"))) ||
           FAIL_IN(error, "%s: context \"%s\"", context->file, name);
}

static bool read_context(const struct sources *sources, const char *name,
                         struct kube_config *config, struct error *error)
{
    struct kubeconfig_entry context;
    struct kubeconfig_entry cluster;
    struct kubeconfig_entry user;
    if (!find_context(sources, name, &context, error))
        return false;
    const char *cluster_name = field_text(context.fields, "cluster");
    const char *user_name = field_text(context.fields, "user");
    config->ns = xstrdup(field_text(context.fields, "namespace"));
    if (!find_entry(sources, "cluster", cluster_name, &cluster, error))
        return false;
    if (!kubeconfig_read_cluster(&cluster, &config->server, error))
        return FAIL_IN(error, "%s: cluster \"%s\"", cluster.file, cluster_name);
    if (!user_name)
        return true;
    return find_entry(sources, "user", user_name, &user, error) &&
           (kubeconfig_read_user(&user, &cluster, config, error) ||
            FAIL_IN(error, "%s: user \"%s\"", user.file, user_name));
}

static void sources_free(struct sources *sources)
{
    ARRAY_EACH (source, sources) {
        free(source->path);
        json_decref(source->document);
    }
    ARRAY_FREE(sources);
}

struct strings kube_config_contexts(const char *path)
{
    struct sources sources = {0};
    struct strings names = {0};
    struct error ignored;
    add_sources(&sources, path, &ignored);
    ARRAY_EACH (source, &sources) {
        const json_t *contexts = field(source->document, "contexts");
        for (size_t i = 0; i < json_array_size(contexts); i++) {
            const char *name = field_text(json_array_get(contexts, i), "name");
            if (name)
                strings_add(&names, name);
        }
    }
    sources_free(&sources);
    return names;
}

struct kube_config *kube_config_load(const char *path, const char *context, struct error *error)
{
    struct sources sources = {0};
    struct kube_config *config = NEW(struct kube_config);
    if (!add_sources(&sources, path, error) || !read_context(&sources, context, config, error)) {
        kube_config_destroy(config);
        config = NULL;
    }
    sources_free(&sources);
    return config;
}
