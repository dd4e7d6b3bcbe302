/* JSON patches (RFC 6902). */
#ifndef MUSTER_CONTROLLER_WEBHOOK_JSON_PATCH_H
#define MUSTER_CONTROLLER_WEBHOOK_JSON_PATCH_H

#include <jansson.h>

/* The operations that turn one object into the other. A list that differs is written whole. */
json_t *json_patch_between(json_t *before, json_t *after);

#endif
