/*
 * To add a command, write its file and list it in command.c. Help, completion and the man pages
 * come from that list.
 */
#ifndef MUSTER_CLI_COMMAND_H
#define MUSTER_CLI_COMMAND_H

#include "cli/console.h"

enum exit_code {
    EXIT_OK = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
};

/* Where help lists a command. */
enum command_section {
    SECTION_LOOKING,
    SECTION_ACTING,
    SECTION_PLANNING,
    SECTION_ADMINISTERING,
    SECTION_OTHER,
    SECTION_HIDDEN, /* for scripts of our own */
};

struct example {
    const char *words; /* after the program's name */
    const char *purpose;
};

struct command {
    const char *name;
    enum command_section section;
    const char *operands; /* as help shows them; "" for none */
    size_t fewest_operands;
    size_t most_operands;
    enum completion completes;       /* its operands, as do the choices */
    const char *const *choices;      /* CHOICES(...) */
    const struct flag *const *flags; /* its own: FLAGS(...) */
    const char *const *formats;      /* its own, for -o: CHOICES("csv") */
    const char *summary;             /* at most 64 characters, without a full stop */
    const char *description;         /* sentences; "\n" ends a paragraph, and help wraps the rest */
    struct example examples[6];
    bool errors_exit_2; /* since 1 may be an answer */
    enum exit_code (*run)(const struct arguments *arguments, struct console *console);
};

extern const struct command status_command;
extern const struct command why_command;
extern const struct command queues_command;
extern const struct command nodes_command;
extern const struct command top_command;
extern const struct command history_command;
extern const struct command usage_command;
extern const struct command submit_command;
extern const struct command wait_command;
extern const struct command hold_command;
extern const struct command release_command;
extern const struct command requeue_command;
extern const struct command cancel_command;
extern const struct command set_command;
extern const struct command size_command;
extern const struct command fit_command;
extern const struct command capacity_command;
extern const struct command simulate_command;
extern const struct command pause_command;
extern const struct command resume_command;
extern const struct command doctor_command;
extern const struct command import_command;
extern const struct command uninstall_command;
extern const struct command version_command;
extern const struct command help_command;
extern const struct command completion_command;
extern const struct command complete_command;
extern const struct command manual_command;

/* Ends with NULL. */
extern const struct command *const commands[];

/* If there is none, says so, with the nearest, and returns NULL. */
const struct command *command_find(const char *name, struct console *console);

/* NULL stands for no command. */
struct syntax command_syntax(const struct command *command);

/* The command that a line is about, wherever its flags stand; NULL if it names none. */
const struct command *command_of_line(const char *const *words);

/* The whole program. `words` ends with NULL, and lacks the program's name. */
enum exit_code command_line_run(const char *const *words, struct console *console);

/* Writes out what that has said. Yields its code, or else that command's code for an error. */
enum exit_code command_line_finish(const char *const *words, enum exit_code code,
                                   struct console *console);

#endif
