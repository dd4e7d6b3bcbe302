/* All that the CLI prints goes through here, and leaves without control characters. */
#ifndef MUSTER_CLI_CONSOLE_H
#define MUSTER_CLI_CONSOLE_H

#include <jansson.h>

#include "base/text.h"
#include "cli/arguments.h"

struct console {
    const char *program; /* as the user calls it: "muster" or "kubectl muster" */
    size_t width;        /* of the terminal; 0 if the output goes elsewhere */
    struct text out;
    struct text err;
};

/* One line of standard output. */
void console_line(struct console *console, const char *format, ...) PRINTF_LIKE(2, 3);
void console_blank_line(struct console *console);

/* One line of standard error, after the program's name. */
void console_warn(struct console *console, const char *format, ...) PRINTF_LIKE(2, 3);

/* As JSON or YAML. Takes the value, whose strings must come from console_string. */
void console_data(struct console *console, enum output_format format, json_t *value);

/* A JSON string that is safe to show, or null for NULL. */
json_t *console_string(const char *text);

/* Writes out and empties both texts. A reader that has gone away is no failure. */
bool console_flush(struct console *console);

#endif
