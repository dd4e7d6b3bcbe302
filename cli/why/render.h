/* The text of `why`, for any view that can point at a row. */
#ifndef MUSTER_CLI_WHY_RENDER_H
#define MUSTER_CLI_WHY_RENDER_H

#include "cli/console.h"
#include "cli/view.h"

/* Reserved nodes come with their holders only if the view was fetched with the nodes. */
void why_print(const struct view *view, const struct row *row, struct console *console);
void why_print_bystander(const struct bystander *bystander, struct console *console);

/* The waiting gangs of its namespace that go before it. Free the strings. */
struct strings why_names_ahead(const struct view *view, const struct row *row);

#endif
