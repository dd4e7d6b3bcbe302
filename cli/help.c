#include "cli/command.h"
#include "cli/table.h"

static const struct column two_columns[] = {{0}, {0}};

static void print_section(struct console *console, const char *title, struct table *table)
{
    console_blank_line(console);
    console_line(console, "%s:", title);
    table_print(table, console, 0);
    table_free(table);
}

static void print_flags(struct console *console, const char *title, uint64_t shown)
{
    struct table table = TABLE_OF(two_columns);
    for (const struct flag *flag = flags; flag->name; flag++) {
        if (!(shown & FLAG_BIT(flag->id)))
            continue;
        char letter[] = {'-', flag->letter, ',', '\0'};
        table_cell(&table, "  %3s --%s %s", flag->letter ? letter : "", flag->name,
                   flag->value ? flag->value : "");
        table_cell(&table, "%s", flag->summary);
    }
    print_section(console, title, &table);
}

static void print_overview(struct console *console)
{
    console_line(console, "Muster queues batch jobs and starts each one whole, or not at all.");
    console_blank_line(console);
    console_line(console, "Usage: %s COMMAND [FLAGS]", console->program);
    struct table table = TABLE_OF(two_columns);
    for (const struct command *const *command = commands; *command; command++) {
        table_cell(&table, "  %s %s", (*command)->name, (*command)->operands);
        table_cell(&table, "%s", (*command)->summary);
    }
    print_section(console, "Commands", &table);
    print_flags(console, "Flags", COMMON_FLAGS);
    console_blank_line(console);
    console_line(console, "For examples: %s help COMMAND", console->program);
}

static void print_command(struct console *console, const struct command *command)
{
    console_line(console, "%s.", command->summary);
    console_blank_line(console);
    console_line(console, "Usage: %s %s %s%s[FLAGS]", console->program, command->name,
                 command->operands, *command->operands ? " " : "");
    struct table table = TABLE_OF(two_columns);
    for (size_t i = 0; i < COUNT_OF(command->examples) && command->examples[i].words; i++) {
        table_cell(&table, "  %s %s", console->program, command->examples[i].words);
        table_cell(&table, "%s", command->examples[i].purpose);
    }
    if (table.cells.count)
        print_section(console, "Examples", &table);
    if (command->flags)
        print_flags(console, "Its own flags", command->flags);
    print_flags(console, "Flags", COMMON_FLAGS);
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
    .operands = "[COMMAND]",
    .most_operands = 1,
    .summary = "List the commands, or show how to use one",
    .run = run_help,
};
