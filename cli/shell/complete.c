/*
 * muster __complete -- WORDS: what may stand in place of the last word. It answers as kubectl
 * expects of a plugin: a line for each candidate, perhaps with a tab and a description, and then
 * ":4", or ":0" if the shell should offer files. After --flag=, candidates are the bare values.
 */
#include <ctype.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/shell/candidates.h"
#include "kube/config.h"

enum {
    PATIENCE_SECONDS = 5 /* a shell hangs while it waits for the cluster */
};

struct prompt {
    const struct command *command; /* NULL until the line names one */
    struct syntax syntax;
    struct arguments arguments; /* as far as they can be read */
    const char *typed;
    struct console *console;
    bool offers_files;
};

/* Names come from the cluster, and a shell puts them on its command line. */
static bool needs_no_quotes(const char *word)
{
    while (isalnum((unsigned char)*word) || (*word && strchr("-._/:@", *word)))
        word++;
    return !*word;
}

static void offer(const struct prompt *prompt, const char *word, const char *description)
{
    if (!text_starts_with(word, prompt->typed) || !needs_no_quotes(word))
        return;
    console_span(prompt->console, STYLE_PLAIN, "%s", word);
    if (description)
        text_printf(&prompt->console->out, "\t%s", description);
    console_end_line(prompt->console);
}

static void offer_flags(const struct prompt *prompt, const struct flag *const *flags)
{
    for (; flags && *flags; flags++) {
        char *word = xasprintf("--%s", (*flags)->name);
        offer(prompt, word, (*flags)->summary);
        free(word);
    }
}

static void offer_commands(const struct prompt *prompt)
{
    for (const struct command *const *command = commands; *command; command++) {
        if ((*command)->section != SECTION_HIDDEN)
            offer(prompt, (*command)->name, (*command)->summary);
    }
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void offer_values(struct prompt *prompt, enum completion what, const char *const *choices)
{
    struct strings words = {0};
    prompt->offers_files = what == COMPLETE_FILES;
    if (what == COMPLETE_COMMANDS)
        offer_commands(prompt);
    else if (what == COMPLETE_FORMATS)
        words = syntax_formats(&prompt->syntax);
    else if (what == COMPLETE_CONTEXTS)
        words = kube_config_contexts(prompt->arguments.kubeconfig);
    else if (what == COMPLETE_JOBS)
        candidates_add_jobs(&words, &prompt->arguments, prompt->typed);
    else if (what == COMPLETE_NAMESPACES || what == COMPLETE_PRIORITY_CLASSES)
        candidates_add_objects(&words, &prompt->arguments, what);
    for (; choices && *choices; choices++)
        strings_add(&words, *choices);
    ARRAY_SORT(&words, compare_words);
    for (size_t i = 0; i < words.count; i++) {
        if (!i || !text_equal(words.items[i], words.items[i - 1]))
            offer(prompt, words.items[i], NULL);
    }
    strings_free(&words);
}

/* The flag whose value is being typed, after the word `previous` or in the same word; or NULL. */
static const struct flag *find_open_flag(struct prompt *prompt, const char *previous)
{
    const struct flag *flag = previous ? syntax_find_flag(&prompt->syntax, previous) : NULL;
    if (flag && flag->value && !flag->implied && !strchr(previous, '=') &&
        (previous[1] == '-' || !previous[2]))
        return flag;
    const char *equals = strchr(prompt->typed, '=');
    flag = equals ? syntax_find_flag(&prompt->syntax, prompt->typed) : NULL;
    if (flag)
        prompt->typed = equals + 1;
    return flag;
}

static void complete(struct prompt *prompt, const char *previous)
{
    const struct command *command = prompt->command;
    const struct flag *flag = find_open_flag(prompt, previous);
    if (prompt->arguments.after_dashes || text_equal(previous, "--")) {
        prompt->offers_files = true;
    } else if (flag) {
        offer_values(prompt, flag->completes, flag->choices);
    } else if (*prompt->typed == '-') {
        offer_flags(prompt, prompt->syntax.flags);
        offer_flags(prompt, common_flags);
    } else if (!prompt->arguments.command) {
        offer_commands(prompt);
    } else if (command && prompt->arguments.operands.count < command->most_operands) {
        offer_values(prompt, command->completes, command->choices);
    } else {
        prompt->offers_files = arguments_value(&prompt->arguments, &filename_flag) != NULL;
    }
}

static enum exit_code run_complete(const struct arguments *arguments, struct console *console)
{
    size_t before = arguments->operands.count ? arguments->operands.count - 1 : 0;
    const char **words = xcalloc(before + 1, sizeof *words);
    for (size_t i = 0; i < before; i++)
        words[i] = arguments->operands.items[i];
    struct prompt prompt = {
        .command = command_of_line(words),
        .typed = arguments->operands.count ? arguments->operands.items[before] : "",
        .console = console,
    };
    prompt.syntax = command_syntax(prompt.command);
    struct error ignored;
    arguments_parse(words, &prompt.syntax, &prompt.arguments, &ignored);
    alarm(PATIENCE_SECONDS);
    complete(&prompt, before ? words[before - 1] : NULL);
    alarm(0);
    console_line(console, prompt.offers_files ? ":0" : ":4");
    arguments_free(&prompt.arguments);
    free(words);
    return EXIT_OK;
}

const struct command complete_command = {
    .name = "__complete",
    .section = SECTION_HIDDEN,
    .operands = "-- WORDS...",
    .most_operands = SIZE_MAX,
    .summary = "List what may stand in place of the last word",
    .run = run_complete,
};
