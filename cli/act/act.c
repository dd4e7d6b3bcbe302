#include "cli/act/act.h"

#include <ctype.h>

#include "kube/path.h"

static const char *const dry_run_modes[] = {
    [DRY_RUN_NONE] = "none", [DRY_RUN_CLIENT] = "client", [DRY_RUN_SERVER] = "server", NULL};

const struct flag dry_run_flag = {"dry-run", "MODE", "write nothing: server (default) or client",
                                  .choices = dry_run_modes, .implied = "server"};

bool act_stop(struct act *act, enum exit_code code, const char *format, ...)
{
    struct text why = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&why, format, arguments);
    va_end(arguments);
    console_warn(act->console, "%s", text_string(&why));
    text_free(&why);
    act->code = code;
    return false;
}

bool act_begin(struct act *act, const struct arguments *arguments, struct console *console)
{
    *act = (struct act){.arguments = arguments,
                        .console = console,
                        .items = json_array(),
                        .warnings = NEW(struct strings)};
    const char *mode = arguments_value(arguments, &dry_run_flag);
    for (size_t i = 0; mode && dry_run_modes[i]; i++) {
        act->dry_run = (enum dry_run)i;
        if (text_equal(mode, dry_run_modes[i]))
            return true;
    }
    return !mode ||
           act_stop(act, EXIT_USAGE, "--dry-run takes server, client or none, not \"%s\"", mode);
}

bool act_connect(struct act *act)
{
    struct error error;
    return cluster_open(&act->cluster, act->arguments, &error) ||
           act_stop(act, EXIT_FAILED, "%s", error.text);
}

enum exit_code act_end(struct act *act)
{
    if (output_is_data(act->arguments->output) && json_array_size(act->items))
        console_data(act->console, act->arguments->output, json_pack("{sO}", "items", act->items));
    json_decref(act->items);
    strings_free(act->warnings);
    free(act->warnings);
    cluster_close(&act->cluster);
    return act->code;
}

static void explain(struct kube_response *response, enum kube_verb verb,
                    const struct address *address)
{
    const char *word = verb == KUBE_GET      ? "get"
                       : verb == KUBE_CREATE ? "create"
                       : verb == KUBE_DELETE ? "delete"
                                             : "patch";
    int group = strchr(address->api_version, '/') ? (int)strcspn(address->api_version, "/") : 0;
    char *resource =
        xasprintf("%s%s%.*s", address->plural, group ? "." : "", group, address->api_version);
    struct error why;
    cluster_explain(response, &(struct right){word, resource, address->ns}, &why);
    response->error = why;
    free(resource);
}

static char *request_path(const struct act *act, enum kube_verb verb, const struct address *address)
{
    struct text path = {0};
    char *object = kube_path(address->api_version, address->ns, address->plural,
                             verb == KUBE_CREATE ? NULL : address->name);
    text_add(&path, object);
    free(object);
    if (verb == KUBE_CREATE)
        text_add(&path, "?fieldValidation=Strict");
    if (verb != KUBE_GET && act->dry_run != DRY_RUN_NONE)
        text_printf(&path, "%cdryRun=All", verb == KUBE_CREATE ? '&' : '?');
    return text_take(&path);
}

struct kube_response act_request(const struct act *act, enum kube_verb verb,
                                 const struct address *address, const json_t *body)
{
    if (verb != KUBE_GET && act->dry_run == DRY_RUN_CLIENT)
        return (struct kube_response){.status = 200};
    char *path = request_path(act, verb, address);
    json_t *sent = json_deep_copy(body);
    /* The API server ignores the query of a deletion that has a body. */
    if (verb == KUBE_DELETE && act->dry_run != DRY_RUN_NONE)
        json_object_set_new(sent, "dryRun", json_pack("[s]", "All"));
    size_t shown = act->warnings->count;
    struct kube_request request = {verb, path, sent, .warnings = act->warnings};
    struct kube_response response = kube_call(act->cluster.client, &request);
    for (; shown < act->warnings->count; shown++)
        console_warn(act->console, "warning: %s", act->warnings->items[shown]);
    if (!kube_succeeded(&response))
        explain(&response, verb, address);
    if (response.status == 404 && verb == KUBE_CREATE && address->ns)
        cluster_check_namespace(&act->cluster, address->ns, &response.error);
    json_decref(sent);
    free(path);
    return response;
}

char *address_name(const struct address *address)
{
    if (!address->kind)
        return xstrdup(address->name);
    char *name = xasprintf("%s/%s", address->kind, address->name);
    for (char *letter = name; *letter != '/'; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return name;
}

char *act_label(const struct act *act, const struct address *address)
{
    char *name = address_name(address);
    if (!address->ns || !act->cluster.client || text_equal(address->ns, act->cluster.ns))
        return name;
    char *label = xasprintf("%s in %s", name, address->ns);
    free(name);
    return label;
}

static void print_line(const struct act *act, const char *name, enum act_result result,
                       const char *done, const char *note)
{
    const char *colon = *note ? ": " : "";
    if (result == ACT_UNCHANGED)
        console_line(act->console, "%s unchanged%s%s", name, colon, note);
    else if (act->dry_run == DRY_RUN_NONE)
        console_line(act->console, "%s %s%s%s", name, done, colon, note);
    else
        console_line(act->console, "%s would be %s (%s dry run, nothing was written)%s%s", name,
                     done, dry_run_modes[act->dry_run], colon, note);
}

json_t *act_add_item(struct act *act, const struct address *address, enum act_result result,
                     const char *note)
{
    static const char *const results[] = {
        [ACT_DONE] = "Done", [ACT_UNCHANGED] = "Unchanged", [ACT_FAILED] = "Failed"};
    json_t *item =
        json_pack("{so so so ss ss so}", "namespace", console_string(address->ns), "name",
                  console_string(address->name), "kind", console_string(address->kind), "result",
                  results[result], "dryRun", dry_run_modes[act->dry_run], "message",
                  console_string(*note ? note : NULL));
    json_array_append_new(act->items, item);
    return item;
}

json_t *act_report(struct act *act, const struct address *address, enum act_result result,
                   const char *done, const char *note)
{
    char *name = act_label(act, address);
    if (result == ACT_FAILED)
        act_stop(act, EXIT_FAILED, "%s: %s", name, note);
    else if (act->arguments->output == OUTPUT_TEXT || act->arguments->output == OUTPUT_WIDE)
        print_line(act, name, result, done, note);
    console_show(act->console);
    free(name);
    return act_add_item(act, address, result, note);
}
