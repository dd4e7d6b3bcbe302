#include "queue/objects/pod_volumes.h"

bool pod_has_claims(const struct pod_volumes *volumes)
{
    return volumes->claims.count || volumes->ephemeral.count;
}

void volume_request_free(struct volume_request *request)
{
    free(request->name);
    free(request->storage_class);
    selector_free(&request->selector);
}

void pod_volumes_free(struct pod_volumes *volumes)
{
    strings_free(&volumes->claims);
    ARRAY_EACH (request, &volumes->ephemeral)
        volume_request_free(request);
    ARRAY_FREE(&volumes->ephemeral);
}
