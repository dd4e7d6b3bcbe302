/* Fills a view from the cluster, with the user's own credentials. */
#ifndef MUSTER_CLI_FETCH_H
#define MUSTER_CLI_FETCH_H

#include "cli/console.h"
#include "cli/view.h"

/* Yields a settled view, or says in one line why not. Free the view either way. */
bool fetch_view(struct view *view, const struct arguments *arguments, struct console *console);

#endif
