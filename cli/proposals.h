/* The work that `fit` and `capacity` are asked about, as the API server would complete it. */
#ifndef MUSTER_CLI_PROPOSALS_H
#define MUSTER_CLI_PROPOSALS_H

#include "cli/console.h"
#include "kube/manifests.h"
#include "queue/objects/workload.h"

struct proposal {
    char *ns;
    char *name;
    const char *kind; /* static */
    json_t *object;
    struct text unverified; /* what was left out of it, if anything */
};

/* The two lists run side by side. The names outlast the workloads, which a question takes. */
struct proposals {
    ARRAY_FIELDS(struct proposal);
    ARRAY(struct workload) workloads;
    struct strings spaces; /* their namespaces, each once */
};

/*
 * Adds the workloads and bare pods of the -f files, queued or not, and notes what it skips. Fails
 * if there are none. `ns` is for those that name no namespace.
 */
bool proposals_read(struct proposals *proposals, const struct arguments *arguments, const char *ns,
                    struct console *console, struct error *error);

/* Adds one workload or Pod, which it may edit. The error names the field. */
bool proposals_add(struct proposals *proposals, json_t *object, const char *ns,
                   struct error *error);

/*
 * A class or a claim may well exist though its kind could not be read. So that it does not count as
 * missing, this takes what refers to the `unread` kinds out of the workloads, and notes it.
 */
void proposals_do_without(struct proposals *proposals, const struct strings *unread);

/* Adds what was left out to what the engine could not evaluate, which may be NULL. */
void proposal_add_unverified(const struct proposal *proposal, char **unverified);

void proposals_free(struct proposals *proposals);

#endif
