#include "tests/fuzz/fuzz.h"

#include <stdio.h>

void fuzz_fail(const char *file, int line, const char *property)
{
    fprintf(stderr, "%s:%d: ERROR: this does not hold: %s\n", file, line, property);
    abort();
}

bool fuzz_explained(bool ok, const struct error *error)
{
    if (ok)
        return true;
    json_t *carried = json_string(error->text);
    HOLDS(json_string_length(carried) > 0);
    json_decref(carried);
    return false;
}

static void check_role(const struct role_info *role)
{
    HOLDS(role->spec && role->spec->resources.containers.count > 0);
    HOLDS(role->width <= INT32_MAX && role->spare <= role->width);
    struct resources requests = pod_requests(&role->spec->resources);
    ARRAY_EACH (request, &requests)
        HOLDS(request->amount >= 0);
    resources_free(&requests);
}

bool fuzz_size(const struct workload_kind *kind, const json_t *object)
{
    struct workload workload = workload_decode(kind, object);
    bool whole = !workload.problem;
    if (whole) {
        ARRAY_EACH (role, &workload.roles)
            check_role(role);
        struct workload copy = workload_copy(&workload);
        HOLDS(workload_likeness(&copy) == workload_likeness(&workload));
        workload_free(&copy);
    } else {
        HOLDS(*workload.problem);
    }
    workload_free(&workload);
    return whole;
}
