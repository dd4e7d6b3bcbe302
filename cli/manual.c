/* muster __manual FOLDER: writes the man pages, for `make install`. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>

#include "cli/help.h"

/* Escapes what roff would take for a request, or turn into a character that no shell knows. */
static void add_words(struct text *page, const char *words)
{
    static const char *const escapes[] = {['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq",
                                          ['`'] = "\\(ga", ['^'] = "\\(ha", ['~'] = "\\(ti"};
    if (*words == '.')
        text_add(page, "\\&");
    for (; *words; words++) {
        unsigned char byte = (unsigned char)*words;
        if (byte < COUNT_OF(escapes) && escapes[byte])
            text_add(page, escapes[byte]);
        else
            text_append(page, words, 1);
    }
}

/* `before` and `after` are roff. */
static void add_part(struct text *page, const char *before, const char *words, const char *after)
{
    text_add(page, before);
    add_words(page, words);
    text_add(page, after);
}

static void add_head(struct text *page, const char *title, const char *summary)
{
    text_add(page, ".TH ");
    for (const char *at = title; *at; at++)
        text_printf(page, "%c", toupper(*at));
    text_add(page, " 1 \"\" \"Muster " MUSTER_VERSION "\" \"Muster Manual\"\n.nh\n.ad l\n");
    add_part(page, ".SH NAME\n", title, " \\- ");
    add_part(page, "", summary, "\n");
}

static void add_flags(struct text *page, const char *heading, const struct flag *const *flags)
{
    if (flags)
        text_printf(page, ".SH %s\n", heading);
    for (; flags && *flags; flags++) {
        char *usage = help_flag_usage(*flags);
        add_part(page, ".TP\n\\fB", usage + strspn(usage, " "), "\\fR\n");
        add_part(page, "", (*flags)->summary, "\n");
        free(usage);
    }
}

static void add_command_page(struct text *page, const char *title, const struct command *command)
{
    add_head(page, title, command->summary);
    add_part(page, ".SH SYNOPSIS\n\\fBmuster ", command->name, "\\fR ");
    add_part(page, "", command->operands, *command->operands ? " [FLAGS]\n" : "[FLAGS]\n");
    add_part(page, ".SH DESCRIPTION\n", command->summary, ".\n");
    struct strings paragraphs = help_paragraphs(command);
    ARRAY_EACH (paragraph, &paragraphs)
        add_part(page, ".PP\n", *paragraph, "\n");
    strings_free(&paragraphs);
    add_flags(page, "OPTIONS", command->flags);
    add_flags(page, "COMMON OPTIONS", common_flags);
    for (size_t i = 0; i < COUNT_OF(command->examples) && command->examples[i].words; i++) {
        text_add(page, i ? "" : ".SH EXAMPLES\n");
        add_part(page, ".TP\n\\fBmuster ", command->examples[i].words, "\\fR\n");
        add_part(page, "", command->examples[i].purpose, "\n");
    }
    text_add(page, ".SH SEE ALSO\n.BR muster (1)\n");
}

static void add_overview_page(struct text *page)
{
    add_head(page, "muster", "Look at and steer a Kubernetes cluster's queues of batch jobs");
    text_add(page, ".SH SYNOPSIS\n\\fBmuster\\fR COMMAND [FLAGS]\n.br\n"
                   "\\fBkubectl muster\\fR COMMAND [FLAGS]\n"
                   ".SH DESCRIPTION\n" HELP_TAGLINE "\n"
                   "This program talks only to the API server, with your own credentials.\n"
                   ".SH COMMANDS\n");
    for (enum command_section section = 0; section < SECTION_HIDDEN; section++) {
        text_printf(page, ".SS %s\n", help_section_title(section));
        for (const struct command *const *command = commands; *command; command++) {
            if ((*command)->section != section)
                continue;
            add_part(page, ".TP\n.BR muster\\-", (*command)->name, " (1)\n");
            add_part(page, "", (*command)->summary, ".\n");
        }
    }
    add_flags(page, "OPTIONS", common_flags);
    text_add(page, ".SH ENVIRONMENT\n"
                   ".TP\n.B KUBECONFIG\nThe kubeconfig files, as for kubectl.\n"
                   ".TP\n.B NO_COLOR\nIf it is not empty, or TERM is dumb, there is no colour.\n"
                   ".TP\n.B LC_ALL, LC_CTYPE, LANG\nUnless the locale is UTF\\-8, bars are ASCII.\n"
                   ".TP\n.B TZ\nThe time zone of the times in tables.\n"
                   ".SH EXIT STATUS\n"
                   "0 for success, 1 for failure, and 2 for a mistake on the command line,\n"
                   "unless a command's page says otherwise.\n"
                   ".SH SEE ALSO\n.BR kubectl (1)\n");
}

/* NULL stands for the overview. */
static bool save_page(const char *folder, const struct command *command, struct console *console)
{
    char *title = command ? xasprintf("muster-%s", command->name) : xstrdup("muster");
    char *path = xasprintf("%s/%s.1", folder, title);
    struct text page = {0};
    if (command)
        add_command_page(&page, title, command);
    else
        add_overview_page(&page);
    FILE *file = fopen(path, "we");
    bool ok = file && fputs(text_string(&page), file) != EOF;
    ok = file && fclose(file) == 0 && ok;
    if (!ok)
        console_warn(console, "cannot write %s: %s", path, strerror(errno));
    text_free(&page);
    free(path);
    free(title);
    return ok;
}

static enum exit_code run_manual(const struct arguments *arguments, struct console *console)
{
    const char *folder = arguments->operands.items[0];
    bool ok = save_page(folder, NULL, console);
    for (const struct command *const *command = commands; ok && *command; command++)
        ok = (*command)->section == SECTION_HIDDEN || save_page(folder, *command, console);
    return ok ? EXIT_OK : EXIT_FAILED;
}

const struct command manual_command = {
    .name = "__manual",
    .section = SECTION_HIDDEN,
    .operands = "FOLDER",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "Write the man pages into a folder",
    .run = run_manual,
};
