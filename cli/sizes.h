/* What the workloads in some manifests ask for, from the manifests alone. */
#ifndef MUSTER_CLI_SIZES_H
#define MUSTER_CLI_SIZES_H

#include "cli/console.h"
#include "kube/manifests.h"
#include "quota/resources.h"

struct role_size {
    char *name;           /* NULL for a workload's only role */
    int64_t members;      /* that it starts with, in all replicas */
    int64_t spare;        /* that an autoscaler may add */
    struct resources pod; /* what each of them asks for */
};

/* A workload, or the bare pods of one gang. */
struct size {
    char *kind;
    char *ns;
    char *name;
    int64_t gangs;      /* into which its pods are divided */
    uint32_t gang_size; /* that bare pods declare, or 0 */
    bool is_pod_group;
    ARRAY(struct role_size) roles;
    struct strings shared_claims; /* the ResourceClaims that its pods name */
    struct resources shared;      /* their devices */
    struct strings notes;         /* on what the numbers leave out; each follows its name */
};

struct sizes {
    ARRAY_FIELDS(struct size);
};

/*
 * Adds what can be sized, in order, and says what is wrong with the rest, in which case it returns
 * false. `ns` is for objects that name no namespace. It edits the manifests.
 */
bool sizes_add(struct sizes *sizes, const struct manifests *manifests, const char *ns,
               struct console *console);
void sizes_free(struct sizes *sizes);

int64_t size_members(const struct size *size);

/* The caller frees them. */
struct resources size_resources(const struct size *size);

#endif
