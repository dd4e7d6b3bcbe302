#include "kube/extender/annotations.h"

#include "kube/checks.h"
#include "kube/json.h"
#include "kube/names.h"

enum {
    MOST_BYTES = 4096
};

static bool is_bookkeeping(const char *key)
{
    return text_starts_with(key, MUSTER_PREFIX) || text_starts_with(key, CHECK_ANSWER_PREFIX) ||
           text_starts_with(key, "kubectl.kubernetes.io/");
}

struct labels extender_annotations_of(const json_t *pod)
{
    struct labels kept = {0};
    json_t *annotations = field(pod, "metadata.annotations");
    const char *key;
    json_t *value;
    json_object_foreach (annotations, key, value) {
        if (json_is_string(value) && !is_bookkeeping(key) &&
            labels_size(&kept) + strlen(key) + json_string_length(value) <= MOST_BYTES)
            labels_set(&kept, key, json_string_value(value));
    }
    return kept;
}
