#include "kube/answers.h"

static enum kube_error_class class_of(int status)
{
    switch (status) {
    case 0:
        return KUBE_NO_ANSWER;
    case 401:
        return KUBE_UNAUTHORIZED;
    case 403:
        return KUBE_FORBIDDEN;
    case 404:
        return KUBE_NOT_FOUND;
    case 409:
        return KUBE_CONFLICT;
    case 410:
        return KUBE_EXPIRED;
    case 429:
        return KUBE_THROTTLED;
    default:
        return status >= 500 ? KUBE_SERVER_ERROR : KUBE_REJECTED;
    }
}

void kube_answers_count(struct kube_answers *answers, int status)
{
    answers->requests++;
    if (status / 100 != 2)
        answers->errors[class_of(status)]++;
}
