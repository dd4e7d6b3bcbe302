/* What an unquoted YAML scalar means to kubectl, whose rules are those of YAML 1.1, nearly. */
#ifndef MUSTER_KUBE_YAML_SCALAR_H
#define MUSTER_KUBE_YAML_SCALAR_H

#include <jansson.h>

#include "base/error.h"

/* Null, a boolean, a number or else a string. NULL for .inf and .nan, which JSON lacks. */
json_t *yaml_plain_scalar(const char *text, struct error *error);

#endif
