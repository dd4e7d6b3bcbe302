#include "kube/manifests.h"

#include "kube/file.h"
#include "kube/json.h"
#include "kube/yaml.h"

/* The text is kept so that a line can be found when, and only when, something is wrong. */
struct manifest_file {
    char *name;
    struct text content;
    struct manifest_file *next;
};

static bool name_the_line(const struct manifest *manifest, const char *field_path,
                          struct error *error)
{
    const struct manifest_file *file = manifest->file;
    char *path = xasprintf("%s%s", manifest->path, field_path);
    size_t line =
        yaml_find_line(text_string(&file->content), file->content.length, manifest->document, path);
    free(path);
    if (line)
        error_prefix(error, "line %zu", line);
    return FAIL_IN(error, "%s", file->name);
}

const char *manifest_name(const struct manifest *manifest)
{
    const char *name = field_text(manifest->object, "metadata.name");
    if (!name)
        name = field_text(manifest->object, "metadata.generateName");
    return name ? name : "(unnamed)";
}

bool manifest_locate(const struct manifest *manifest, struct error *error)
{
    struct error complaint = *error;
    error_prefix(error, "%.60s %.100s", manifest->kind, manifest_name(manifest));
    return name_the_line(manifest, complaint.text, error);
}

static bool refuse(const struct manifest *place, const char *complaint, struct error *error)
{
    error_format(error, "%s%s", place->path, complaint);
    return name_the_line(place, complaint, error);
}

static bool add_object(struct manifests *manifests, struct manifest place, struct error *error);

/* The API server's own lists, such as a NodeList, leave the kind out of their items. */
static void inherit_kind(json_t *item, const struct manifest *list)
{
    size_t length = strlen(list->kind) - strlen("List");
    if (!length || !json_is_object(item) || field(item, "kind"))
        return;
    json_object_set_new(item, "kind", json_stringn(list->kind, length));
    if (!field(item, "apiVersion") && field(list->object, "apiVersion"))
        json_object_set(item, "apiVersion", field(list->object, "apiVersion"));
}

static bool add_items(struct manifests *manifests, const struct manifest *list, struct error *error)
{
    const json_t *items = field(list->object, "items");
    if (items && !json_is_array(items))
        return refuse(list, "items: must be a list", error);
    bool ok = true;
    for (size_t i = 0; ok && i < json_array_size(items); i++) {
        struct manifest item = *list;
        item.object = json_array_get(items, i);
        item.path = xasprintf("%sitems[%zu].", list->path, i);
        inherit_kind(item.object, list);
        ok = add_object(manifests, item, error);
        free(item.path);
    }
    return ok;
}

static bool is_list(const struct manifest *manifest)
{
    return text_ends_with(manifest->kind, "List") &&
           (text_equal(manifest->kind, "List") || json_object_get(manifest->object, "items"));
}

static bool add_object(struct manifests *manifests, struct manifest place, struct error *error)
{
    place.kind = field_text(place.object, "kind");
    if (!json_is_object(place.object)) {
        error_format(error, "this is not a Kubernetes object, which is a map with a kind");
        return name_the_line(&place, "", error);
    }
    if (!place.kind)
        return refuse(&place, "kind: must say what the object is, such as Job", error);
    if (is_list(&place))
        return add_items(manifests, &place, error);
    json_incref(place.object);
    place.path = xstrdup(place.path);
    ARRAY_PUSH(manifests, place);
    return true;
}

/* Takes the content. */
static bool add_file(struct manifests *manifests, const char *name, struct text content,
                     struct error *error)
{
    struct manifest_file *file = NEW(struct manifest_file);
    *file = (struct manifest_file){xstrdup(name), content, manifests->files};
    manifests->files = file;
    json_t *documents = yaml_read_text(text_string(&content), content.length, error);
    bool ok = documents || FAIL_IN(error, "%s", name);
    char top[] = "";
    for (size_t i = 0; ok && i < json_array_size(documents); i++)
        ok = add_object(manifests,
                        (struct manifest){json_array_get(documents, i), NULL, file, i, top}, error);
    json_decref(documents);
    return ok;
}

bool manifests_read_text(struct manifests *manifests, const char *name, const char *text,
                         size_t length, struct error *error)
{
    struct text content = {0};
    text_append(&content, text, length);
    return add_file(manifests, name, content, error);
}

bool manifests_read(struct manifests *manifests, const char *path, struct error *error)
{
    bool is_stdin = text_equal(path, "-");
    const char *name = is_stdin ? "standard input" : path;
    struct text content = {0};
    return (is_stdin ? kube_read_stream(stdin, name, &content, error)
                     : kube_read_file(path, &content, error)) &&
           add_file(manifests, name, content, error);
}

void manifests_free(struct manifests *manifests)
{
    ARRAY_EACH (manifest, manifests) {
        json_decref(manifest->object);
        free(manifest->path);
    }
    ARRAY_FREE(manifests);
    while (manifests->files) {
        struct manifest_file *file = manifests->files;
        manifests->files = file->next;
        free(file->name);
        text_free(&file->content);
        free(file);
    }
}
