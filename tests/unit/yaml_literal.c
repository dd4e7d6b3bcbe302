#include "tests/unit/yaml_literal.h"

#include "kube/yaml.h"
#include "tests/unit/unit.h"

json_t *yaml_literal(const char *yaml)
{
    struct error error = {"not one document"};
    json_t *documents = yaml_read_text(yaml, strlen(yaml), &error);
    if (json_array_size(documents) != 1)
        fail_now("%s: %s", error.text, yaml);
    json_t *value = json_incref(json_array_get(documents, 0));
    json_decref(documents);
    return value;
}
