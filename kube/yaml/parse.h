/* YAML proper, as opposed to the JSON that kubectl also accepts. */
#ifndef MUSTER_KUBE_YAML_PARSE_H
#define MUSTER_KUBE_YAML_PARSE_H

#include <jansson.h>

#include "base/error.h"

/* Fails if a value within this many maps and lists is nested too deeply. */
bool yaml_check_depth(size_t depth, struct error *error);

/* An array of the documents in UTF-8 `text` that are not empty. */
json_t *yaml_parse_documents(const char *text, size_t length, struct error *error);

/* Starts the error with the line and column of the byte at `offset`. */
void yaml_locate_error(const char *text, size_t offset, struct error *error);

#endif
