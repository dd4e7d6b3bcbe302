/*
 * What a step of the engine asks the world to do. Whoever carries it out commits `endings` and then
 * `saves` before sending any of `writes`, and reports each write's result to the engine.
 */
#ifndef MUSTER_QUEUE_EFFECTS_H
#define MUSTER_QUEUE_EFFECTS_H

#include "queue/record.h"

enum write_kind {
    /* To a workload, on condition of its UID and `version`. */
    WRITE_RESUME,  /* unsuspend; stamp `admitted` and `state` */
    WRITE_SUSPEND, /* suspend; remove the admitted stamp; stamp `state`, or remove it if Waiting */
    WRITE_STATE,   /* stamp `state` */
    WRITE_MEMO,    /* only the memo, which the three above carry too */
    /* To a pod, on condition of its UID. */
    WRITE_NOMINATE, /* set the nominated node to `node`, or clear it */
    WRITE_UNGATE,   /* remove our gate; if `node` is set, also pin the pod to it */
    WRITE_EVICT,    /* through the Eviction API: for a member that no suspension will stop */
    /* A question: why has this workload's controller not created its pods? */
    WRITE_INQUIRE,
    /* To a ProvisioningRequest and its PodTemplates. The UID and the kind are those of their owner.
     */
    WRITE_ASK_FOR_NODES,
    WRITE_WITHDRAW_REQUEST,
};

/* What a workload's further stamps are to say. See struct workload. */
struct memo {
    char *met; /* comma-separated; NULL leaves the stamp as it is */
    instant_t claimed;
    uint32_t evictions;
    struct role_counts granted;
    struct timing_change timing; /* the one part that WRITE_UNGATE carries too */
    bool is_guest;
};

void memo_free(struct memo *memo);

/* Like members, as an autoscaler must know them. */
struct pod_set {
    struct resources request;
    struct pod_spec *spec;
    struct labels labels;
    struct labels node_selector;
    struct tolerations tolerations;
    struct selector confinement;
    uint32_t count;
};

struct node_order {
    char *gang;
    char *owner; /* its name; NULL if there is none */
    char *provisioning_class;
    struct labels parameters;
    ARRAY(struct pod_set) pod_sets;
    uint32_t stored_pod_sets; /* all that a withdrawal needs */
};

struct write {
    enum write_kind kind;
    char *uid;
    char *ns;
    char *name;
    const char *workload_kind;
    const char *api_version;
    char *version;
    instant_t admitted; /* with WRITE_UNGATE: if it is set, also stamp the pod with it */
    struct memo memo;
    enum gang_state state;
    char *node;
    /* The rest of WRITE_UNGATE. */
    struct selector confinement; /* what the pod must also require of its node */
    struct pod_spec *spec; /* the pod's, when pinning or confining: its affinity must be kept */
    char *request;         /* the ProvisioningRequest whose nodes it uses, or NULL */
    char *request_class;

    struct node_order *order; /* only for the last two kinds */
};

enum write_result {
    WRITE_DONE,
    WRITE_OUTDATED, /* the object has changed or gone; its watch will say how */
    WRITE_REFUSED,  /* and would be again */
    WRITE_FAILED,   /* worth another try; it may even have been applied */
};

enum notice_kind {
    NOTICE_ADMITTED,
    NOTICE_TAKEN_BACK,
    NOTICE_SHRUNK, /* members above its minimum were evicted */
};

/* A decision that the workload's owner should hear of. */
struct notice {
    enum notice_kind kind;
    char *uid;
    char *ns;
    char *name;
    const char *workload_kind;
    const char *api_version;
    char *message;
    enum setback setback; /* why it is taken back */
    bool is_first;        /* of an admission: the gang has never been taken back */
    duration_t waited;    /* of an admission: since the gang was submitted */
};

struct effects {
    ARRAY(struct gang_record) saves;   /* each replaces the record with its UID */
    ARRAY(struct gang_ending) endings; /* each moves a gang from the queue to the history */
    struct usage_records usages;       /* each replaces its namespace's; committed with the saves */
    ARRAY(struct write) writes;
    ARRAY(struct notice) notices;
};

void write_free(struct write *write);
void effects_free(struct effects *effects);

#endif
