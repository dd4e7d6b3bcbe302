/* Tables as CSV (RFC 4180, with line feeds) that a spreadsheet can open safely. */
#ifndef MUSTER_CLI_CSV_H
#define MUSTER_CLI_CSV_H

#include "cli/table.h"

/*
 * Columns that align right hold our own numbers. In the others, a cell that a spreadsheet could
 * take for a formula gets an apostrophe in front.
 */
void csv_print(const struct table *table, struct console *console);

#endif
