/* musterd's command line. */
#ifndef MUSTER_CONTROLLER_OPTIONS_H
#define MUSTER_CONTROLLER_OPTIONS_H

#include <stdio.h>

#include "base/log.h"
#include "controller/opinions/load_poller.h"
#include "kube/peers/peers.h"
#include "queue/engine.h"

enum daemon_action {
    DAEMON_RUN,
    DAEMON_HELP,
    DAEMON_VERSION,
};

/* The strings are borrowed from the arguments. */
struct daemon_options {
    enum daemon_action action;
    const char *kubeconfig; /* NULL means the in-cluster identity */
    const char *data_dir;
    const char *backup; /* a file or "-", to copy the database to instead of running; or NULL */
    const char *webhook_address;
    const char *http_address;
    const char *webhook_url;      /* may be NULL */
    const char *scheduler_config; /* a file, or NULL */
    duration_t lease_duration;
    duration_t shutdown_delay;
    struct peers peers;
    duration_t compare_every;
    struct load_options load;
    uint32_t max_waiting; /* gangs in one namespace */
    enum log_level log_level;
    enum log_format log_format;
    struct engine_config engine;
};

/* `arguments` ends with NULL, and does not include the program's name. */
bool daemon_options_parse(const char *const *arguments, struct daemon_options *options,
                          struct error *error);

void daemon_options_help(FILE *out);

#endif
