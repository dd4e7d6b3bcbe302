#include "cli/help.h"

static const char *const section_titles[] = {
    [SECTION_LOOKING] = "Look",  [SECTION_ACTING] = "Act",
    [SECTION_PLANNING] = "Plan", [SECTION_ADMINISTERING] = "Administer",
    [SECTION_OTHER] = "Other",
};

enum {
    NAME_WIDTH = 14,
    FLAG_WIDTH = 30,
};

const char *help_section_title(enum command_section section)
{
    return section_titles[section];
}

char *help_flag_usage(const struct flag *flag)
{
    struct text usage = {0};
    char letter[] = {'-', flag->letter, ',', '\0'};
    text_printf(&usage, "%3s --%s", flag->letter ? letter : "", flag->name);
    if (flag->value)
        text_printf(&usage, flag->implied ? "[=%s]" : " %s", flag->value);
    return text_take(&usage);
}

struct strings help_paragraphs(const struct command *command)
{
    struct strings paragraphs = {0};
    for (const char *at = command->description; at && *at; at += strspn(at, "\n")) {
        size_t length = strcspn(at, "\n");
        ARRAY_PUSH(&paragraphs, xstrndup(at, length));
        at += length;
    }
    if (command->formats) {
        struct text formats = {0};
        for (const char *const *format = command->formats; *format; format++)
            text_printf(&formats, "%s -o %s", formats.length ? " or" : "It also takes", *format);
        text_add(&formats, ".");
        ARRAY_PUSH(&paragraphs, text_take(&formats));
    }
    return paragraphs;
}

static void print_title(struct console *console, const char *title)
{
    console_blank_line(console);
    console_span(console, STYLE_BOLD, "%s:", title);
    console_end_line(console);
}

static void print_entry(struct console *console, const char *term, size_t width, const char *text)
{
    bool too_long = strlen(term) + 4 > width;
    if (too_long)
        console_line(console, "  %s", term);
    console_span(console, STYLE_PLAIN, "  %-*s", (int)width - 2, too_long ? "" : term);
    console_wrapped(console, width, text);
}

static void print_flags(struct console *console, const char *title, const struct flag *const *flags)
{
    print_title(console, title);
    for (; *flags; flags++) {
        char *term = help_flag_usage(*flags);
        print_entry(console, term, FLAG_WIDTH, (*flags)->summary);
        free(term);
    }
}

static void print_overview(struct console *console)
{
    console_line(console, HELP_TAGLINE);
    console_blank_line(console);
    console_line(console, "Usage: %s COMMAND [FLAGS]", console->program);
    for (enum command_section section = 0; section < SECTION_HIDDEN; section++) {
        print_title(console, help_section_title(section));
        for (const struct command *const *command = commands; *command; command++) {
            if ((*command)->section == section)
                print_entry(console, (*command)->name, NAME_WIDTH, (*command)->summary);
        }
    }
    print_flags(console, "Flags", common_flags);
    console_blank_line(console);
    console_line(console, "For examples: %s help COMMAND", console->program);
}

static void print_examples(struct console *console, const struct command *command)
{
    for (size_t i = 0; i < COUNT_OF(command->examples) && command->examples[i].words; i++) {
        if (!i)
            print_title(console, "Examples");
        console_span(console, STYLE_DIM, "  # %s", command->examples[i].purpose);
        console_end_line(console);
        console_line(console, "  %s %s", console->program, command->examples[i].words);
    }
}

static void print_command(struct console *console, const struct command *command)
{
    console_line(console, "%s.", command->summary);
    console_blank_line(console);
    console_line(console, "Usage: %s %s %s%s[FLAGS]", console->program, command->name,
                 command->operands, *command->operands ? " " : "");
    struct strings paragraphs = help_paragraphs(command);
    ARRAY_EACH (paragraph, &paragraphs) {
        console_blank_line(console);
        console_wrapped(console, 0, *paragraph);
    }
    strings_free(&paragraphs);
    print_examples(console, command);
    if (command->flags)
        print_flags(console, "Its own flags", command->flags);
    print_flags(console, "Flags", common_flags);
}

static enum exit_code run_help(const struct arguments *arguments, struct console *console)
{
    if (!arguments->operands.count) {
        print_overview(console);
        return EXIT_OK;
    }
    const struct command *command = command_find(arguments->operands.items[0], console);
    if (!command)
        return EXIT_USAGE;
    print_command(console, command);
    return EXIT_OK;
}

const struct command help_command = {
    .name = "help",
    .section = SECTION_OTHER,
    .operands = "[COMMAND]",
    .most_operands = 1,
    .completes = COMPLETE_COMMANDS,
    .summary = "List the commands, or show how to use one",
    .examples = {{"help why", "the flags of one command, with examples"}},
    .run = run_help,
};
