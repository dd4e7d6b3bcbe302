/* The objects that tests make and change, and the engine's writes to them. */
#include <stdio.h>

#include "tests/scenarios/yard/yard.h"

bool yard_pod_is_active(const struct yard_pod *pod)
{
    return !pod->is_gone && !pod->deleting && pod->progress <= POD_STARTED;
}

struct yard_pod *yard_add_pod(struct yard *yard, struct yard_object *object,
                              const struct yard_role *role, const char *name, uint32_t replica)
{
    struct yard_pod *pod = NEW(struct yard_pod);
    *pod = (struct yard_pod){.object = object,
                             .role = role,
                             .gpus = role ? role->gpus : 0,
                             .gated = object != NULL,
                             .is_news = true};
    snprintf(pod->name, sizeof pod->name, "%s", name);
    snprintf(pod->uid, sizeof pod->uid, "pod-%u", (unsigned)yard->pods.count);
    ARRAY_PUSH(&yard->pods, pod);
    if (object && object->order.restraint == RESTRAINT_BARE)
        snprintf(pod->uid, sizeof pod->uid, "%s", object->uid);
    if (object && object->order.gang)
        snprintf(pod->family, sizeof pod->family, "team/gang:%s", object->order.gang);
    else if (object && object->order.replicas)
        snprintf(pod->family, sizeof pod->family, "%s/%u", object->uid, replica);
    else if (object)
        snprintf(pod->family, sizeof pod->family, "%s", object->uid);
    return pod;
}

struct yard_object *yard_submit(struct yard *yard, struct yard_order order)
{
    struct yard_object *object = NEW(struct yard_object);
    *object = (struct yard_object){.order = order,
                                   .submitted = ++yard->now,
                                   .generation = 1,
                                   .suspended = order.restraint == RESTRAINT_SUSPEND,
                                   .is_news = true};
    snprintf(object->uid, sizeof object->uid, "uid-%u", (unsigned)yard->objects.count);
    ARRAY_PUSH(&yard->objects, object);
    text_printf(&yard->trace, "submit %s as %s\n", order.name, object->uid);
    if (order.restraint == RESTRAINT_BARE)
        yard_add_pod(yard, object, &object->order.roles[0], order.name, 0);
    return object;
}

struct yard_pod *yard_submit_pod(struct yard *yard, const char *name, uint32_t gpus,
                                 const char *gang, uint32_t size)
{
    yard_submit(yard, (struct yard_order){.name = name,
                                          .restraint = RESTRAINT_BARE,
                                          .roles = {{"pod", 1, gpus}},
                                          .gang = gang,
                                          .size = size});
    return yard->pods.items[yard->pods.count - 1];
}

struct yard_pod *yard_intrude(struct yard *yard, int node, uint32_t gpus)
{
    struct yard_pod *pod = yard_add_pod(yard, NULL, NULL, "intruder", 0);
    pod->gpus = gpus;
    pod->node = node;
    return pod;
}

void yard_edited(struct yard_object *object)
{
    object->generation++;
    object->version++;
    object->is_news = true;
}

void yard_delete_pod(struct yard_pod *pod)
{
    pod->deleting = pod->is_news = true;
}

void yard_delete(struct yard *yard, struct yard_object *object)
{
    object->is_gone = object->is_news = true;
    ARRAY_EACH (pod, &yard->pods) {
        if ((*pod)->object == object && !(*pod)->is_gone)
            yard_delete_pod(*pod);
    }
}

void yard_end_pod(struct yard_pod *pod, enum pod_progress how)
{
    pod->progress = how;
    pod->is_news = true;
}

void yard_finish(struct yard *yard, struct yard_object *object, enum outcome outcome)
{
    object->outcome = outcome;
    object->version++;
    object->is_news = true;
    ARRAY_EACH (pod, &yard->pods) {
        if ((*pod)->object == object && yard_pod_is_active(*pod))
            yard_end_pod(*pod, outcome == OUTCOME_SUCCEEDED ? POD_SUCCEEDED : POD_FAILED);
    }
}

struct yard_pod *yard_pod_named(const struct yard *yard, const char *name)
{
    for (size_t i = yard->pods.count; i-- > 0;) {
        if (text_equal(yard->pods.items[i]->name, name))
            return yard->pods.items[i];
    }
    return NULL;
}

struct yard_count yard_count(const struct yard *yard, const char *prefix)
{
    struct yard_count count = {0};
    ARRAY_EACH (each, &yard->pods) {
        const struct yard_pod *pod = *each;
        if (!yard_pod_is_active(pod) || !text_starts_with(pod->name, prefix))
            continue;
        count.pods++;
        count.gated += pod->gated;
        count.bound += pod->node != 0;
    }
    return count;
}

static enum write_result write_to_pod(struct yard *yard, struct yard_pod *pod,
                                      const struct write *write)
{
    pod->is_news = true;
    if (write->kind == WRITE_NOMINATE) {
        pod->nominated = write->node ? write->node[1] - '0' : 0;
    } else if (write->kind == WRITE_UNGATE) {
        pod->gated = false;
        pod->is_pinned = write->node != NULL;
        pod->admitted = write->admitted;
    } else {
        yard->evictions += !pod->deleting;
        pod->deleting = true;
    }
    return WRITE_DONE;
}

static enum write_result write_to_object(struct yard *yard, struct yard_object *object,
                                         const struct write *write)
{
    if (strtoll(write->version, NULL, 10) != object->version)
        return WRITE_OUTDATED;
    if (write->kind != WRITE_MEMO && object->order.restraint != RESTRAINT_SUSPEND)
        yard_fail(yard, "%s cannot be suspended or resumed", write->name);
    object->version++;
    object->is_news = true;
    if (write->memo.met)
        replace_string(&object->met, write->memo.met);
    object->claimed = write->memo.claimed;
    object->granted.count = 0;
    ARRAY_EACH (count, &write->memo.granted)
        ARRAY_PUSH(&object->granted, *count);
    if (write->kind != WRITE_MEMO)
        object->state = write->state;
    if (write->kind == WRITE_RESUME || write->kind == WRITE_SUSPEND) {
        object->generation += object->suspended != (write->kind == WRITE_SUSPEND);
        object->suspended = write->kind == WRITE_SUSPEND;
        object->admitted = object->suspended ? 0 : write->admitted;
    }
    return WRITE_DONE;
}

enum write_result yard_apply(struct yard *yard, const struct write *write)
{
    if (write->kind == WRITE_INQUIRE)
        return WRITE_DONE;
    if (write->kind >= WRITE_NOMINATE) {
        ARRAY_EACH (pod, &yard->pods) {
            if (!(*pod)->is_gone && text_equal((*pod)->uid, write->uid))
                return write_to_pod(yard, *pod, write);
        }
        return WRITE_OUTDATED;
    }
    ARRAY_EACH (object, &yard->objects) {
        if (text_equal((*object)->uid, write->uid) &&
            text_equal((*object)->order.name, write->name))
            return (*object)->is_gone ? WRITE_OUTDATED : write_to_object(yard, *object, write);
    }
    yard_fail(yard, "there never was an object %s with UID %s", write->name, write->uid);
}
