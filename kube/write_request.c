#include "kube/write_request.h"

#include <assert.h>
#include <inttypes.h>

#include "base/text.h"
#include "kube/encode.h"
#include "kube/json.h"
#include "kube/kinds/kind.h"
#include "kube/names.h"
#include "kube/path.h"
#include "kube/provisioning.h"
#include "kube/rules/timing_stamps.h"
#include "kube/stamps.h"

enum {
    MAX_EVENT_MESSAGE = 1024
};

static const struct workload_kind *known_kind(const char *name, const char *api_version)
{
    const struct workload_kind *kind = workload_kind_find(name, api_version);
    assert(kind);
    return kind;
}

/* {"a": {"b": value}} for "a.b". Takes the value. */
static json_t *nest(const char *path, json_t *value)
{
    size_t length = strcspn(path, ".");
    json_t *object = json_object();
    json_object_setn_new(object, path, length,
                         path[length] ? nest(path + length + 1, value) : value);
    return object;
}

/*
 * A resume or a suspend may be decided just after its kind was described anew, with no flag. It
 * then changes nothing: such a kind gets no further write that would take the stamps off.
 */
static struct write_request patch_workload(const struct write *write)
{
    const struct workload_kind *kind = known_kind(write->workload_kind, write->api_version);
    bool sets_flag = write->kind == WRITE_RESUME || write->kind == WRITE_SUSPEND;
    json_t *stamps = sets_flag && !kind->suspend_path ? NULL : stamps_patch(write);
    json_t *patch = sets_flag && kind->suspend_path
                        ? nest(kind->suspend_path, json_boolean(write->kind == WRITE_SUSPEND))
                        : json_object();
    json_object_set_new(patch, "metadata",
                        json_pack("{ss ss* so*}", "uid", write->uid, "resourceVersion",
                                  write->version, "annotations", stamps));
    return (struct write_request){KUBE_MERGE_PATCH,
                                  workload_kind_path(kind, write->ns, write->name), patch};
}

/* Takes the path. */
static char *path_with(char *path, const char *separator, const char *tail)
{
    char *escaped = kube_escape(tail);
    char *whole = xasprintf("%s%s%s", path, separator, escaped);
    free(escaped);
    free(path);
    return whole;
}

static struct write_request nominate(const struct write *write)
{
    return (struct write_request){
        KUBE_MERGE_PATCH,
        path_with(kube_path("v1", write->ns, "pods", write->name), "/", "status"),
        json_pack("{s{ss} s{ss?}}", "metadata", "uid", write->uid, "status", "nominatedNodeName",
                  write->node),
    };
}

static struct write_request ungate(const struct write *write)
{
    json_t *spec = json_pack(
        "{s[{ss ss}] so*}", "schedulingGates", "$patch", "delete", "name", MUSTER_GATE, "affinity",
        write->node || write->confinement.count
            ? encode_node_affinity(write->spec, &write->confinement, write->node)
            : NULL);
    json_t *stamps = write->admitted || write->request ? json_object() : NULL;
    if (write->admitted) {
        json_object_set_new(stamps, STAMP_ADMITTED,
                            json_string(instant_format(write->admitted).text));
        timing_stamps_patch(stamps, &write->memo.timing);
    }
    provisioning_mark_consumer(stamps, write);
    return (struct write_request){
        KUBE_STRATEGIC_PATCH,
        kube_path("v1", write->ns, "pods", write->name),
        json_pack("{s{ss so*} so}", "metadata", "uid", write->uid, "annotations", stamps, "spec",
                  spec),
    };
}

static struct write_request evict(const struct write *write)
{
    return (struct write_request){
        KUBE_CREATE,
        path_with(kube_path("v1", write->ns, "pods", write->name), "/eviction", ""),
        json_pack("{ss ss s{ss} s{s{ss}}}", "apiVersion", "policy/v1", "kind", "Eviction",
                  "metadata", "name", write->name, "deleteOptions", "preconditions", "uid",
                  write->uid),
    };
}

static struct write_request inquire(const struct write *write)
{
    char *selector =
        xasprintf("involvedObject.uid=%s,type=Warning,reason=FailedCreate", write->uid);
    char *path = path_with(kube_path("v1", write->ns, "events", NULL), "?fieldSelector=", selector);
    free(selector);
    return (struct write_request){KUBE_GET, path, NULL};
}

struct write_request write_request_for(const struct write *write)
{
    switch (write->kind) {
    case WRITE_NOMINATE:
        return nominate(write);
    case WRITE_UNGATE:
        return ungate(write);
    case WRITE_EVICT:
        return evict(write);
    case WRITE_INQUIRE:
        return inquire(write);
    case WRITE_ASK_FOR_NODES:
    case WRITE_WITHDRAW_REQUEST:
        return provisioning_request_for(write, 0);
    case WRITE_RESUME:
    case WRITE_SUSPEND:
    case WRITE_STATE:
    case WRITE_MEMO:
        break;
    }
    return patch_workload(write);
}

struct write_request write_request_for_notice(const struct notice *notice, instant_t now)
{
    static const struct {
        const char *reason;
        const char *type;
    } events[] = {
        [NOTICE_ADMITTED] = {"Admitted", "Normal"},
        [NOTICE_TAKEN_BACK] = {"TakenBack", "Warning"},
        [NOTICE_SHRUNK] = {"Shrunk", "Warning"},
    };
    const struct workload_kind *kind = known_kind(notice->workload_kind, notice->api_version);
    const char *reason = events[notice->kind].reason;
    /* A name of our own, so that a request that is sent twice makes one Event. */
    char *name = xasprintf("%s.%" PRIx64 ".%d", notice->uid, (uint64_t)now, (int)notice->kind);
    char *message = text_message(notice->message ? notice->message : reason, MAX_EVENT_MESSAGE);
    struct time_text time = instant_format(now);
    json_t *subject =
        json_pack("{ss ss ss ss ss}", "apiVersion", kind->api_version, "kind", kind->name,
                  "namespace", notice->ns, "name", notice->name, "uid", notice->uid);
    json_t *event =
        json_pack("{ss ss s{ss} so ss ss ss s{ss} ss ss si}", "apiVersion", "v1", "kind", "Event",
                  "metadata", "name", name, "involvedObject", subject, "reason", reason, "type",
                  events[notice->kind].type, "message", message, "source", "component", "muster",
                  "firstTimestamp", time.text, "lastTimestamp", time.text, "count", 1);
    free(message);
    free(name);
    return (struct write_request){KUBE_CREATE, kube_path("v1", notice->ns, "events", NULL), event};
}

void write_request_free(struct write_request *request)
{
    free(request->path);
    json_decref(request->body);
    *request = (struct write_request){0};
}

/* A patch that carries another UID is refused as a change to that field. */
static bool blames_uid(const json_t *status)
{
    return list_find(field(status, "details.causes"), "field", "metadata.uid") != NULL;
}

enum write_result write_result_of(const struct kube_response *response)
{
    switch (response->status) {
    case 404:
    case 409:
        return WRITE_OUTDATED;
    case 400:
    case 403:
    case 422:
        return blames_uid(response->body) ? WRITE_OUTDATED : WRITE_REFUSED;
    default:
        return kube_succeeded(response) ? WRITE_DONE : WRITE_FAILED;
    }
}

/* The old and the new events API fill in different fields. */
static instant_t last_seen(const json_t *event)
{
    static const char *const paths[] = {"lastTimestamp", "series.lastObservedTime", "eventTime",
                                        "metadata.creationTimestamp"};
    instant_t last = 0;
    for (size_t i = 0; i < COUNT_OF(paths) && !last; i++)
        last = field_instant(event, paths[i]);
    return last;
}

const char *write_newest_complaint(const json_t *events)
{
    const json_t *newest = NULL;
    size_t index;
    json_t *event;
    json_array_foreach (field(events, "items"), index, event) {
        if (last_seen(event) >= last_seen(newest))
            newest = event;
    }
    return field_text(newest, "message");
}
