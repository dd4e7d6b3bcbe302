/* An engine that knows the cluster as it is now, from the API server or from --snapshot files. */
#ifndef MUSTER_CLI_PICTURE_H
#define MUSTER_CLI_PICTURE_H

#include "cli/cluster.h"
#include "cli/console.h"
#include "cli/drafts.h"
#include "kube/peers/peers.h"
#include "queue/engine.h"

extern const struct flag snapshot_flag;
extern const struct flag scheduler_config_flag;
extern const struct flag peers_flag;

#define PICTURE_RIGHTS                                                                             \
    "It writes nothing, but must list the cluster's nodes and pods, or have a --snapshot of "      \
    "them. Anyone may see the free GPUs with the command nodes."
#define PICTURE_FLAGS &snapshot_flag, &scheduler_config_flag, &kinds_flag, &peers_flag

struct picture {
    struct cluster cluster; /* zeroed if the picture comes from files */
    const char *ns;         /* for objects that name none */
    struct engine *engine;  /* paused, and never stepped */
    struct strings unread;  /* the kinds that it knows nothing about */
    struct peers peers;     /* whose keys and objects count */
};

/*
 * Learns which kinds of workload there are, but lists nothing yet, so that a caller's own mistakes
 * can be found first. Close it either way.
 */
bool picture_open(struct picture *picture, const struct arguments *arguments, struct error *error);

/* `spaces` are the namespaces that will be asked about. What it must do without gets a warning. */
bool picture_load(struct picture *picture, const struct arguments *arguments,
                  const struct strings *spaces, struct console *console, struct error *error);

void picture_close(struct picture *picture);

#endif
