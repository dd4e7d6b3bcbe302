#include "kube/kinds/role.h"

#include "kube/decode/parts.h"
#include "kube/decode/pod_spec.h"
#include "kube/extender/annotations.h"

void role_read_template(const struct cursor *template, struct role_info *role)
{
    role->labels = decode_labels(template, "metadata.labels");
    role->annotations = extender_annotations_of(template->value);
    struct cursor spec = cursor_at(template, "spec");
    role->spec = decode_template_spec(&spec);
}

void role_multiply(struct role_info *role, uint32_t copies, const struct cursor *count)
{
    if ((uint64_t)MAX_OF(role->width, role->completions) * copies > INT32_MAX) {
        cursor_complain(count, "makes more than %d pods", INT32_MAX);
        return;
    }
    role->width *= copies;
    role->completions *= copies;
    /* One copy's first success does not end the others. */
    if (copies > 1 && !role->counts_down) {
        role->counts_down = true;
        role->completions = role->width;
    }
}

int32_t rank_parse(const char *text)
{
    if (!text || !*text || text[strspn(text, "0123456789")])
        return -1;
    long long rank = strtoll(text, NULL, 10);
    return rank <= INT32_MAX ? (int32_t)rank : -1;
}
