/* Standard base64 with padding, as Kubernetes writes bytes in JSON. The caller frees each result.
 */
#ifndef MUSTER_BASE_BASE64_H
#define MUSTER_BASE_BASE64_H

#include <stddef.h>

char *base64_encode(const char *bytes, size_t length);

/* NULL if it is not base64. White space is skipped. A NUL follows the `length` bytes. */
char *base64_decode(const char *text, size_t *length);

#endif
