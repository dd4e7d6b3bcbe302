#include "kube/path.h"

#include <string.h>

#include "base/text.h"
#include "kube/client.h"

static void add_segment(struct text *path, const char *segment)
{
    char *escaped = kube_escape(segment);
    text_printf(path, "/%s", escaped);
    free(escaped);
}

char *kube_path(const char *api_version, const char *ns, const char *plural, const char *name)
{
    struct text path = {0};
    bool has_group = strchr(api_version, '/') != NULL;
    text_printf(&path, "/%s/%s", has_group ? "apis" : "api", api_version);
    if (ns) {
        text_add(&path, "/namespaces");
        add_segment(&path, ns);
    }
    add_segment(&path, plural);
    if (name)
        add_segment(&path, name);
    return text_take(&path);
}
