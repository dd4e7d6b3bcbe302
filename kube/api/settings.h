/* The inside of a kube_config. Paths are resolved, and strings are NULL when not set. */
#ifndef MUSTER_KUBE_API_SETTINGS_H
#define MUSTER_KUBE_API_SETTINGS_H

#include <jansson.h>

#include "base/array.h"
#include "base/text.h"
#include "kube/config.h"

struct server_settings {
    char *url;
    struct text authority; /* PEM; empty means the system's */
    bool insecure;
    char *tls_name;
    char *proxy_url;
};

enum exec_interaction {
    EXEC_IF_AVAILABLE,
    EXEC_NEVER,
    EXEC_ALWAYS,
};

struct exec_settings {
    struct strings command;     /* with its arguments; empty if there is no plugin */
    struct strings environment; /* NAME=value */
    char *api_version;
    char *install_hint;
    enum exec_interaction interaction;
    json_t *cluster_info; /* if the plugin asked for it */
};

struct user_settings {
    char *token;
    char *token_file;
    struct text certificate; /* PEM */
    char *certificate_file;
    struct text key;
    char *key_file;
    struct exec_settings exec;
    struct strings impersonation; /* header lines */
};

struct kube_config {
    struct server_settings server;
    struct user_settings user;
    char *ns;
};

#endif
