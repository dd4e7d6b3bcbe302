/* The real objects behind the names or the selector on a command line. */
#ifndef MUSTER_CLI_SUBJECTS_H
#define MUSTER_CLI_SUBJECTS_H

#include "cli/cluster.h"
#include "cli/command.h"
#include "kube/kinds/kind.h"

struct subject {
    const struct workload_kind *kind;
    struct workload workload; /* its ns, name, uid and version; also its stamps and options */
    json_t *object;           /* as it was listed */
    bool queued;              /* false if it never was; one that has ended has an outcome */
    const char *named_as;     /* the operand that led to it, borrowed; NULL for a selector */
};

struct subjects {
    ARRAY_FIELDS(struct subject);
};

/*
 * Resolves each operand (NAME or KIND/NAME), or else workload_selector_flag, in the cluster's
 * namespace. A joined gang's name yields all its members, and a replica's name the one workload
 * that it is part of. A selector yields only queued workloads. No object comes twice.
 *
 * If anything is wrong it says what, with the nearest name for a typo, and yields no subjects:
 * EXIT_USAGE for neither names nor a selector, or both; EXIT_FAILED if a name is missing or
 * ambiguous, if the selector matches nothing, or if the cluster cannot be asked.
 */
enum exit_code subjects_resolve(struct subjects *subjects, const struct cluster *cluster,
                                const struct arguments *arguments, struct console *console);
void subjects_free(struct subjects *subjects);

#endif
