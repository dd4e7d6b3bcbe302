/* The terminal, on ncurses. Whatever ends the program, short of kill -9, puts it back as it was. */
#ifndef MUSTER_CLI_TOP_SCREEN_H
#define MUSTER_CLI_TOP_SCREEN_H

#include "cli/top/dashboard.h"

/* Takes over standard input and output. The caller handles SIGWINCH, and already does. */
bool screen_open(const struct console *console, struct error *error);
void screen_close(void);

/* Adapts to the terminal's size, and notes it in the console. */
void screen_measure(struct console *console);

/* Cuts what does not fit. */
void screen_paint(const struct frame *frame);

/* Does not wait: PRESSED_NOTHING if no more keys have come. */
int screen_read_key(void);

#endif
