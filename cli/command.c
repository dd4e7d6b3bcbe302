#include "cli/command.h"

#include "base/spelling.h"

const struct command *const commands[] = {
    &status_command,   &why_command,     &fit_command,  &capacity_command,
    &simulate_command, &version_command, &help_command, NULL,
};

const struct command *command_find(const char *name, struct console *console)
{
    struct spelling spelling = {.typed = name};
    for (const struct command *const *command = commands; *command; command++) {
        if (text_equal((*command)->name, name))
            return *command;
        spelling_offer(&spelling, (*command)->name);
    }
    if (spelling.nearest)
        console_warn(console, "unknown command \"%s\"; did you mean %s?", name, spelling.nearest);
    else
        console_warn(console, "unknown command \"%s\"; --help lists the commands", name);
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
    ARRAY_EACH (option, &arguments->options) {
        if (!(command->flags & FLAG_BIT(option->flag->id))) {
            console_warn(console, "%s does not take --%s", command->name, option->flag->name);
            return EXIT_USAGE;
        }
    }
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
    struct arguments arguments;
    struct error error;
    enum exit_code code = EXIT_USAGE;
    if (arguments_parse(words, &arguments, &error))
        code = dispatch(&arguments, console);
    else
        console_warn(console, "%s", error.text);
    arguments_free(&arguments);
    return code;
}
