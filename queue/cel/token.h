/* Cuts an expression into tokens. */
#ifndef MUSTER_QUEUE_CEL_TOKEN_H
#define MUSTER_QUEUE_CEL_TOKEN_H

#include <stdint.h>

enum {
    LONGEST_STRING = 127 /* Kubernetes allows an attribute 64 bytes */
};

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_SYMBOL,
    TOKEN_INT,
    TOKEN_STRING,
    TOKEN_OTHER_LITERAL, /* valid, perhaps, but not one that we evaluate; `text` says what it is */
    TOKEN_BROKEN,
};

struct token {
    enum token_kind kind;
    int64_t number;
    char text[LONGEST_STRING + 1];
};

/* Moves *at past the token. */
struct token token_next(const char **at);

#endif
