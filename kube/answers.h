/* A count of how requests to the API server ended. */
#ifndef MUSTER_KUBE_ANSWERS_H
#define MUSTER_KUBE_ANSWERS_H

#include <stdint.h>

enum kube_error_class {
    KUBE_NO_ANSWER, /* or one that broke off */
    KUBE_UNAUTHORIZED,
    KUBE_FORBIDDEN,
    KUBE_NOT_FOUND,
    KUBE_CONFLICT,
    KUBE_EXPIRED,
    KUBE_THROTTLED,
    KUBE_REJECTED, /* for any other reason */
    KUBE_SERVER_ERROR,
    KUBE_ERROR_CLASS_COUNT,
};

struct kube_answers {
    uint64_t requests; /* each attempt counts */
    uint64_t errors[KUBE_ERROR_CLASS_COUNT];
};

/* `status` is HTTP's, or 0 for none. */
void kube_answers_count(struct kube_answers *answers, int status);

#endif
