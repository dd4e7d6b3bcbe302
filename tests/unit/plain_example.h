/* A manifest of each kind. All in the header, since unit and cluster tests share no library. */
#ifndef MUSTER_TESTS_UNIT_PLAIN_EXAMPLE_H
#define MUSTER_TESTS_UNIT_PLAIN_EXAMPLE_H

#include <glob.h>

#include "kube/json.h"
#include "kube/kinds/kind.h"
#include "kube/yaml.h"
#include "tests/unit/unit.h"

static inline json_t *find_example(const char *path, const struct workload_kind *kind)
{
    struct error error;
    json_t *documents = yaml_read_file(path, &error);
    json_t *found = NULL;
    for (size_t i = 0; !found && i < json_array_size(documents); i++) {
        json_t *object = json_array_get(documents, i);
        if (field_is(object, "kind", kind->name) &&
            field_is(object, "apiVersion", kind->api_version))
            found = json_deep_copy(object);
    }
    json_decref(documents);
    return found;
}

/* The first object of this kind in examples/kinds, with no annotations. The caller owns it. */
static inline json_t *plain_example_of(const struct workload_kind *kind)
{
    glob_t files;
    require(glob("examples/kinds/*.yaml", 0, NULL, &files) == 0);
    json_t *found = NULL;
    for (size_t i = 0; !found && i < files.gl_pathc; i++)
        found = find_example(files.gl_pathv[i], kind);
    globfree(&files);
    if (!found)
        fail_now("examples/kinds has no %s of %s", kind->name, kind->api_version);
    json_object_del(field(found, "metadata"), "annotations");
    json_object_del(field(found, "metadata"), "namespace");
    return found;
}

#endif
