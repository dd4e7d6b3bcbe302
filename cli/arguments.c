#include "cli/arguments.h"

#include "base/spelling.h"
#include "base/text.h"

const struct flag flags[] = {
    {FLAG_NAMESPACE, 'n', "namespace", "NAME", "the namespace, if not the context's"},
    {FLAG_ALL_NAMESPACES, 'A', "all-namespaces", NULL, "look in every namespace"},
    {FLAG_OUTPUT, 'o', "output", "FORMAT", "json, yaml or wide"},
    {FLAG_KUBECONFIG, 0, "kubeconfig", "FILE", "in place of $KUBECONFIG or ~/.kube/config"},
    {FLAG_CONTEXT, 0, "context", "NAME", "the kubeconfig context, if not the current one"},
    {FLAG_HELP, 'h', "help", NULL, "show help"},
    {FLAG_VERSION, 0, "version", NULL, "show the version"},
    {FLAG_FILENAME, 'f', "filename", "FILE...", "YAML or JSON manifests; - is standard input"},
    {FLAG_SNAPSHOT, 0, "snapshot", "FILE...", "output of kubectl get, in place of a cluster"},
    {FLAG_SCHEDULER_CONFIG, 0, "scheduler-config", "FILE", "kube-scheduler's configuration"},
    {FLAG_MEMBERS, 0, "members", "N", "count gangs of this many pods"},
    {FLAG_GPUS, 0, "gpus", "N", "nvidia.com/gpu for each pod"},
    {FLAG_CPU, 0, "cpu", "AMOUNT", "CPU for each pod, such as 8 or 500m"},
    {FLAG_MEMORY, 0, "memory", "AMOUNT", "memory for each pod, such as 64Gi"},
    {FLAG_RESOURCE, 0, "resource", "NAME=AMOUNT", "any other resource; may be repeated"},
    {FLAG_SELECTOR, 'l', "selector", "KEY=VALUE", "only nodes with this label; may be repeated"},
    {FLAG_TOLERATE, 0, "tolerate", "KEY", "also nodes with this taint; may be repeated"},
    {FLAG_TRACE, 0, "trace", "FILE", "past jobs, in CSV or the Standard Workload Format"},
    {FLAG_NODES, 0, "nodes", "N", "make up this many nodes"},
    {FLAG_GPUS_PER_NODE, 0, "gpus-per-node", "N", "GPUs on each; also the most for one pod"},
    {FLAG_RUNTIMES, 0, "runtimes", "KIND", "declared (the default), exact or none"},
    {FLAG_ORDERING, 0, "ordering", "KIND", "backfill (the default), strict or shortest"},
    {FLAG_HALF_LIFE, 0, "half-life", "DURATION", "of the usage that fair share compares"},
    {FLAG_MIN_RUN_TIME, 0, "min-run-time", "DURATION", "before a gang can be preempted"},
    {FLAG_WIDEN_AFTER, 0, "widen-after", "DURATION", "before a reservation with no time widens"},
    {FLAG_DEFRAGMENT, 0, "defragment", NULL, "move preemptible gangs to make room whole"},
    {FLAG_ESTIMATES, 0, "estimates", "N", "check the start estimates at every Nth arrival"},
    {FLAG_REPORT, 0, "report", "FILE", "also write a web page with charts"},
    {0},
};

struct parser {
    const char *const *next;
    struct arguments *arguments;
    struct error *error;
};

static bool read_output(const char *value, enum output_format *format, struct error *error)
{
    static const char *const names[] = {
        [OUTPUT_TEXT] = "", [OUTPUT_WIDE] = "wide", [OUTPUT_JSON] = "json", [OUTPUT_YAML] = "yaml"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_equal(value, names[i])) {
            *format = (enum output_format)i;
            return true;
        }
    }
    return FAIL(error, "unknown output format \"%s\"; use json, yaml or wide", value);
}

static bool read_switch(const struct flag *flag, const char *value, bool *on, struct error *error)
{
    *on = !value || text_equal(value, "true");
    return *on || text_equal(value, "false") ||
           FAIL(error, "--%s takes true or false, not \"%s\"", flag->name, value);
}

/* An empty value means the default, as it does to kubectl. */
static bool read_text(const char *value, const char **text)
{
    *text = value && *value ? value : NULL;
    return true;
}

static bool is_flag(const char *word)
{
    return word[0] == '-' && word[1];
}

static bool takes_several(const struct flag *flag)
{
    return flag->value && strstr(flag->value, "...");
}

static bool read_option(struct parser *parser, const struct flag *flag, const char *value)
{
    struct arguments *arguments = parser->arguments;
    bool on = true;
    if (!flag->value && !read_switch(flag, value, &on, parser->error))
        return false;
    if (on)
        ARRAY_PUSH(&arguments->options, {flag, flag->value ? value : "true"});
    /* Before the command, the next word may be the command. */
    while (takes_several(flag) && arguments->command && *parser->next && !is_flag(*parser->next))
        ARRAY_PUSH(&arguments->options, {flag, *parser->next++});
    return true;
}

/* `value` is what came in the same word, or NULL. */
static bool apply_flag(struct parser *parser, const struct flag *flag, const char *value)
{
    struct arguments *arguments = parser->arguments;
    if (flag->value && !value) {
        if (!*parser->next)
            return FAIL(parser->error, "--%s needs a value: %s", flag->name, flag->summary);
        value = *parser->next++;
    }
    switch (flag->id) {
    case FLAG_NAMESPACE:
        return read_text(value, &arguments->ns);
    case FLAG_KUBECONFIG:
        return read_text(value, &arguments->kubeconfig);
    case FLAG_CONTEXT:
        return read_text(value, &arguments->context);
    case FLAG_OUTPUT:
        return read_output(value, &arguments->output, parser->error);
    case FLAG_ALL_NAMESPACES:
        return read_switch(flag, value, &arguments->all_namespaces, parser->error);
    case FLAG_HELP:
        return read_switch(flag, value, &arguments->help, parser->error);
    case FLAG_VERSION:
        return read_switch(flag, value, &arguments->version, parser->error);
    default:
        return read_option(parser, flag, value);
    }
}

static bool refuse_flag(const char *word, struct error *error)
{
    char *typed = xstrndup(word, strcspn(word, "="));
    struct spelling spelling = {.typed = typed + strspn(typed, "-")};
    for (const struct flag *flag = flags; flag->name; flag++)
        spelling_offer(&spelling, flag->name);
    if (spelling.nearest)
        error_format(error, "unknown flag %s; did you mean --%s?", typed, spelling.nearest);
    else
        error_format(error, "unknown flag %s; --help lists the flags", typed);
    free(typed);
    return false;
}

static bool read_long_flag(struct parser *parser, const char *word)
{
    const char *name = word + 2;
    size_t length = strcspn(name, "=");
    for (const struct flag *flag = flags; flag->name; flag++) {
        if (strlen(flag->name) == length && text_starts_with(name, flag->name))
            return apply_flag(parser, flag, name[length] ? name + length + 1 : NULL);
    }
    return refuse_flag(word, parser->error);
}

/* Switches may be run together, and the last letter may carry a value: -Aojson. */
static bool read_letters(struct parser *parser, const char *word)
{
    for (const char *at = word + 1; *at; at++) {
        const struct flag *flag = flags;
        while (flag->name && flag->letter != *at)
            flag++;
        if (!flag->name)
            return refuse_flag(word, parser->error);
        if (at[1] == '=')
            return apply_flag(parser, flag, at + 2);
        if (flag->value)
            return apply_flag(parser, flag, at[1] ? at + 1 : NULL);
        apply_flag(parser, flag, NULL);
    }
    return true;
}

bool arguments_parse(const char *const *words, struct arguments *arguments, struct error *error)
{
    *arguments = (struct arguments){0};
    struct parser parser = {words, arguments, error};
    bool flags_ended = false;
    while (*parser.next) {
        const char *word = *parser.next++;
        if (flags_ended || !is_flag(word)) {
            if (arguments->command)
                ARRAY_PUSH(&arguments->operands, word);
            else
                arguments->command = word;
        } else if (text_equal(word, "--")) {
            flags_ended = true;
        } else if (!(word[1] == '-' ? read_long_flag : read_letters)(&parser, word)) {
            return false;
        }
    }
    return true;
}

const char *arguments_value(const struct arguments *arguments, enum flag_id id)
{
    const char *value = NULL;
    ARRAY_EACH (option, &arguments->options) {
        if (option->flag->id == id)
            value = option->value;
    }
    return value;
}

void arguments_free(struct arguments *arguments)
{
    ARRAY_FREE(&arguments->options);
    ARRAY_FREE(&arguments->operands);
}
