#include "cli/act/queue_switch.h"

#include "kube/jobqueue.h"
#include "kube/json.h"
#include "kube/names.h"
#include "kube/watch.h"

const struct flag namespace_selector_flag = {
    "selector", "SELECTOR", "the queues of the namespaces with these labels", .letter = 'l'};

static void add_namespace(const json_t *object, void *context)
{
    const char *ns = field_text(object, "metadata.namespace");
    strings_add(context, ns ? ns : field_text(object, "metadata.name"));
}

/* Takes the path. */
static bool list_namespaces(struct act *act, char *path, const char *resource,
                            struct strings *spaces)
{
    struct kube_response response =
        kube_list(act->cluster.client, path,
                  &(struct kube_listener){.put = add_namespace, .context = spaces});
    free(path);
    if (kube_succeeded(&response))
        return spaces->count || act_stop(act, EXIT_FAILED, "there is no such queue");
    struct error error;
    cluster_explain(&response, &(struct right){"list", resource, NULL}, &error);
    return act_stop(act, EXIT_FAILED, "%s", error.text);
}

static bool choose_namespaces(struct act *act, struct strings *spaces)
{
    const struct arguments *arguments = act->arguments;
    const char *selector = arguments_value(arguments, &namespace_selector_flag);
    int ways = (selector != NULL) + (arguments->operands.count > 0) + (arguments->ns != NULL) +
               arguments->all_namespaces;
    if (ways > 1 || (selector && !*selector))
        return act_stop(act, EXIT_USAGE, "%s takes one of: namespaces, -n, -A and -l SELECTOR",
                        arguments->command);
    if (arguments->all_namespaces)
        return list_namespaces(act, jobqueue_collection_path(NULL), "jobqueues.muster.dev", spaces);
    if (selector) {
        char *escaped = kube_escape(selector);
        char *path = xasprintf("/api/v1/namespaces?labelSelector=%s", escaped);
        free(escaped);
        return list_namespaces(act, path, "namespaces", spaces);
    }
    ARRAY_EACH (operand, &arguments->operands) {
        if (!**operand)
            return act_stop(act, EXIT_USAGE, "a namespace's name cannot be empty");
        strings_add(spaces, *operand);
    }
    if (!spaces->count)
        strings_add(spaces, act->cluster.ns);
    return true;
}

/* A namespace has no JobQueue before its first gang, and may be paused all the same. */
static struct kube_response write_switch(struct act *act, const struct address *address,
                                         bool exists, bool paused)
{
    json_t *body = exists ? json_object() : jobqueue_new(address->ns);
    field_set(body, "spec.paused", json_boolean(paused));
    struct kube_response response =
        act_request(act, exists ? KUBE_MERGE_PATCH : KUBE_CREATE, address, body);
    json_decref(body);
    return response;
}

static void switch_queue(struct act *act, const char *ns, bool paused)
{
    const struct address address = {JOBQUEUE_API_VERSION, "JobQueue", "jobqueues", ns,
                                    JOBQUEUE_NAME};
    struct kube_response response = act_request(act, KUBE_GET, &address, NULL);
    bool exists = kube_succeeded(&response);
    bool is_selected = arguments_value(act->arguments, &namespace_selector_flag) != NULL;
    bool is_known =
        exists || (response.status == 404 &&
                   (is_selected || cluster_check_namespace(&act->cluster, ns, &response.error)));
    bool is_due = is_known && field_true(response.body, "spec.paused") != paused;
    if (is_due) {
        json_decref(response.body);
        response = write_switch(act, &address, exists, paused);
    }
    if (is_known && !is_due)
        act_report(act, &address, ACT_UNCHANGED, NULL,
                   paused   ? "it is paused already"
                   : exists ? "it is not paused"
                            : "it does not exist");
    else if (!kube_succeeded(&response))
        act_report(act, &address, ACT_FAILED, NULL, response.error.text);
    else
        act_report(act, &address, ACT_DONE, paused ? "paused" : "resumed",
                   paused ? "what runs goes on, and nothing more starts" : "");
    json_decref(response.body);
}

enum exit_code queue_switch(bool paused, const struct arguments *arguments, struct console *console)
{
    struct act act;
    struct strings spaces = {0};
    if (act_begin(&act, arguments, console) && act_connect(&act) &&
        choose_namespaces(&act, &spaces)) {
        /* Every queue has the same name, so each line is to name its namespace. */
        replace_string(&act.cluster.ns, NULL);
        ARRAY_EACH (ns, &spaces)
            switch_queue(&act, *ns, paused);
    }
    strings_free(&spaces);
    return act_end(&act);
}
