/*
 * All that the CLI prints goes through here. Text loses its control characters, whoever wrote it;
 * the only escape codes that leave are the console's own, chosen by `enum style`.
 */
#ifndef MUSTER_CLI_CONSOLE_H
#define MUSTER_CLI_CONSOLE_H

#include <jansson.h>

#include "base/instant.h"
#include "base/text.h"
#include "cli/arguments.h"

/* Zeroed but for its program, it is plain ASCII and keeps all output until console_flush. */
struct console {
    const char *program; /* as the user calls it: "muster" or "kubectl muster" */
    size_t width;        /* of the terminal; 0 if the output goes elsewhere */
    size_t height;
    bool colour;
    bool unicode;   /* the locale is UTF-8 */
    bool redraws;   /* the terminal can move its cursor */
    bool live;      /* console_show writes */
    bool abandoned; /* the output can no longer be written */
    bool failed;    /* and not because its reader has gone */
    struct text out;
    struct text err;
};

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_GOOD,    /* green */
    STYLE_WARNING, /* yellow */
    STYLE_BAD,     /* red */
    STYLE_ACCENT,  /* cyan */
};

/* For this process's standard output, environment and locale. */
struct console console_open(const char *program);

/* Part of a line of standard output. console_line or console_end_line ends it. */
void console_span(struct console *console, enum style style, const char *format, ...)
    PRINTF_LIKE(3, 4);
void console_end_line(struct console *console);

/* Breaks the text between words to fit. The line so far is `indent` wide, as the next will be. */
void console_wrapped(struct console *console, size_t indent, const char *text);

/* The same on a terminal. Elsewhere it stays on one line, for grep. */
void console_prose(struct console *console, size_t indent, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* `width` characters, of which the share `part` of `whole` is filled. The caller frees it. */
char *console_bar(const struct console *console, int64_t part, int64_t whole, size_t width);

/* One line of standard output. */
void console_line(struct console *console, const char *format, ...) PRINTF_LIKE(2, 3);
void console_blank_line(struct console *console);

/* One line of standard error, after the program's name. */
void console_warn(struct console *console, const char *format, ...) PRINTF_LIKE(2, 3);

/* As JSON or YAML. Takes the value, whose strings must come from console_string. */
void console_data(struct console *console, enum output_format format, json_t *value);

/* A JSON string that is safe to show, or null for NULL. */
json_t *console_string(const char *text);

/* For a long command: writes out what has been said so far. False if it is no use to go on. */
bool console_show(struct console *console);

/* The same, and then sleeps, but no longer than there is a reader. */
bool console_pause(struct console *console, duration_t duration);

/* What follows replaces all on the screen, if the terminal can do that. */
void console_clear_screen(struct console *console);

/* Writes out and empties both texts. A reader that has gone away is no failure. */
bool console_flush(struct console *console);

#endif
