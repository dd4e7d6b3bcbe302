#include "cli/command.h"

#include "base/spelling.h"

const struct command *const commands[] = {
    &status_command,
    &why_command,
    &queues_command,
    &nodes_command,
    &top_command,
    &history_command,
    &usage_command,
    &submit_command,
    &wait_command,
    &hold_command,
    &release_command,
    &requeue_command,
    &cancel_command,
    &set_command,
    &size_command,
    &fit_command,
    &capacity_command,
    &simulate_command,
    &pause_command,
    &resume_command,
    &doctor_command,
    &import_command,
    &uninstall_command,
    &completion_command,
    &version_command,
    &help_command,
    &complete_command,
    &manual_command,
    NULL,
};

const struct command *command_find(const char *name, struct console *console)
{
    struct spelling spelling = {.typed = name};
    for (const struct command *const *command = commands; *command; command++) {
        if (text_equal((*command)->name, name))
            return *command;
        if ((*command)->section != SECTION_HIDDEN)
            spelling_offer(&spelling, (*command)->name);
    }
    if (spelling.nearest)
        console_warn(console, "unknown command \"%s\"; did you mean %s?", name, spelling.nearest);
    else
        console_warn(console, "unknown command \"%s\"; --help lists the commands", name);
    return NULL;
}

struct syntax command_syntax(const struct command *command)
{
    return command ? (struct syntax){command->flags, command->formats} : (struct syntax){0};
}

/* Only a command's own flags tell which of the words before it are their values. */
const struct command *command_of_line(const char *const *words)
{
    for (const struct command *const *command = commands; *command; command++) {
        struct syntax syntax = command_syntax(*command);
        struct arguments arguments;
        struct error ignored;
        arguments_parse(words, &syntax, &arguments, &ignored);
        bool named = text_equal(arguments.command, (*command)->name);
        arguments_free(&arguments);
        if (named)
            return *command;
    }
    return NULL;
}

static enum exit_code dispatch(struct arguments *arguments, struct console *console)
{
    if (arguments->version)
        return version_command.run(arguments, console);
    if (arguments->help || !arguments->command) {
        arguments->operands.count = 0;
        if (arguments->command)
            ARRAY_PUSH(&arguments->operands, arguments->command);
        return help_command.run(arguments, console);
    }
    const struct command *command = command_find(arguments->command, console);
    if (!command)
        return EXIT_USAGE;
    size_t count = arguments->operands.count;
    if (count < command->fewest_operands || count > command->most_operands) {
        console_warn(console, "too %s arguments; usage: %s %s%s%s",
                     count < command->fewest_operands ? "few" : "many", console->program,
                     command->name, *command->operands ? " " : "", command->operands);
        return EXIT_USAGE;
    }
    return command->run(arguments, console);
}

enum exit_code command_line_run(const char *const *words, struct console *console)
{
    const struct command *command = command_of_line(words);
    struct syntax syntax = command_syntax(command);
    struct arguments arguments;
    struct error error;
    enum exit_code code = EXIT_USAGE;
    if (arguments_parse(words, &syntax, &arguments, &error))
        code = dispatch(&arguments, console);
    else if (!arguments.command || command_find(arguments.command, console))
        console_warn(console, "%s", error.text);
    arguments_free(&arguments);
    return code;
}

enum exit_code command_line_finish(const char *const *words, enum exit_code code,
                                   struct console *console)
{
    if (console_flush(console))
        return code;
    const struct command *command = command_of_line(words);
    return command && command->errors_exit_2 ? EXIT_USAGE : EXIT_FAILED;
}
