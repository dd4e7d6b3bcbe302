/*
 * An expression that fails refuses the request, and one expression serves every kind. So each field
 * is read as optional, and a list or map is walked only in the kind that is known to have it.
 */
#include "base/text.h"
#include "kube/annotations.h"
#include "kube/peers/dialect.h"

/* In an administrator's own kind any field may be a list, and a field of a list is an error. */
#define KNOWN_GROUPS                                                                               \
    "['batch', 'jobset.x-k8s.io', 'kubeflow.org', 'ray.io', "                                      \
    "'leaderworkerset.x-k8s.io', 'sparkoperator.k8s.io']"

/*
 * Lists of pod templates, given a `spec` (CEL cannot flatten them). A RayJob is covered by taking
 * its rayClusterSpec as a second spec.
 */
#define TEMPLATE_LISTS                                                                             \
    "([dyn([?spec.?template, ?spec.?headGroupSpec.?template, "                                     \
    "?spec.?leaderWorkerTemplate.?leaderTemplate, ?spec.?leaderWorkerTemplate.?workerTemplate, "   \
    "?spec.?driver.?template, ?spec.?executor.?template])] + "                                     \
    "(object.kind == 'JobSet' ? [dyn(spec.?replicatedJobs.orValue([]).map(job, "                   \
    "job.?template.?spec.?template.orValue({})))] : []) + "                                        \
    "(object.apiVersion.startsWith('ray.io/') ? [dyn(spec.?workerGroupSpecs.orValue([])"           \
    ".map(group, group.?template.orValue({})))] : []) + "                                          \
    "(object.apiVersion.startsWith('kubeflow.org/') ? "                                            \
    "spec.filter(key, key.endsWith('ReplicaSpecs')).map(key, dyn(spec[key].map(role, "             \
    "spec[key][role].?template.orValue({})))) : []))"

static void add_quoted(struct text *list, const char *const *names)
{
    for (; *names; names++) {
        text_separate(list, ", ");
        text_printf(list, "'%s'", *names);
    }
}

/* Whether `subject`, an object or a template, has a marker. NULL if no peer has any for it. */
static char *marked(const struct peers *peers, const char *subject, bool is_template)
{
    struct text markers = {0};
    struct text schedulers = {0};
    for (enum peer peer = 0; peer < PEER_COUNT; peer++) {
        const struct dialect *dialect = dialect_of(peer);
        if (peers->enabled[peer] && (!is_template || dialect->marks_templates)) {
            add_quoted(&markers, dialect->markers);
            add_quoted(&schedulers, dialect->schedulers);
        }
    }
    struct text test = {0};
    if (markers.length)
        text_printf(&test,
                    "[%s].exists(key, %s.?metadata.?labels[?key].orValue('') != '' || "
                    "%s.?metadata.?annotations[?key].orValue('') != '')",
                    text_string(&markers), subject, subject);
    if (schedulers.length)
        text_printf(&test, " || %s.?spec.?schedulerName.orValue('') in [%s]", subject,
                    text_string(&schedulers));
    text_free(&markers);
    text_free(&schedulers);
    return test.length ? text_take(&test) : NULL;
}

static void add_templates(struct text *test, const struct peers *peers)
{
    char *template = marked(peers, "pod", true);
    if (template)
        text_printf(test,
                    " || request.resource.group in " KNOWN_GROUPS " && "
                    "[?object.?spec, ?object.?spec.?rayClusterSpec].exists(spec, %s.exists("
                    "templates, templates.exists(pod, %s)))",
                    TEMPLATE_LISTS, template);
    free(template);
}

/* An update that takes the last marker away matters too, since its annotation goes with it. */
static void add_old_object(struct text *test, const struct peers *peers)
{
    char *old = marked(peers, "oldObject", false);
    text_printf(test, " || %s", old);
    free(old);
}

char *peers_match(const struct peers *peers, enum peer_match match)
{
    static const char *const conditions[] = {
        [PEER_MATCH_NEW_WORKLOAD] = "",
        [PEER_MATCH_NEW_POD] =
            "!object.metadata.?annotations[?'" MARK_MEMBER_OF "'].hasValue() && "
            "!object.spec.?schedulingGates.orValue([]).exists(gate, gate.name == '" MUSTER_GATE
            "') && ",
        [PEER_MATCH_UPDATE] =
            "oldObject.metadata.?annotations[?'" STAMP_SUBMITTED "'].hasValue() && ",
    };
    char *own = marked(peers, "object", false);
    if (!own)
        return NULL;
    struct text test = {0};
    text_printf(&test, "(%sobject.metadata.?annotations[?'%s'].orValue('') != 'false' && (%s",
                conditions[match], ANNOTATION_QUEUED, own);
    free(own);
    if (match == PEER_MATCH_UPDATE)
        add_old_object(&test, peers);
    if (match != PEER_MATCH_NEW_POD)
        add_templates(&test, peers);
    text_add(&test, "))");
    return text_take(&test);
}
