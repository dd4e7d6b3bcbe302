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
    }
    return false;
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
        if (flags_ended || word[0] != '-' || !word[1]) {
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

void arguments_free(struct arguments *arguments)
{
    ARRAY_FREE(&arguments->operands);
}
