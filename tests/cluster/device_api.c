#include "tests/cluster/device_api.h"

#include "tests/cluster/cluster.h"

bool serves_devices(void)
{
    struct kube_response response =
        session_call(testbed_client(test_bed(), ADMIN), KUBE_GET, TARGET("DeviceClass"), NULL);
    json_decref(response.body);
    return response.status != 404;
}
