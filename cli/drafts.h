/* The objects of the -f files, turned into what they would be if they were created now. */
#ifndef MUSTER_CLI_DRAFTS_H
#define MUSTER_CLI_DRAFTS_H

#include "cli/console.h"
#include "kube/kinds/kind.h"
#include "kube/manifests.h"

extern const struct flag kinds_flag; /* --kinds FILE */

/* Registers the kinds that --kinds describes, if it is given. */
bool drafts_configure_kinds(const struct arguments *arguments, struct error *error);

/* Adds the objects of every file given to this flag. */
bool drafts_read(struct manifests *manifests, const struct arguments *arguments,
                 const struct flag *flag, struct error *error);

/* The kind of workload that it is or, for a CronJob, makes. NULL for any other object. */
const struct workload_kind *draft_kind(const struct manifest *manifest);

/* Whether a workload's size may depend on it. */
bool draft_is_companion(const struct manifest *manifest);

void draft_note_skipped(const struct manifest *manifest, struct console *console);

/* Puts the companions where the adapters find them. `ns` is for those that name no namespace. */
void drafts_keep_companions(const struct manifests *manifests, const char *ns);

/*
 * A new reference to the workload, without the status and stamps of any earlier life. Its UID is
 * made from `number`. It may be the object itself, edited.
 */
json_t *draft_workload(json_t *object, const char *ns, size_t number);

/* As manifest_locate, for a complaint about what draft_workload made of it. */
bool draft_locate(const struct manifest *manifest, struct error *error);

#endif
