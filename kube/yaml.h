/* YAML and JSON text to jansson values, read the way kubectl reads it. */
#ifndef MUSTER_KUBE_YAML_H
#define MUSTER_KUBE_YAML_H

#include <jansson.h>

#include "base/error.h"

/* An array of the documents that are not empty, or NULL with the line in the error. */
json_t *yaml_read_text(const char *text, size_t length, struct error *error);

/* The same for a file, whose name is in the error. "-" is standard input. */
json_t *yaml_read_file(const char *path, struct error *error);

/*
 * In a text that yaml_read_text has accepted, the line of a field such as "spec.containers[0].name"
 * in the document with this index. The path is followed as far as it leads, so a missing field gets
 * its parent's line, and other words may come after it. 0 if the line cannot be told.
 */
size_t yaml_find_line(const char *text, size_t length, size_t document, const char *path);

/* One document that reads back as the same value. The caller frees it. */
char *yaml_write(const json_t *value);

#endif
