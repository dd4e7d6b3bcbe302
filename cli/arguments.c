#include "cli/arguments.h"

#include "base/spelling.h"
#include "base/text.h"

static const struct flag namespace_flag = {"namespace", "NAME",
                                           "the namespace, if not the context's", .letter = 'n',
                                           .completes = COMPLETE_NAMESPACES};
static const struct flag all_namespaces_flag = {"all-namespaces", NULL, "look in every namespace",
                                                .letter = 'A'};
static const struct flag output_flag = {"output", "FORMAT", "json, yaml or wide", .letter = 'o',
                                        .completes = COMPLETE_FORMATS};
static const struct flag kubeconfig_flag = {
    "kubeconfig", "FILE", "in place of $KUBECONFIG or ~/.kube/config", .completes = COMPLETE_FILES};
static const struct flag context_flag = {"context", "NAME",
                                         "the kubeconfig context, if not the current one",
                                         .completes = COMPLETE_CONTEXTS};
static const struct flag help_flag = {"help", NULL, "show help", .letter = 'h'};
static const struct flag version_flag = {"version", .summary = "show the version"};

const struct flag *const common_flags[] = {
    &namespace_flag, &all_namespaces_flag, &output_flag,  &kubeconfig_flag,
    &context_flag,   &help_flag,           &version_flag, NULL,
};

const struct flag filename_flag = {"filename", "FILE...",
                                   "YAML or JSON manifests; - is standard input", .letter = 'f',
                                   .completes = COMPLETE_FILES};
const struct flag workload_selector_flag = {
    "selector", "SELECTOR", "only workloads with these labels, as in kubectl", .letter = 'l'};

static const char *const common_formats[] = {
    [OUTPUT_TEXT] = "", [OUTPUT_WIDE] = "wide", [OUTPUT_JSON] = "json", [OUTPUT_YAML] = "yaml"};

struct parser {
    const char *const *next;
    const struct syntax *syntax;
    struct arguments *arguments;
    struct error *error;
};

struct strings syntax_formats(const struct syntax *syntax)
{
    struct strings names = {0};
    for (const char *const *own = syntax->formats; own && *own; own++)
        strings_add(&names, *own);
    strings_add(&names, common_formats[OUTPUT_JSON]);
    strings_add(&names, common_formats[OUTPUT_YAML]);
    strings_add(&names, common_formats[OUTPUT_WIDE]);
    return names;
}

static bool read_output(struct parser *parser, const char *value)
{
    struct arguments *arguments = parser->arguments;
    arguments->own_format = NULL;
    for (size_t i = 0; i < COUNT_OF(common_formats); i++) {
        arguments->output = (enum output_format)i;
        if (text_equal(value, common_formats[i]))
            return true;
    }
    struct text others = {0};
    for (const char *const *own = parser->syntax->formats; own && *own; own++) {
        text_printf(&others, "%s, ", *own);
        if (text_equal(value, *own))
            arguments->own_format = *own;
    }
    arguments->output = arguments->own_format ? OUTPUT_OWN : OUTPUT_TEXT;
    if (!arguments->own_format)
        error_format(parser->error, "unknown output format \"%s\"; use %s%s", value,
                     text_string(&others), output_flag.summary);
    text_free(&others);
    return arguments->own_format != NULL;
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

static void forget_option(struct arguments *arguments, const struct flag *flag)
{
    for (size_t i = arguments->options.count; i-- > 0;) {
        if (arguments->options.items[i].flag == flag)
            ARRAY_REMOVE(&arguments->options, i);
    }
}

static bool read_option(struct parser *parser, const struct flag *flag, const char *value)
{
    struct arguments *arguments = parser->arguments;
    bool on = true;
    if (!flag->value && !read_switch(flag, value, &on, parser->error))
        return false;
    if (on)
        ARRAY_PUSH(&arguments->options, {flag, flag->value ? value : "true"});
    else
        forget_option(arguments, flag);
    /* Before the command, the next word may be the command. */
    while (takes_several(flag) && arguments->command && *parser->next && !is_flag(*parser->next))
        ARRAY_PUSH(&arguments->options, {flag, *parser->next++});
    return true;
}

/* `value` is what came in the same word, or NULL. */
static bool apply_flag(struct parser *parser, const struct flag *flag, const char *value)
{
    struct arguments *arguments = parser->arguments;
    value = value ? value : flag->implied;
    if (flag->value && !value) {
        if (!*parser->next)
            return FAIL(parser->error, "--%s needs a value: %s", flag->name, flag->summary);
        value = *parser->next++;
    }
    if (flag == &namespace_flag)
        return read_text(value, &arguments->ns);
    if (flag == &kubeconfig_flag)
        return read_text(value, &arguments->kubeconfig);
    if (flag == &context_flag)
        return read_text(value, &arguments->context);
    if (flag == &output_flag)
        return read_output(parser, value);
    if (flag == &all_namespaces_flag)
        return read_switch(flag, value, &arguments->all_namespaces, parser->error);
    if (flag == &help_flag)
        return read_switch(flag, value, &arguments->help, parser->error);
    if (flag == &version_flag)
        return read_switch(flag, value, &arguments->version, parser->error);
    return read_option(parser, flag, value);
}

static bool flag_is_spelled(const struct flag *flag, const char *word)
{
    if (word[1] != '-')
        return word[1] == flag->letter;
    return strlen(flag->name) == strcspn(word + 2, "=") && text_starts_with(word + 2, flag->name);
}

static const struct flag *find_among(const struct flag *const *flags, const char *word)
{
    for (; flags && *flags; flags++) {
        if (flag_is_spelled(*flags, word))
            return *flags;
    }
    return NULL;
}

const struct flag *syntax_find_flag(const struct syntax *syntax, const char *word)
{
    if (!is_flag(word))
        return NULL;
    const struct flag *common = find_among(common_flags, word);
    return common ? common : find_among(syntax->flags, word);
}

static void offer_flags(struct spelling *spelling, const struct flag *const *flags)
{
    for (; flags && *flags; flags++)
        spelling_offer(spelling, (*flags)->name);
}

static bool refuse_flag(const struct parser *parser, const char *word)
{
    char *typed = xstrndup(word, strcspn(word, "="));
    struct spelling spelling = {.typed = typed + strspn(typed, "-")};
    offer_flags(&spelling, parser->syntax->flags);
    offer_flags(&spelling, common_flags);
    const char *command = parser->arguments->command;
    if (spelling.nearest)
        error_format(parser->error, "unknown flag %s; did you mean --%s?", typed, spelling.nearest);
    else if (command)
        error_format(parser->error, "%s does not take %s; --help lists its flags", command, typed);
    else
        error_format(parser->error, "unknown flag %s; --help lists the flags", typed);
    free(typed);
    return false;
}

static bool read_long_flag(struct parser *parser, const char *word)
{
    const struct flag *flag = syntax_find_flag(parser->syntax, word);
    const char *equals = strchr(word, '=');
    return flag ? apply_flag(parser, flag, equals ? equals + 1 : NULL) : refuse_flag(parser, word);
}

/* Switches may be run together, and the last letter may carry a value: -Aojson. */
static bool read_letters(struct parser *parser, const char *word)
{
    for (const char *at = word + 1; *at; at++) {
        const struct flag *flag = syntax_find_flag(parser->syntax, (char[]){'-', *at, '\0'});
        if (!flag)
            return refuse_flag(parser, word);
        if (at[1] == '=')
            return apply_flag(parser, flag, at + 2);
        if (flag->value)
            return apply_flag(parser, flag, at[1] ? at + 1 : NULL);
        apply_flag(parser, flag, NULL);
    }
    return true;
}

bool arguments_parse(const char *const *words, const struct syntax *syntax,
                     struct arguments *arguments, struct error *error)
{
    *arguments = (struct arguments){0};
    struct parser parser = {words, syntax, arguments, error};
    bool flags_ended = false;
    while (*parser.next) {
        const char *word = *parser.next++;
        if (!flags_ended && text_equal(word, "--")) {
            flags_ended = true;
        } else if (!flags_ended && is_flag(word)) {
            if (!(word[1] == '-' ? read_long_flag : read_letters)(&parser, word))
                return false;
        } else if (arguments->command) {
            ARRAY_PUSH(&arguments->operands, word);
            arguments->after_dashes += flags_ended;
        } else {
            arguments->command = word;
        }
    }
    return true;
}

const char *arguments_value(const struct arguments *arguments, const struct flag *flag)
{
    const char *value = NULL;
    ARRAY_EACH (option, &arguments->options) {
        if (option->flag == flag)
            value = option->value;
    }
    return value;
}

void arguments_free(struct arguments *arguments)
{
    ARRAY_FREE(&arguments->options);
    ARRAY_FREE(&arguments->operands);
}
