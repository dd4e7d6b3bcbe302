#include "kube/workload_feed.h"

#include "kube/decode/parts.h"

/* Nothing can be `after` a child, or a pod that is in no queue. */
static bool put_unqueued(const struct workload_kind *kind, struct engine *engine,
                         const json_t *object, struct error *error)
{
    struct cursor root = cursor_root(object, error);
    char *uid = decode_uid(&root);
    if (kind->restraint == RESTRAINT_BARE || workload_is_child(kind, object)) {
        engine_remove_workload(engine, uid);
    } else {
        char *ns = decode_namespace(&root);
        char *name = decode_name(&root);
        engine_put_outsider(engine, &(struct outsider){uid, ns, name, kind->name,
                                                       kind->read_outcome(kind, object)});
        free(name);
        free(ns);
    }
    free(uid);
    return cursor_ok(&root);
}

bool workload_feed_put(const struct workload_kind *kind, struct engine *engine,
                       const json_t *object, struct error *error)
{
    if (!workload_is_queued(kind, object))
        return put_unqueued(kind, engine, object, error);
    struct workload workload = workload_decode(kind, object);
    bool whole = !workload.problem || FAIL(error, "%s", workload.problem);
    engine_put_workload(engine, &workload);
    return whole;
}

void workload_feed_remove(const struct workload_kind *kind, struct engine *engine, const char *uid,
                          const json_t *last)
{
    /* A workload that is deleted as it finishes may show how it ended only in its last state. */
    struct error ignored;
    if (last && kind->read_outcome(kind, last) != OUTCOME_NONE)
        workload_feed_put(kind, engine, last, &ignored);
    engine_remove_workload(engine, uid);
}
