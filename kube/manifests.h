/* The objects in files that people save: YAML or JSON, several documents, and Lists. */
#ifndef MUSTER_KUBE_MANIFESTS_H
#define MUSTER_KUBE_MANIFESTS_H

#include <jansson.h>

#include "base/array.h"
#include "base/error.h"

struct manifest_file;

struct manifest {
    json_t *object;   /* a map, which its reader may edit */
    const char *kind; /* never NULL */
    const struct manifest_file *file;
    size_t document; /* among the file's that are not empty */
    char *path;      /* from the document to the object, such as "items[3]."; or "" */
};

/* In the order read. A zeroed one is empty. */
struct manifests {
    ARRAY_FIELDS(struct manifest);
    struct manifest_file *files;
};

/* Adds the objects of a file, where "-" is standard input. The error names the file and line. */
bool manifests_read(struct manifests *manifests, const char *path, struct error *error);

/* The same for text in memory, which errors call `name`. */
bool manifests_read_text(struct manifests *manifests, const char *name, const char *text,
                         size_t length, struct error *error);

/*
 * For an error about this object that starts with a field, as the decoders' do: puts the file, the
 * field's line and the object's name in front, and yields false. It parses the file again.
 */
bool manifest_locate(const struct manifest *manifest, struct error *error);

/* Its name or generateName, else "(unnamed)". Borrowed. */
const char *manifest_name(const struct manifest *manifest);

void manifests_free(struct manifests *manifests);

#endif
