#include "cli/act/action.h"

#include "cli/inventory.h"
#include "cli/target.h"
#include "kube/json.h"
#include "kube/write_request.h"

json_t *step_end(struct step *step, enum act_result result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&step->note, format, arguments);
    va_end(arguments);
    step->result = result;
    return NULL;
}

void step_suggest(struct step *step, const char *command, const char *name)
{
    const struct arguments *arguments = step->act->arguments;
    text_printf(&step->note, "`%s %s %s", step->act->console->program, command, name);
    if (arguments->ns || arguments->all_namespaces)
        text_printf(&step->note, " -n %s", step->subject->workload.ns);
    text_add(&step->note, "`");
}

json_t *patch_annotating(const char *key, const char *value)
{
    return json_pack("{s{s{ss?}}}", "metadata", "annotations", key, value);
}

void patch_return_to_line(json_t *patch, const struct workload_kind *kind)
{
    field_set(patch, kind->suspend_path, json_true());
    json_t *annotations = pointer_make(patch, "/metadata/annotations");
    json_object_set_new(annotations, STAMP_ADMITTED, json_null());
    json_object_set_new(annotations, STAMP_STATE, json_null());
}

bool workload_is_under_way(const struct workload *workload)
{
    return workload->admitted && !workload->suspended;
}

struct address subject_address(const struct subject *subject)
{
    const struct workload_kind *kind = subject->kind;
    return (struct address){kind->api_version, kind->name, kind->plural, subject->workload.ns,
                            subject->workload.name};
}

struct kube_response subject_patch(const struct act *act, const struct subject *subject,
                                   json_t *patch)
{
    struct address address = subject_address(subject);
    field_set(patch, "metadata.uid", json_string(subject->workload.uid));
    return act_request(act, KUBE_MERGE_PATCH, &address, patch);
}

static struct kube_response subject_delete(const struct act *act, const struct subject *subject,
                                           json_t *options)
{
    struct address address = subject_address(subject);
    field_set(options, "preconditions.uid", json_string(subject->workload.uid));
    return act_request(act, KUBE_DELETE, &address, options);
}

bool subject_is_named(const struct subject *subject, const char *name)
{
    return subject->named_as && text_equal(target_name_in(subject->named_as), name);
}

/* The name led to a whole workload, but the user meant less. */
static bool names_one_replica(const struct subject *subject)
{
    return subject->named_as && !subject_is_named(subject, subject->workload.name) &&
           !subject_is_named(subject, subject->workload.options.gang);
}

bool subject_may_change(const struct subject *subject)
{
    return subject->queued && !names_one_replica(subject) &&
           subject->workload.outcome == OUTCOME_NONE;
}

static json_t *plan(const struct action *action, struct step *step)
{
    const struct subject *subject = step->subject;
    const struct workload *workload = &subject->workload;
    if (!subject->queued)
        return step_refuse(step, "it is not queued; use kubectl for it");
    if (names_one_replica(subject))
        return step_refuse(step, "%s is only one of its replicas; to act on all of them, name %s",
                           subject->named_as, workload->name);
    if (subject_may_change(subject) || (action->deletes && subject->named_as))
        return action->plan(step);
    const char *ending = workload->outcome == OUTCOME_SUCCEEDED ? "has succeeded"
                         : workload->outcome == OUTCOME_FAILED  ? "has failed"
                                                                : "is being deleted";
    bool is_named = subject->named_as && !workload->options.gang;
    return step_end(step, is_named ? ACT_FAILED : ACT_UNCHANGED, "it %s", ending);
}

static void carry_out(const struct action *action, struct step *step, json_t *body)
{
    const struct subject *subject = step->subject;
    struct kube_response response = action->deletes ? subject_delete(step->act, subject, body)
                                                    : subject_patch(step->act, subject, body);
    if (write_result_of(&response) == WRITE_OUTDATED) {
        step_end(step, action->deletes ? ACT_UNCHANGED : ACT_FAILED, "it has just been deleted");
    } else if (!kube_succeeded(&response)) {
        step_refuse(step, "%s", response.error.text);
    } else if (action->remark) {
        bool shows_it = response.body && !action->deletes;
        struct workload after =
            workload_decode(subject->kind, shows_it ? response.body : subject->object);
        action->remark(step, &after);
        workload_free(&after);
    }
    json_decref(response.body);
}

static void take_step(const struct action *action, struct step step)
{
    json_t *body = plan(action, &step);
    if (body)
        carry_out(action, &step, body);
    struct address address = subject_address(step.subject);
    act_report(step.act, &address, step.result, action->done, text_string(&step.note));
    text_free(&step.note);
    json_decref(body);
}

static void add_if_fellow(const struct workload_kind *kind, const json_t *object, void *context)
{
    struct subjects *subjects = context;
    const char *gang = object_annotation(object, ANNOTATION_GANG);
    bool is_fellow = false;
    ARRAY_EACH (subject, subjects) {
        const struct workload *known = &subject->workload;
        if (!gang || field_is(object, "metadata.uid", known->uid))
            return;
        is_fellow |= subject->queued && text_equal(gang, known->options.gang) &&
                     field_is(object, "metadata.namespace", known->ns);
    }
    if (is_fellow && workload_is_queued(kind, object))
        ARRAY_PUSH(subjects, {.kind = kind,
                              .workload = workload_decode(kind, object),
                              .object = json_deep_copy(object),
                              .queued = true});
}

/* A gang waits and runs as one, so what is done to one member is done to all. */
static bool add_fellow_members(struct act *act, struct subjects *subjects)
{
    bool has_gangs = false;
    ARRAY_EACH (subject, subjects)
        has_gangs |= subject->workload.options.gang != NULL;
    struct inventory inventory = {.put = add_if_fellow, .context = subjects};
    struct error error;
    bool ok = !has_gangs || inventory_take(&inventory, &act->cluster, &error) ||
              act_stop(act, EXIT_FAILED, "%s", error.text);
    inventory_free(&inventory);
    return ok;
}

enum exit_code action_run(const struct action *action, void *context,
                          const struct arguments *arguments, struct console *console)
{
    struct act act;
    struct subjects subjects = {0};
    if (act_begin(&act, arguments, console) && act_connect(&act))
        act.code = subjects_resolve(&subjects, &act.cluster, arguments, console);
    subjects_warn(&subjects, console);
    ARRAY_EACH (operand, &subjects.missing)
        act_add_item(&act, &(struct address){.ns = act.cluster.ns, .name = *operand}, ACT_FAILED,
                     "it was not found");
    if (action->deletes || add_fellow_members(&act, &subjects)) {
        if (action->prepare)
            action->prepare(&act, &subjects, context);
        ARRAY_EACH (subject, &subjects)
            take_step(action, (struct step){&act, &subjects, subject, .context = context});
    }
    subjects_free(&subjects);
    return act_end(&act);
}
