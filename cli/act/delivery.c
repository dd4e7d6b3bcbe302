#include "cli/act/delivery.h"

#include "cli/act/discovery.h"
#include "kube/json.h"
#include "kube/names.h"

struct delivery {
    struct act *act;
    struct discovery discovery;
    struct arrivals arrivals;
};

static struct address address_of(const struct act *act, const json_t *object)
{
    const char *ns = field_text(object, "metadata.namespace");
    const char *name = field_text(object, "metadata.name");
    return (struct address){.api_version = field_text(object, "apiVersion"),
                            .kind = field_text(object, "kind"),
                            .ns = ns ? ns : act->cluster.ns,
                            .name = name ? name : field_text(object, "metadata.generateName")};
}

static struct kube_response create(struct delivery *delivery, const struct act *act,
                                   const json_t *object)
{
    struct address address = address_of(act, object);
    struct kube_response response = {0};
    if (act->dry_run != DRY_RUN_CLIENT &&
        !discovery_complete(&delivery->discovery, &address, &response.error))
        return response;
    response = act_request(act, KUBE_CREATE, &address, object);
    if (field_is(response.body, "reason", "AlreadyExists"))
        error_format(&response.error, "%s %s exists already; choose another name, or delete it",
                     address.kind, address.name);
    return response;
}

/* A dry run of its own, so that nothing starts outside the queue, or without its Service. */
static bool rehearse(struct delivery *delivery, const struct parcel *parcel, struct error *error)
{
    struct act rehearsal = *delivery->act;
    rehearsal.dry_run = DRY_RUN_SERVER;
    struct kube_response response = create(delivery, &rehearsal, parcel->object);
    if (kube_succeeded(&response) && !object_annotation(response.body, STAMP_SUBMITTED)) {
        json_decref(response.body);
        return FAIL(error, "not created, since it would skip the queue; `%s doctor` may show why",
                    rehearsal.console->program);
    }
    if (kube_succeeded(&response) && parcel->service) {
        json_decref(response.body);
        response = create(delivery, &rehearsal, parcel->service);
    }
    json_decref(response.body);
    *error = response.error;
    return kube_succeeded(&response);
}

/* As the Job's dependent, it goes when the Job does. */
static void create_service(struct delivery *delivery, json_t *service, const json_t *job)
{
    field_set(service, "metadata.ownerReferences",
              json_pack("[{sO sO sO sO}]", "apiVersion", field(job, "apiVersion"), "kind",
                        field(job, "kind"), "name", field(job, "metadata.name"), "uid",
                        field(job, "metadata.uid")));
    struct kube_response response = create(delivery, delivery->act, service);
    struct address address = address_of(delivery->act, service);
    if (!kube_succeeded(&response))
        act_report(delivery->act, &address, ACT_FAILED, NULL, response.error.text);
    json_decref(response.body);
}

static void note_creation(struct delivery *delivery, const struct parcel *parcel,
                          const json_t *created)
{
    struct act *act = delivery->act;
    struct address address = address_of(act, parcel->object);
    if (field_text(created, "metadata.name")) {
        address.name = field_text(created, "metadata.name");
        address.ns = field_text(created, "metadata.namespace");
    }
    json_t *item =
        act_report(act, &address, ACT_DONE, parcel->role == PARCEL_WORK ? "submitted" : "created",
                   parcel->role == PARCEL_SCHEDULE ? "each of its Jobs is queued in turn" : "");
    if (parcel->role == PARCEL_SUPPORT)
        return;
    if (act->arguments->output == OUTPUT_OWN) {
        char *name = address_name(&address);
        console_line(act->console, "%s", name);
        free(name);
    }
    if (act->dry_run != DRY_RUN_NONE)
        return;
    if (parcel->service)
        create_service(delivery, parcel->service, created);
    if (parcel->role == PARCEL_WORK)
        ARRAY_PUSH(&delivery->arrivals,
                   {workload_decode(workload_kind_find(address.kind, address.api_version), created),
                    item});
}

static bool deliver_one(struct delivery *delivery, const struct parcel *parcel)
{
    struct act *act = delivery->act;
    struct address address = address_of(act, parcel->object);
    struct kube_response response = {0};
    bool is_doubtful = parcel->role == PARCEL_WORK && act->dry_run != DRY_RUN_CLIENT &&
                       (!parcel->is_like_previous || parcel->service);
    if (!is_doubtful || rehearse(delivery, parcel, &response.error))
        response = create(delivery, act, parcel->object);
    bool is_there =
        parcel->role == PARCEL_SUPPORT && field_is(response.body, "reason", "AlreadyExists");
    if (kube_succeeded(&response))
        note_creation(delivery, parcel, response.body);
    else if (is_there)
        act_report(act, &address, ACT_UNCHANGED, NULL,
                   "it exists, and was not compared with the file; `kubectl apply` updates it");
    else
        act_report(act, &address, ACT_FAILED, NULL, response.error.text);
    json_decref(response.body);
    return kube_succeeded(&response) || is_there;
}

struct arrivals deliver(struct act *act, const struct parcels *parcels)
{
    struct delivery delivery = {act, .discovery = {.client = act->cluster.client}};
    for (size_t i = 0; i < parcels->count; i++) {
        const struct parcel *parcel = &parcels->items[i];
        size_t left = parcels->count - i - 1;
        /* The rest would lack something that they need, or fail in the same way. */
        if (!deliver_one(&delivery, parcel) && left &&
            (parcel->role == PARCEL_SUPPORT || parcel[1].is_like_previous)) {
            act_stop(act, EXIT_FAILED, "stopped there, with %zu more to create", left);
            break;
        }
    }
    json_decref(delivery.discovery.known);
    return delivery.arrivals;
}

void arrivals_free(struct arrivals *arrivals)
{
    ARRAY_EACH (arrival, arrivals)
        workload_free(&arrival->workload);
    ARRAY_FREE(arrivals);
}
