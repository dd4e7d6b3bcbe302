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
    const char
        *named_as; /* the operand that led to it, borrowed; NULL for a selector or a pattern */
};

struct subjects {
    ARRAY_FIELDS(struct subject);
    ARRAY(const char *) missing; /* the operands that matched nothing */
    size_t resolved;             /* how many operands led to subjects */
    struct strings warnings;     /* about what could not be listed, and so is left out */
};

/*
 * Resolves each operand (NAME or KIND/NAME), or else workload_selector_flag, in the cluster's
 * namespace. A joined gang's name yields all its members, and a replica's name the one workload
 * that it is part of. A selector or a pattern yields only queued workloads. No object comes twice.
 *
 * If anything is wrong it says what, with the nearest name for a typo, and still yields the
 * subjects of the good names. EXIT_USAGE is for neither names nor a selector, or both; EXIT_FAILED
 * for a missing or ambiguous name, a selector or pattern that matches nothing, or no answer from
 * the cluster.
 */
enum exit_code subjects_resolve(struct subjects *subjects, const struct cluster *cluster,
                                const struct arguments *arguments, struct console *console);
void subjects_warn(const struct subjects *subjects, struct console *console);
void subjects_free(struct subjects *subjects);

#endif
