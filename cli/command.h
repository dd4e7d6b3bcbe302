/* To add a command, write its file and list it in command.c. Help comes from that list. */
#ifndef MUSTER_CLI_COMMAND_H
#define MUSTER_CLI_COMMAND_H

#include "cli/console.h"

enum exit_code {
    EXIT_OK = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
};

struct example {
    const char *words; /* after the program's name */
    const char *purpose;
};

struct command {
    const char *name;
    const char *operands; /* as help shows them */
    size_t fewest_operands;
    size_t most_operands;
    uint64_t flags; /* its own, as FLAG_BITs */
    const char *summary;
    struct example examples[4];
    enum exit_code (*run)(const struct arguments *arguments, struct console *console);
};

extern const struct command status_command;
extern const struct command why_command;
extern const struct command fit_command;
extern const struct command capacity_command;
extern const struct command simulate_command;
extern const struct command version_command;
extern const struct command help_command;

/* Ends with NULL. */
extern const struct command *const commands[];

/* If there is none, says so, with the nearest, and returns NULL. */
const struct command *command_find(const char *name, struct console *console);

/* The whole program. `words` ends with NULL, and lacks the program's name. */
enum exit_code command_line_run(const char *const *words, struct console *console);

#endif
