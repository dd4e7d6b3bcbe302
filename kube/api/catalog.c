#include "kube/api/catalog.h"

#include <assert.h>
#include <uthash.h>

#include "kube/json.h"

struct catalog_entry {
    UT_hash_handle hh;
    unsigned round; /* of the last list that held it */
    char strings[]; /* namespace, name, UID and version, each with its NUL; two make the key */
};

static const char *next_string(const char *string)
{
    return string + strlen(string) + 1;
}

static struct kube_identity identity_of(const struct catalog_entry *entry)
{
    const char *name = next_string(entry->strings);
    return (struct kube_identity){.ns = entry->strings, .name = name, .uid = next_string(name)};
}

static unsigned key_length(const struct catalog_entry *entry)
{
    return (unsigned)(identity_of(entry).uid - entry->strings);
}

static struct catalog_entry *entry_create(struct span metadata)
{
    static const char *const keys[] = {"namespace", "name", "uid", "resourceVersion"};
    struct text strings = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        char *value = span_member_text(metadata, keys[i]);
        text_append(&strings, value, strlen(value) + 1);
        free(value);
    }
    struct catalog_entry *entry = xcalloc(1, sizeof *entry + strings.length);
    memcpy(entry->strings, text_string(&strings), strings.length);
    text_free(&strings);
    return entry;
}

static struct catalog_entry *find_namesake(const struct catalog *catalog,
                                           const struct catalog_entry *entry)
{
    struct catalog_entry *found;
    unsigned length = key_length(entry);
    HASH_FIND(hh, catalog->entries, entry->strings, length, found);
    return found;
}

static bool same_uid(const struct catalog_entry *a, const struct catalog_entry *b)
{
    return text_equal(identity_of(a).uid, identity_of(b).uid);
}

static bool same_version(const struct catalog_entry *a, const struct catalog_entry *b)
{
    const char *version = next_string(identity_of(a).uid);
    return *version && same_uid(a, b) && text_equal(version, next_string(identity_of(b).uid));
}

static void forget(struct catalog *catalog, struct catalog_entry *entry)
{
    assert(catalog->entries && (catalog->entries == entry) == !entry->hh.prev);
    HASH_DEL(catalog->entries, entry);
    free(entry);
}

static void tell_removed(const struct catalog *catalog, const struct catalog_entry *entry,
                         const json_t *last)
{
    struct kube_identity identity = identity_of(entry);
    if (catalog->listener.remove)
        catalog->listener.remove(&identity, last, catalog->listener.context);
}

/* managedFields is often half of an object, and nothing here reads it. */
static json_t *parse_object(struct span object, struct span metadata, json_error_t *problem)
{
    struct span unwanted = span_member(metadata, "managedFields");
    if (!unwanted.length)
        return json_read_served(object.start, object.length, problem);
    size_t before = (size_t)(unwanted.start - object.start);
    struct text rest = {0};
    text_append(&rest, object.start, before);
    text_add(&rest, "0");
    text_append(&rest, unwanted.start + unwanted.length, object.length - before - unwanted.length);
    json_t *parsed = json_read_served(rest.bytes, rest.length, problem);
    json_object_del(json_object_get(parsed, "metadata"), "managedFields");
    text_free(&rest);
    return parsed;
}

/* The items of a built-in kind's list do not say what they are. */
static void add_kind(json_t *object, struct span list)
{
    if (json_object_get(object, "kind"))
        return;
    char *kind = span_member_text(list, "kind");
    char *version = span_member_text(list, "apiVersion");
    size_t length = strlen(kind);
    size_t suffix = strlen("List");
    if (length > suffix && text_ends_with(kind, "List")) {
        json_object_set_new(object, "kind", json_stringn(kind, length - suffix));
        json_object_set_new(object, "apiVersion", json_string(version));
    }
    free(version);
    free(kind);
}

static void tell_put(const struct kube_listener *listener, const struct catalog_entry *entry,
                     struct span object, struct span metadata, struct span list)
{
    struct kube_identity identity = identity_of(entry);
    if (listener->touched) {
        listener->touched(&identity, listener->context);
        return;
    }
    json_error_t problem;
    json_t *parsed = parse_object(object, metadata, &problem);
    if (parsed && listener->put) {
        add_kind(parsed, list);
        listener->put(parsed, listener->context);
    } else if (!parsed && listener->unreadable) {
        struct error why;
        error_format(&why, "its JSON cannot be read: %s", problem.text);
        listener->unreadable(&identity, why.text, listener->context);
    }
    json_decref(parsed);
}

void catalog_put(struct catalog *catalog, struct span object, struct span list)
{
    struct span metadata = span_member(object, "metadata");
    struct catalog_entry *entry = entry_create(metadata);
    struct catalog_entry *old = find_namesake(catalog, entry);
    if (old && same_version(old, entry)) {
        old->round = catalog->round;
        free(entry);
        return;
    }
    if (old && !same_uid(old, entry))
        tell_removed(catalog, old, NULL);
    if (old)
        forget(catalog, old);
    entry->round = catalog->round;
    unsigned length = key_length(entry);
    HASH_ADD_KEYPTR(hh, catalog->entries, entry->strings, length, entry);
    tell_put(&catalog->listener, entry, object, metadata, list);
}

void catalog_remove(struct catalog *catalog, struct span object)
{
    struct span metadata = span_member(object, "metadata");
    struct catalog_entry *entry = entry_create(metadata);
    struct catalog_entry *old = find_namesake(catalog, entry);
    if (old && same_uid(old, entry))
        forget(catalog, old);
    json_t *last = catalog->listener.touched ? NULL : parse_object(object, metadata, NULL);
    tell_removed(catalog, entry, last);
    json_decref(last);
    free(entry);
}

void catalog_begin_list(struct catalog *catalog)
{
    catalog->round++;
}

void catalog_end_list(struct catalog *catalog)
{
    struct catalog_entry *entry;
    struct catalog_entry *next;
    HASH_ITER (hh, catalog->entries, entry, next) {
        if (entry->round != catalog->round) {
            tell_removed(catalog, entry, NULL);
            forget(catalog, entry);
        }
    }
}

void catalog_forget_versions(struct catalog *catalog)
{
    for (struct catalog_entry *entry = catalog->entries; entry; entry = entry->hh.next)
        entry->strings[next_string(identity_of(entry).uid) - entry->strings] = '\0';
}

bool catalog_has(const struct catalog *catalog, const char *name)
{
    struct text key = {0};
    text_append(&key, "", 1);
    text_append(&key, name, strlen(name) + 1);
    struct catalog_entry *found;
    HASH_FIND(hh, catalog->entries, key.bytes, (unsigned)key.length, found);
    text_free(&key);
    return found != NULL;
}

static int tell_difference(const struct catalog *catalog, const struct catalog_entry *entry,
                           enum kube_difference difference)
{
    struct kube_identity identity = identity_of(entry);
    if (catalog->listener.differs)
        catalog->listener.differs(&identity, difference, catalog->listener.context);
    return 1;
}

int catalog_tell_differences(const struct catalog *catalog, const struct catalog *truth,
                             const struct catalog *exempt)
{
    int count = 0;
    for (const struct catalog_entry *real = truth->entries; real; real = real->hh.next) {
        const struct catalog_entry *known = find_namesake(catalog, real);
        if (!find_namesake(exempt, real) && !(known && same_version(known, real)))
            count += tell_difference(catalog, real, known ? KUBE_OUTDATED : KUBE_MISSED);
    }
    for (const struct catalog_entry *known = catalog->entries; known; known = known->hh.next) {
        if (!find_namesake(exempt, known) && !find_namesake(truth, known))
            count += tell_difference(catalog, known, KUBE_PHANTOM);
    }
    return count;
}

void catalog_free(struct catalog *catalog)
{
    struct catalog_entry *entry = catalog->entries;
    HASH_CLEAR(hh, catalog->entries);
    while (entry) {
        struct catalog_entry *next = entry->hh.next;
        free(entry);
        entry = next;
    }
}
