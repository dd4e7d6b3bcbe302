/* The work that `fit` and `capacity` are asked about, as the API server would complete it. */
#ifndef MUSTER_CLI_PROPOSALS_H
#define MUSTER_CLI_PROPOSALS_H

#include "cli/picture.h"

struct proposal {
    char *ns;
    char *name;
    char *gang; /* that it is a piece of, or NULL */
    const struct workload_kind *kind;
    const struct manifest *manifest; /* NULL if it came from no file */
    json_t *object;
    struct text unverified; /* what was left out of it, if anything */
};

/* The two lists run side by side. The names outlast the workloads, which a question takes. */
struct proposals {
    ARRAY_FIELDS(struct proposal);
    ARRAY(struct workload) workloads; /* empty until they are settled */
    struct strings spaces;            /* their namespaces, each once */
    struct manifests manifests;
};

/*
 * Adds the workloads and bare pods of the -f files, queued or not, and notes what it skips. Fails
 * if there are none, or on a fault that can be found without a cluster. `ns` is for those that name
 * no namespace.
 */
bool proposals_read(struct proposals *proposals, const struct arguments *arguments, const char *ns,
                    const struct peers *peers, struct console *console, struct error *error);

/* Adds a Pod, which it may edit. The error names the field. */
bool proposals_add_pod(struct proposals *proposals, json_t *pod, const char *ns,
                       struct error *error);

/*
 * Makes the workloads, once the cluster's companions are known; those in the files replace them.
 * They get the defaults and presets that the engine knows of.
 *
 * A class or a claim may well exist though its kind could not be read. So that it does not count as
 * missing, this takes what refers to the picture's `unread` kinds out of the workloads, and notes
 * it.
 */
bool proposals_settle(struct proposals *proposals, const struct picture *picture,
                      struct error *error);

/* Adds what was left out to what the engine could not evaluate, which may be NULL. */
void proposal_add_unverified(const struct proposal *proposal, char **unverified);

void proposals_free(struct proposals *proposals);

#endif
