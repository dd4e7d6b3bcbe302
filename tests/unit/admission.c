#include "tests/unit/admission.h"

#include "base/base64.h"
#include "kube/json.h"
#include "tests/unit/unit.h"

json_t *ask_webhook(const struct review_terms *terms, const char *user, json_t *object, json_t *old)
{
    json_t *review =
        json_pack("{s{ss ss ss* s{ss} sO sO?}}", "request", "uid", old ? "u2" : "u1", "operation",
                  old ? "UPDATE" : "CREATE", "namespace", field_text(object, "metadata.namespace"),
                  "userInfo", "username", user, "object", object, "oldObject", old);
    json_t *answer = review_answer(review, terms);
    require(field_is(answer, "response.uid", field_text(review, "request.uid")) &&
            field_is(answer, "kind", "AdmissionReview"));
    json_decref(review);
    return answer;
}

json_t *patch_of(const json_t *answer)
{
    const char *encoded = field_text(answer, "response.patch");
    if (!encoded)
        return json_array();
    require(field_is(answer, "response.patchType", "JSONPatch"));
    size_t length;
    char *text = base64_decode(encoded, &length);
    json_t *patch = json_loads(text, 0, NULL);
    free(text);
    require(json_array_size(patch) > 0);
    return patch;
}

/* As strict as the API server: the parent, and whatever is removed, must exist. */
static void apply_operation(json_t *object, const json_t *operation)
{
    char *path = xstrdup(field_text(operation, "path"));
    char *key = strrchr(path, '/');
    *key++ = '\0';
    for (char *escape = key; (escape = strchr(escape, '~')); escape++) {
        *escape = escape[1] == '1' ? '/' : '~';
        memmove(escape + 1, escape + 2, strlen(escape + 1));
    }
    json_t *parent = pointer_find(object, path);
    if (field_is(operation, "op", "remove"))
        assert_int_equal(json_object_del(parent, key), 0);
    else
        assert_int_equal(json_object_set(parent, key, field(operation, "value")), 0);
    free(path);
}

void apply_answer(json_t *object, const json_t *answer)
{
    json_t *patch = patch_of(answer);
    for (size_t i = 0; i < json_array_size(patch); i++)
        apply_operation(object, json_array_get(patch, i));
    json_decref(patch);
}

json_t *once_stored(const struct review_terms *terms, json_t *object, json_t *old)
{
    json_t *answer = ask_webhook(terms, "ml", object, old);
    if (!field_true(answer, "response.allowed"))
        fail_now("%s: %s", field_text(object, "kind"),
                 field_text(answer, "response.status.message"));
    json_t *stored = json_deep_copy(object);
    apply_answer(stored, answer);
    json_decref(answer);
    return stored;
}
