/* YAML and JSON text to jansson values, read the way kubectl reads it. */
#ifndef MUSTER_KUBE_YAML_H
#define MUSTER_KUBE_YAML_H

#include <jansson.h>

#include "base/error.h"

/* An array of the documents that are not empty, or NULL with the line in the error. */
json_t *yaml_read_text(const char *text, size_t length, struct error *error);

/* The same for a file, whose name is in the error. "-" is standard input. */
json_t *yaml_read_file(const char *path, struct error *error);

/* One document that reads back as the same value. The caller frees it. */
char *yaml_write(const json_t *value);

#endif
