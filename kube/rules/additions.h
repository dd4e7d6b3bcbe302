/*
 * What defaults and presets have added to a workload's templates, and the record of it.
 *
 * A manifest that is applied again lacks the additions, a template may be immutable, and the
 * presets may have changed since. So the workload carries the additions themselves, in the
 * annotation `added`, and an update gets those again:
 *
 *     {"ROLE": [["CONTAINER", "env", {"name": "A", "value": "1"}], ["", "runtimeClassName", "x"]]}
 *
 * The record needs no guard: it can add only what its author could have written, and the rules are
 * checked on the result. Any thread may call these.
 */
#ifndef MUSTER_KUBE_RULES_ADDITIONS_H
#define MUSTER_KUBE_RULES_ADDITIONS_H

#include "kube/kinds/kind.h"

enum addition_field {
    ADD_PRIORITY_CLASS,
    ADD_SCHEDULER,
    ADD_RUNTIME_CLASS,
    ADD_NODE_SELECTOR, /* its value is a map of one label */
    ADD_TOLERATION,
    ADD_VOLUME,
    /* To a container. */
    ADD_VARIABLE,
    ADD_MOUNT,
    ADD_FIELD_COUNT,
};

/* Whether the pod spec or container has a value of its own in that place, which would win. */
bool addition_is_forestalled(const json_t *holder, enum addition_field where, const json_t *value);

/* Adds a copy of the value, unless it is forestalled. */
bool addition_make(json_t *holder, enum addition_field where, const json_t *value);

/* One item of a role's list in the record. */
json_t *addition_entry(const json_t *holder, enum addition_field where, const json_t *value);

/* A new reference to the object's record, or NULL. */
json_t *additions_read(const json_t *object);

/* An empty or NULL record removes it. A kind with a rendered child also hands it down. */
void additions_write(const struct workload_kind *kind, json_t *object, const json_t *record);
bool additions_are_handed_down(const struct workload_kind *kind, const json_t *object);

/* Makes each addition of a role's list again. */
void additions_repeat(json_t *pod_spec, const json_t *entries);

/*
 * Takes out of the pod spec, and of its role's list, each added volume or mount that clashes with
 * those of `appended`, another pod spec. A volume goes with its last mount.
 */
void additions_give_way(json_t *pod_spec, json_t *entries, const json_t *appended);

/* Repeats those of all templates, by the record on `bearer`. Doing it twice changes nothing. */
void additions_replay(const struct workload_kind *kind, json_t *object, const json_t *bearer);

#endif
