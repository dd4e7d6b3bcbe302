/*
 * Well-formed JSON to jansson's values, several times faster than jansson's own reader, which takes
 * a byte per call. Reading what the API server sends is most of musterd's work.
 */
#ifndef MUSTER_KUBE_API_QUICK_JSON_H
#define MUSTER_KUBE_API_QUICK_JSON_H

#include <jansson.h>

/*
 * What json_loadb with JSON_ALLOW_NUL gives, or else NULL: ask that for the reason, or for a text
 * that is very deep. Any input is safe.
 */
json_t *quick_json_read(const char *bytes, size_t length);

#endif
