/* What the commands that write have in common: the dry run, the requests and the report. */
#ifndef MUSTER_CLI_ACT_ACT_H
#define MUSTER_CLI_ACT_ACT_H

#include "cli/cluster.h"
#include "cli/command.h"

extern const struct flag dry_run_flag;

enum dry_run {
    DRY_RUN_NONE,
    DRY_RUN_CLIENT, /* no write is sent */
    DRY_RUN_SERVER, /* the API server checks each write, and stores nothing */
};

struct act {
    const struct arguments *arguments;
    struct console *console;
    enum dry_run dry_run;
    struct cluster cluster;
    json_t *items; /* for -o json */
    struct strings
        *warnings; /* from the API server, each shown once; copies of an act share them */
    enum exit_code code;
};

/* These say why they fail. Call act_end either way. */
bool act_begin(struct act *act, const struct arguments *arguments, struct console *console);
bool act_connect(struct act *act);

/* Says it, makes it the command's exit code, and yields false. */
bool act_stop(struct act *act, enum exit_code code, const char *format, ...) PRINTF_LIKE(3, 4);

/* Prints the items, if they were asked for. */
enum exit_code act_end(struct act *act);

/* An object, as requests and reports name it. The strings are borrowed. */
struct address {
    const char *api_version;
    const char *kind;
    const char *plural;
    const char *ns; /* NULL if it is cluster-scoped */
    const char *name;
};

/*
 * One request about the object. In a client dry run a write succeeds unsent, with no body. The
 * error of a failure is in words for the user. The caller owns the body.
 */
struct kube_response act_request(const struct act *act, enum kube_verb verb,
                                 const struct address *address, const json_t *body);

enum act_result {
    ACT_DONE,
    ACT_UNCHANGED,
    ACT_FAILED,
};

/*
 * One line, or one item, which is lent until act_end. `done` is what has been done to the object,
 * such as "held". The note may be empty if it was done.
 */
json_t *act_report(struct act *act, const struct address *address, enum act_result result,
                   const char *done, const char *note);

/* The item alone, for what has been said in another way. */
json_t *act_add_item(struct act *act, const struct address *address, enum act_result result,
                     const char *note);

/* "job/train", as kubectl and muster take it. The caller frees it. */
char *address_name(const struct address *address);

/* The same, with its namespace if that is not the command's. */
char *act_label(const struct act *act, const struct address *address);

#endif
