#include "controller/options.h"

#include <stddef.h>

#include "base/spelling.h"
#include "controller/lease.h"

#define SHORTEST_LEASE (3 * SECOND)
#define SHUTDOWN_DELAY (5 * SECOND)

enum flag_type {
    FLAG_TEXT,
    FLAG_COUNT,
    FLAG_DURATION,
    FLAG_DURATION_OR_ZERO,
    FLAG_SWITCH, /* alone it means true */
    FLAG_HANDOFF,
    FLAG_LOG_LEVEL,
    FLAG_LOG_FORMAT,
    FLAG_PEERS,
};

#define AT(member) offsetof(struct daemon_options, member)

static const struct flag {
    const char *name;
    const char *value;
    enum flag_type type;
    size_t offset;
    const char *help;
} flags[] = {
    {"--kubeconfig", "FILE", FLAG_TEXT, AT(kubeconfig),
     "how to reach the cluster; without it, the pod's own ServiceAccount"},
    {"--data-dir", "DIR", FLAG_TEXT, AT(data_dir), "where the database is kept"},
    {"--backup", "FILE", FLAG_TEXT, AT(backup),
     "copy the database, in use or not, to this file and exit; - is standard output"},
    {"--webhook-address", "HOST:PORT", FLAG_TEXT, AT(webhook_address), "where the webhook listens"},
    {"--http-address", "HOST:PORT", FLAG_TEXT, AT(http_address),
     "where /healthz, /readyz and /metrics are served"},
    {"--webhook-url", "URL", FLAG_TEXT, AT(webhook_url),
     "outside a cluster: where the API server is to call the webhook"},
    {"--lease-duration", "DURATION", FLAG_DURATION, AT(lease_duration),
     "after which a standby replaces a leader that has gone silent"},
    {"--shutdown-delay", "DURATION", FLAG_DURATION_OR_ZERO, AT(shutdown_delay),
     "to serve the webhook after SIGTERM; with --webhook-url, 0 unless given"},
    {"--handoff", "MODE", FLAG_HANDOFF, AT(engine.handoff),
     "nominate (the default); pin also confines each pod to its node; direct only confines"},
    {"--create-timeout", "DURATION", FLAG_DURATION, AT(engine.create_timeout),
     "for an admitted gang's pods to appear"},
    {"--bind-timeout", "DURATION", FLAG_DURATION, AT(engine.bind_timeout),
     "for the scheduler to bind a released pod"},
    {"--start-timeout", "DURATION", FLAG_DURATION, AT(engine.start_timeout),
     "for a bound pod to start a container"},
    {"--repair-timeout", "DURATION", FLAG_DURATION, AT(engine.repair_timeout),
     "for a member that has lost its room to get another"},
    {"--half-life", "DURATION", FLAG_DURATION, AT(engine.half_life),
     "after which past use counts half toward fair share"},
    {"--min-run-time", "DURATION", FLAG_DURATION_OR_ZERO, AT(engine.min_run_time),
     "for a gang to run before it can be preempted"},
    {"--widen-after", "DURATION", FLAG_DURATION, AT(engine.widen_after),
     "until a reservation with no known start takes every node that it could use"},
    {"--defragment", "", FLAG_SWITCH, AT(engine.defragment),
     "move preemptible gangs when another fits in total but not on nodes"},
    {"--max-waiting", "NUMBER", FLAG_COUNT, AT(max_waiting),
     "of gangs that may wait in one namespace; more are refused"},
    {"--scheduler-config", "FILE", FLAG_TEXT, AT(scheduler_config),
     "kube-scheduler's configuration, if it has one of its own"},
    {"--load-every", "DURATION", FLAG_DURATION_OR_ZERO, AT(load.every),
     "read the nodes' real load from the metrics API this often; 0 for never"},
    {"--hot-percent", "NUMBER", FLAG_COUNT, AT(load.hot_percent),
     "with --load-every: a node that uses this much of its CPU or memory is taken last"},
    {"--peers", "LIST", FLAG_PEERS, AT(peers),
     "also queue what is marked for kueue, coscheduling or volcano; comma-separated"},
    {"--compare-every", "DURATION", FLAG_DURATION_OR_ZERO, AT(compare_every),
     "check the cached cluster against a fresh list this often; 0 for never"},
    {"--log-level", "LEVEL", FLAG_LOG_LEVEL, AT(log_level),
     "debug, info (the default), warn or error"},
    {"--log-format", "FORMAT", FLAG_LOG_FORMAT, AT(log_format), "text (the default) or json"},
};

static struct daemon_options default_options(void)
{
    return (struct daemon_options){.data_dir = "/var/lib/muster",
                                   .webhook_address = ":9443",
                                   .http_address = ":8080",
                                   .compare_every = HOUR,
                                   .load.hot_percent = 80,
                                   .lease_duration = LEASE_DURATION,
                                   .shutdown_delay = SHUTDOWN_DELAY,
                                   .max_waiting = 100000,
                                   .log_level = LOG_LEVEL_INFO,
                                   .engine = engine_default_config()};
}

static const char **text_of(struct daemon_options *options, const struct flag *flag)
{
    return (const char **)((char *)options + flag->offset);
}

static duration_t *duration_of(struct daemon_options *options, const struct flag *flag)
{
    return (duration_t *)((char *)options + flag->offset);
}

static uint32_t *count_of(struct daemon_options *options, const struct flag *flag)
{
    return (uint32_t *)((char *)options + flag->offset);
}

static bool parse_count(const char *value, uint32_t *count, struct error *error)
{
    size_t digits = strspn(value, "0123456789");
    *count = digits <= 9 && !value[digits] ? (uint32_t)strtoul(value, NULL, 10) : 0;
    return *count > 0 || FAIL(error, "\"%s\" is not a whole number from 1 to 999999999", value);
}

static bool parse_handoff(const char *value, enum handoff_mode *mode, struct error *error)
{
    static const char *const names[] = {[HANDOFF_NOMINATE] = "nominate",
                                        [HANDOFF_PIN] = "pin",
                                        [HANDOFF_DIRECT] = "direct",
                                        [HANDOFF_UNGUARDED] = "unguarded"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_equal(value, names[i])) {
            *mode = (enum handoff_mode)i;
            return true;
        }
    }
    return FAIL(error, "\"%s\" is not nominate, pin or direct", value);
}

static bool set_switch(struct daemon_options *options, const struct flag *flag, const char *value,
                       struct error *error)
{
    bool *is_on = (bool *)((char *)options + flag->offset);
    *is_on = !value || text_equal(value, "true");
    return *is_on || text_equal(value, "false") ||
           FAIL(error, "\"%s\" is neither true nor false", value);
}

static bool set_flag(struct daemon_options *options, const struct flag *flag, const char *value,
                     struct error *error)
{
    if (flag->type == FLAG_SWITCH)
        return set_switch(options, flag, value, error);
    if (!value || (!*value && flag->type != FLAG_PEERS) || strncmp(value, "--", 2) == 0)
        return FAIL(error, "needs a %s", flag->value);
    switch (flag->type) {
    case FLAG_COUNT:
        return parse_count(value, count_of(options, flag), error);
    case FLAG_DURATION:
        return duration_parse(value, duration_of(options, flag), error) &&
               (*duration_of(options, flag) > 0 || FAIL(error, "must be more than zero"));
    case FLAG_DURATION_OR_ZERO:
        return duration_parse(text_equal(value, "0") ? "0s" : value, duration_of(options, flag),
                              error);
    case FLAG_HANDOFF:
        return parse_handoff(value, &options->engine.handoff, error);
    case FLAG_PEERS:
        return peers_parse(value, &options->peers, error);
    case FLAG_LOG_LEVEL:
        return log_level_parse(value, &options->log_level) ||
               FAIL(error, "\"%s\" is not one of debug, info, warn and error", value);
    case FLAG_LOG_FORMAT:
        return log_format_parse(value, &options->log_format) ||
               FAIL(error, "\"%s\" is neither text nor json", value);
    default:
        *text_of(options, flag) = value;
        return true;
    }
}

static const struct flag *find_flag(const char *argument, struct error *error)
{
    char *name = xstrndup(argument, strcspn(argument, "="));
    struct spelling spelling = {.typed = name};
    const struct flag *found = NULL;
    for (const struct flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        spelling_offer(&spelling, flag->name);
        if (text_equal(name, flag->name))
            found = flag;
    }
    if (!found && spelling.nearest)
        error_format(error, "unknown flag %s; did you mean %s?", name, spelling.nearest);
    else if (!found)
        error_format(error, "unknown %s %s", *name == '-' ? "flag" : "argument", name);
    free(name);
    return found;
}

static bool settle(struct daemon_options *options, struct error *error)
{
    if (options->shutdown_delay < 0)
        options->shutdown_delay = options->webhook_url ? 0 : SHUTDOWN_DELAY;
    if (options->load.hot_percent > 100)
        return FAIL(error, "--hot-percent: must be from 1 to 100");
    duration_t lease = options->lease_duration;
    return (lease >= SHORTEST_LEASE && lease <= HOUR && lease % SECOND == 0) ||
           FAIL(error, "--lease-duration: must be whole seconds, from 3s to 1h");
}

bool daemon_options_parse(const char *const *arguments, struct daemon_options *options,
                          struct error *error)
{
    *options = default_options();
    options->shutdown_delay = -1;
    for (; *arguments && options->action == DAEMON_RUN; arguments++) {
        const char *argument = *arguments;
        if (text_equal(argument, "--help") || text_equal(argument, "-h")) {
            options->action = DAEMON_HELP;
        } else if (text_equal(argument, "--version")) {
            options->action = DAEMON_VERSION;
        } else {
            const struct flag *flag = find_flag(argument, error);
            const char *equals = strchr(argument, '=');
            if (!flag)
                return false;
            const char *value = equals ? equals + 1 : NULL;
            if (!equals && flag->type != FLAG_SWITCH)
                value = *++arguments;
            if (!set_flag(options, flag, value, error))
                return FAIL_IN(error, "%s", flag->name);
        }
    }
    return settle(options, error);
}

void daemon_options_help(FILE *out)
{
    struct daemon_options defaults = default_options();
    fputs("musterd queues batch jobs on Kubernetes and starts each one whole.\n\n"
          "Usage: musterd [FLAG...]\n\n",
          out);
    for (const struct flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        fprintf(out, "  %s%s%s\n        %s", flag->name, *flag->value ? " " : "", flag->value,
                flag->help);
        if (flag->type == FLAG_DURATION || flag->type == FLAG_DURATION_OR_ZERO)
            fprintf(out, " (default %s)", duration_format(*duration_of(&defaults, flag)).text);
        else if (flag->type == FLAG_COUNT)
            fprintf(out, " (default %u)", *count_of(&defaults, flag));
        else if (flag->type == FLAG_TEXT && *text_of(&defaults, flag))
            fprintf(out, " (default %s)", *text_of(&defaults, flag));
        fputc('\n', out);
    }
    fputs("  --help\n  --version\n", out);
}
