/*
 * The writes are made in Muster's own name, which the webhook and the guards let through. A
 * workload loses its stamps and gates in the same write that resumes it, so a musterd that is still
 * running has no cause to suspend it again.
 */
#include "cli/act/act.h"
#include "cli/inventory.h"
#include "cli/uninstall/freeing.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/watch.h"

#define ADMISSION "admissionregistration.k8s.io/v1"
#define OUR_BINDINGS                                                                               \
    "/apis/" ADMISSION                                                                             \
    "/validatingadmissionpolicybindings?labelSelector=app.kubernetes.io%2Fname%3Dmuster"

enum {
    MOST_SWEEPS = 8
};

static const struct address webhook = {ADMISSION, "MutatingWebhookConfiguration",
                                       "mutatingwebhookconfigurations", NULL, "muster"};

/* Children go first, so that none is resumed with a gate, and pods last, so that none is missed. */
enum turn {
    TURN_CHILDREN,
    TURN_WORKLOADS,
    TURN_PODS,
    TURN_COUNT,
};

struct chore {
    const struct workload_kind *kind;
    json_t *identity; /* its metadata */
    json_t *patch;
    enum turn turn;
    bool is_under_way; /* neither suspended nor a pod, so it runs even if the patch is refused */
    bool has_started_before; /* a suspended Job that has */
};

struct removal {
    struct act act;
    struct kube_client *as_muster; /* NULL if the webhook and the guards were gone already */
    const struct workload_kind *listing;
    ARRAY(struct chore) chores;
    json_t *settled; /* the UIDs that have been reported on, and need no further try */
    size_t kept;
};

static void on_object(const json_t *object, void *context)
{
    struct removal *removal = context;
    const struct workload_kind *kind = removal->listing;
    json_t *patch = json_object_get(removal->settled, field_text(object, "metadata.uid"))
                        ? NULL
                        : freeing_patch(kind, object);
    if (!patch)
        return;
    enum turn turn = workload_is_child(kind, object) ? TURN_CHILDREN : TURN_WORKLOADS;
    bool is_suspended = kind->suspend_path && field_true(object, kind->suspend_path);
    ARRAY_PUSH(&removal->chores,
               {.kind = kind,
                .identity =
                    json_pack("{sOsOsO}", "namespace", field(object, "metadata.namespace"), "name",
                              field(object, "metadata.name"), "uid", field(object, "metadata.uid")),
                .patch = patch,
                .turn = kind->restraint == RESTRAINT_BARE ? TURN_PODS : turn,
                .is_under_way = !is_suspended && kind->restraint != RESTRAINT_BARE,
                .has_started_before = kind == workload_kind_find("Job", "batch/v1") &&
                                      is_suspended && field(object, "status.startTime")});
}

static bool find_chores(struct removal *removal)
{
    for (size_t i = 0; i < workload_kind_count(); i++) {
        removal->listing = workload_kind_at(i);
        char *path = workload_kind_path(removal->listing, NULL, NULL);
        struct kube_response response =
            kube_list(removal->act.cluster.client, path,
                      &(struct kube_listener){.put = on_object, .context = removal});
        free(path);
        if (kube_succeeded(&response) || response.status == 404)
            continue;
        struct error error;
        cluster_explain(&response, &(struct right){"list", removal->listing->plural, NULL}, &error);
        return act_stop(&removal->act, EXIT_FAILED, "%s", error.text);
    }
    return true;
}

/* A Job's template is frozen from its first start, until that is forgotten. */
static struct kube_response forget_start(const struct act *act, const struct address *job)
{
    char *path =
        workload_kind_path(workload_kind_find(job->kind, job->api_version), job->ns, job->name);
    char *status = xasprintf("%s/status", path);
    json_auto_t *patch = json_pack("{s{sn}}", "status", "startTime");
    struct kube_response response = kube_call(
        act->cluster.client,
        &(struct kube_request){
            .verb = KUBE_MERGE_PATCH, .path = status, .body = patch, .ignore_reply = true});
    free(status);
    free(path);
    return response;
}

static const char *note_for(const struct chore *chore)
{
    if (field(chore->patch, chore->kind->suspend_path ? chore->kind->suspend_path : "suspend"))
        return "it starts now, outside any queue";
    return chore->kind->restraint == RESTRAINT_GATES ? "its operator replaces its pods" : "";
}

/*
 * Whether the patch was refused for what it does to the templates. Each operator says so in its own
 * words, and with the same status as for a lack of rights, so the rest of it is tried in a dry run.
 */
static bool has_frozen_templates(const struct act *act, const struct address *address,
                                 const json_t *patch, int status)
{
    if (status != 400 && status != 403 && status != 422)
        return false;
    struct act rehearsal = *act;
    rehearsal.dry_run = DRY_RUN_SERVER;
    json_auto_t *rest = json_pack("{so}", "metadata", json_deep_copy(field(patch, "metadata")));
    json_object_del(field(rest, "metadata"), "resourceVersion");
    struct kube_response response = act_request(&rehearsal, KUBE_MERGE_PATCH, address, rest);
    json_decref(response.body);
    return kube_succeeded(&response);
}

/* False if it is worth another sweep. */
static bool do_chore(struct removal *removal, const struct chore *chore)
{
    struct act *act = &removal->act;
    struct address address = {chore->kind->api_version, chore->kind->name, chore->kind->plural,
                              field_text(chore->identity, "namespace"),
                              field_text(chore->identity, "name")};
    struct act as_muster = *act;
    as_muster.cluster.client = removal->as_muster ? removal->as_muster : act->cluster.client;
    struct kube_response response = {.status = 200};
    if (!chore->has_started_before)
        response = act_request(&as_muster, KUBE_MERGE_PATCH, &address, chore->patch);
    else if (act->dry_run == DRY_RUN_NONE)
        response = forget_start(act, &address);
    json_decref(response.body);
    if (response.status == 409 ||
        (chore->has_started_before && act->dry_run == DRY_RUN_NONE && kube_succeeded(&response)))
        return false;
    bool is_frozen = chore->is_under_way &&
                     has_frozen_templates(&as_muster, &address, chore->patch, response.status);
    removal->kept += is_frozen;
    json_object_set_new(removal->settled, field_text(chore->identity, "uid"), json_true());
    if (kube_succeeded(&response))
        act_report(act, &address, ACT_DONE, "released", note_for(chore));
    else if (is_frozen)
        act_report(act, &address, ACT_UNCHANGED, "released",
                   "it runs on, and its template cannot lose the gate");
    else if (response.status != 404)
        act_report(act, &address, ACT_FAILED, "released", response.error.text);
    return true;
}

/* Returns how many were found. A workload waits for the next sweep while a child does. */
static size_t sweep(struct removal *removal)
{
    bool goes_on = find_chores(removal);
    for (enum turn turn = 0; turn < TURN_COUNT && goes_on; turn++) {
        ARRAY_EACH (chore, &removal->chores) {
            if (chore->turn == turn && !do_chore(removal, chore) && turn == TURN_CHILDREN)
                goes_on = false;
        }
    }
    size_t found = removal->chores.count;
    ARRAY_EACH (chore, &removal->chores) {
        json_decref(chore->identity);
        json_decref(chore->patch);
    }
    ARRAY_FREE(&removal->chores);
    return found;
}

static bool release_all(struct removal *removal)
{
    for (int sweeps = 0; removal->act.code == EXIT_OK && sweep(removal); sweeps++) {
        if (sweeps == MOST_SWEEPS)
            return act_stop(&removal->act, EXIT_FAILED, "workloads keep changing; try again");
    }
    return removal->act.code == EXIT_OK;
}

static bool delete_object(struct act *act, const struct address *address)
{
    json_auto_t *options = json_object();
    struct kube_response response = act_request(act, KUBE_DELETE, address, options);
    json_decref(response.body);
    if (response.status != 404)
        act_report(act, address, kube_succeeded(&response) ? ACT_DONE : ACT_FAILED, "deleted",
                   kube_succeeded(&response) ? "" : response.error.text);
    return act->code == EXIT_OK;
}

static void on_binding(const json_t *object, void *context)
{
    strings_add(context, field_text(object, "metadata.name"));
}

static bool list_guards(struct act *act, struct strings *names)
{
    struct kube_response response =
        kube_list(act->cluster.client, OUR_BINDINGS,
                  &(struct kube_listener){.put = on_binding, .context = names});
    return kube_succeeded(&response) ||
           act_stop(act, EXIT_FAILED, "cannot list the guards: %s", response.error.text);
}

/* The guards go first: without the webhook's stamps they would refuse new workloads. */
static bool delete_admission(struct act *act)
{
    struct strings names = {0};
    bool ok = list_guards(act, &names);
    ARRAY_EACH (name, &names)
        ok = ok && delete_object(
                       act, &(struct address){ADMISSION, "ValidatingAdmissionPolicyBinding",
                                              "validatingadmissionpolicybindings", NULL, *name});
    strings_free(&names);
    return ok && delete_object(act, &webhook);
}

/* Whether the webhook or a guard is there, either of which lets only Muster release work. */
static bool find_admission(struct act *act, bool *found)
{
    struct kube_response installed = act_request(act, KUBE_GET, &webhook, NULL);
    json_decref(installed.body);
    *found = kube_succeeded(&installed);
    if (installed.status != 404)
        return *found || act_stop(act, EXIT_FAILED, "%s", installed.error.text);
    struct strings guards = {0};
    bool ok = list_guards(act, &guards);
    *found = guards.count > 0;
    strings_free(&guards);
    return ok;
}

static bool connect_as_muster(struct removal *removal)
{
    struct act *act = &removal->act;
    bool is_guarded;
    if (!find_admission(act, &is_guarded))
        return false;
    if (!is_guarded)
        return true;
    struct error error;
    struct kube_config *config =
        kube_config_load(act->arguments->kubeconfig, act->arguments->context, &error);
    if (config) {
        kube_config_impersonate(config, MUSTER_USER);
        removal->as_muster = kube_client_create(
            act->cluster.loop, config,
            &(struct kube_client_options){.user_agent = "muster/" MUSTER_VERSION}, &error);
    }
    return removal->as_muster || act_stop(act, EXIT_FAILED, "%s", error.text);
}

/* The workloads of a kind that is missed would stay suspended, with nothing left to resume them. */
static bool learn_kinds(struct act *act)
{
    struct error error;
    return inventory_require_kinds(&act->cluster, &error) == KINDS_COMPLETE ||
           act_stop(act, EXIT_FAILED,
                    "cannot tell which kinds are queued, so nothing was changed: %s", error.text);
}

static void say_what_is_left(const struct removal *removal)
{
    struct console *console = removal->act.console;
    if (output_is_data(removal->act.arguments->output) || removal->act.dry_run != DRY_RUN_NONE)
        return;
    console_prose(console, 0, "Nothing is queued any more.");
    if (removal->kept)
        console_prose(
            console, 0,
            "The pods that %zu running workload%s will still create are born gated. Leave musterd "
            "running until they end, or run this command again to lift those gates.",
            removal->kept, text_plural(removal->kept));
    console_prose(
        console, 0,
        "To remove the rest: `kubectl delete -k deploy --ignore-not-found`, or `helm uninstall`. "
        "Either may delete the namespace " MUSTER_NAMESPACE
        ", and with it the volumes that hold the history and usage. To keep those, first run "
        "`kubectl -n " MUSTER_NAMESPACE " exec muster-0 -- musterd --backup - > copy.db`.");
}

static enum exit_code run_uninstall(const struct arguments *arguments, struct console *console)
{
    struct removal removal = {.settled = json_object()};
    struct act *act = &removal.act;
    bool ok =
        act_begin(act, arguments, console) &&
        (!arguments->ns ||
         act_stop(act, EXIT_USAGE, "uninstall is for the whole cluster, and takes no namespace")) &&
        act_connect(act) && connect_as_muster(&removal) && learn_kinds(act);
    if (ok)
        replace_string(&act->cluster.ns, NULL);
    /* The second time is for what was submitted while the webhook was still there. */
    if (ok && release_all(&removal) && delete_admission(act) && release_all(&removal))
        say_what_is_left(&removal);
    if (removal.as_muster)
        kube_client_destroy(removal.as_muster);
    json_decref(removal.settled);
    return act_end(act);
}

const struct command uninstall_command = {
    .name = "uninstall",
    .section = SECTION_ADMINISTERING,
    .operands = "",
    .flags = FLAGS(&dry_run_flag),
    .summary = "Release all queued work, then remove the webhook",
    .description = "Every waiting workload starts at once, held ones and dependants too, and every "
                   "gate is lifted. Only what a person has suspended stays suspended. If anything "
                   "cannot be released, the webhook stays. It is safe to run again.\n"
                   "It takes a cluster administrator, since it acts in the name of Muster's "
                   "ServiceAccount. It deletes no data and does not stop musterd.",
    .examples = {{"uninstall --dry-run", "see what would start"}},
    .run = run_uninstall,
};
