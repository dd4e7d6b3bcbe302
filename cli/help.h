/* The words that help and the man pages share. */
#ifndef MUSTER_CLI_HELP_H
#define MUSTER_CLI_HELP_H

#include "cli/command.h"

#define HELP_TAGLINE "Muster queues batch jobs and starts each one whole, or not at all."

/* Of any section but the hidden one. */
const char *help_section_title(enum command_section section);

/* "-n, --namespace NAME", or with spaces in place of the letter. The caller frees it. */
char *help_flag_usage(const struct flag *flag);

/* Its description, and then its own output formats. Free the strings. */
struct strings help_paragraphs(const struct command *command);

#endif
