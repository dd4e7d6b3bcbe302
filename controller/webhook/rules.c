/* A namespace's rules and the presets, at kubectl apply. Admission checks the rules again. */
#include "controller/webhook/hearing.h"
#include "kube/rules/defaults.h"
#include "queue/rules/breach.h"

enum {
    LONGEST_WARNING = 250 /* the API server may cut a longer one */
};

static void warn_of(struct hearing *hearing, const char *what, const char *problem)
{
    if (!problem)
        return;
    char *warning = xasprintf("%s: %s", what, problem);
    ARRAY_PUSH(&hearing->warnings, text_message(warning, LONGEST_WARNING));
    free(warning);
}

static void warn_of_gaps(struct hearing *hearing, const struct charter *charter)
{
    warn_of(hearing, "this workload cannot start until the JobQueue is mended",
            charter->own_problem);
    warn_of(hearing, "this workload cannot start until the QueueConfig is mended",
            charter->cluster_problem);
    warn_of(hearing, "this workload may lack a preset that cannot be read",
            charter->presets_problem);
    if (hearing->terms->may_lack_rules)
        strings_add(&hearing->warnings, "this workload may lack defaults and presets, since "
                                        "musterd has not been able to read them yet");
}

bool hearing_check_rules(struct hearing *hearing)
{
    struct charter charter = rulebook_charter(hearing->terms->rules, hearing->ns);
    if (!charter_has_rules(&charter))
        return true;
    struct workload now = workload_decode(hearing->kind, hearing->object);
    struct workload before =
        hearing->old ? workload_decode(hearing->kind, hearing->old) : (struct workload){0};
    char *breach = breach_find(&charter, &now, hearing->old ? &before : NULL);
    bool allowed = !breach || FAIL(&hearing->refusal, "%s", breach);
    free(breach);
    workload_free(&before);
    workload_free(&now);
    return allowed;
}

bool hearing_apply_rules(struct hearing *hearing)
{
    struct charter charter = rulebook_charter(hearing->terms->rules, hearing->ns);
    bool has_pods = defaults_apply(&charter, hearing->kind, hearing->object, hearing->old);
    if (!hearing->old && !has_pods)
        strings_add(&hearing->warnings,
                    "this workload gets no defaults and no presets, since what its pods are made "
                    "from does not exist yet. Create that first, and submit this again");
    if (!hearing->old)
        warn_of_gaps(hearing, &charter);
    return hearing_check_rules(hearing);
}
