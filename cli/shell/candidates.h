/* What may follow on a command line that is still being typed. */
#ifndef MUSTER_CLI_SHELL_CANDIDATES_H
#define MUSTER_CLI_SHELL_CANDIDATES_H

#include "cli/arguments.h"

/* Both are quiet: they add nothing if the cluster cannot be asked. */

/* The queued gangs and their workloads; each as KIND/NAME if `typed` has a kind. */
void candidates_add_jobs(struct strings *words, const struct arguments *arguments,
                         const char *typed);

/* For COMPLETE_NAMESPACES and COMPLETE_PRIORITY_CLASSES. */
void candidates_add_objects(struct strings *words, const struct arguments *arguments,
                            enum completion what);

#endif
