/* Who has written a field, by an object's managedFields. */
#ifndef MUSTER_KUBE_MANAGERS_H
#define MUSTER_KUBE_MANAGERS_H

#include <jansson.h>

/*
 * Borrowed; NULL if nobody has, or if the object tracks none. The path is dotted. By the time of an
 * admission review, the API server has given each field of the request to whoever sent it.
 */
const char *field_manager(const json_t *object, const char *path);

#endif
