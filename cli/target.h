/* Workloads as the user names them: NAME or KIND/NAME, where NAME may be a shell's pattern. */
#ifndef MUSTER_CLI_TARGET_H
#define MUSTER_CLI_TARGET_H

#include "cli/console.h"
#include "cli/view.h"

struct target {
    const struct workload_kind *kind; /* NULL for any */
    const char *name;                 /* borrowed */
};

struct targets {
    ARRAY_FIELDS(struct target);
};

/* Says so if it is neither. */
bool target_parse(const char *operand, struct target *target, struct console *console);

/* Reads every operand, or says which is wrong. Free the array either way. */
bool targets_parse(const struct arguments *arguments, struct targets *targets,
                   struct console *console);

/* The kind in KIND/NAME, as kubectl spells it: job, jobs, Job, job.batch. NULL if it is unknown. */
const struct workload_kind *target_kind_in(const char *operand);

/* The name in NAME or KIND/NAME. */
const char *target_name_in(const char *operand);

/* No name of a workload or a node is one. */
bool is_pattern(const char *name);

/* By its own name, that of the workload it is a replica of, or that of one of its members. */
bool target_matches_row(const struct target *target, const struct row *row);

bool target_matches(const struct target *target, const char *kind, const char *name);

/* NULL if it has none. */
const struct bystander *target_bystander(const struct target *target, const struct view *view);

/* Says that there is no such workload, and names the nearest. */
void target_warn_missing(const struct target *target, const struct view *view,
                         struct console *console);

#endif
