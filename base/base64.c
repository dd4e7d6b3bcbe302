#include "base/base64.h"

#include <assert.h>
#include <limits.h>
#include <openssl/evp.h>
#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

char *base64_encode(const char *bytes, size_t length)
{
    assert(length <= INT_MAX / 2);
    unsigned char *text = xcalloc((length + 2) / 3 * 4 + 1, 1);
    EVP_EncodeBlock(text, (const unsigned char *)bytes, (int)length);
    return (char *)text;
}

char *base64_decode(const char *text, size_t *length)
{
    size_t text_length = strlen(text);
    /* OpenSSL would take a '-' for the end of a PEM block, and ignore the rest. */
    if (text_length > INT_MAX || strchr(text, '-'))
        return NULL;
    EVP_ENCODE_CTX *decoder = EVP_ENCODE_CTX_new();
    if (!decoder)
        abort(); /* out of memory */
    unsigned char *bytes = xcalloc(text_length + 1, 1);
    int body = 0;
    int tail = 0;
    EVP_DecodeInit(decoder);
    bool valid = EVP_DecodeUpdate(decoder, bytes, &body, (const unsigned char *)text,
                                  (int)text_length) >= 0 &&
                 EVP_DecodeFinal(decoder, bytes + body, &tail) == 1;
    EVP_ENCODE_CTX_free(decoder);
    if (!valid) {
        free(bytes);
        return NULL;
    }
    *length = (size_t)body + (size_t)tail;
    bytes[*length] = '\0';
    return (char *)bytes;
}
