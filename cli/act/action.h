/* Something done to each of the queued workloads that a command line names. */
#ifndef MUSTER_CLI_ACT_ACTION_H
#define MUSTER_CLI_ACT_ACTION_H

#include "cli/act/act.h"
#include "cli/act/settings.h"
#include "cli/subjects.h"
#include "kube/annotations.h"

/* For a command whose operands are workloads. */
#define TAKES_WORKLOADS                                                                            \
    .section = SECTION_ACTING, .operands = "[NAME...]", .most_operands = SIZE_MAX,                 \
    .completes = COMPLETE_JOBS

/* One workload's turn. */
struct step {
    struct act *act;
    const struct subjects *all;
    const struct subject *subject;
    void *context;

    enum act_result result;
    struct text note;
};

struct action {
    const char *done; /* "held" */
    bool deletes;     /* if not, it concerns whole gangs, and leaves what has ended alone */

    /* Once, before any step. May be NULL. */
    void (*prepare)(struct act *act, const struct subjects *subjects, void *context);

    /* A merge patch, or a deletion's options; or else what step_skip or step_refuse yields. */
    json_t *(*plan)(struct step *step);

    /* Adds to the note, given the workload as the write has left it. May be NULL. */
    void (*remark)(struct step *step, const struct workload *after);
};

enum exit_code action_run(const struct action *action, void *context,
                          const struct arguments *arguments, struct console *console);

/* Sets the result and the note, and yields NULL. */
json_t *step_end(struct step *step, enum act_result result, const char *format, ...)
    PRINTF_LIKE(3, 4);
#define step_skip(step, ...) step_end(step, ACT_UNCHANGED, __VA_ARGS__)
#define step_refuse(step, ...) step_end(step, ACT_FAILED, __VA_ARGS__)

/* Adds a command that the user could type next, in backquotes, to the note. */
void step_suggest(struct step *step, const char *command, const char *name);

struct address subject_address(const struct subject *subject);

/* Whether the user called it by this name, with or without a kind. */
bool subject_is_named(const struct subject *subject, const char *name);

/* If not, its step is refused or skipped, so `prepare` must not write to it. */
bool subject_may_change(const struct subject *subject);

/* Sends a patch that applies to this very object, and not to a later one of its name. */
struct kube_response subject_patch(const struct act *act, const struct subject *subject,
                                   json_t *patch);

/* A patch of one annotation, which a NULL value removes. */
json_t *patch_annotating(const char *key, const char *value);

/*
 * Adds what makes a workload one that waits in line: suspended, and without the stamps of a start.
 * It means the same with or without the webhook, and there is no state in between.
 */
void patch_return_to_line(json_t *patch, const struct workload_kind *kind);

/* It has been started, and not stopped since. */
bool workload_is_under_way(const struct workload *workload);

#endif
