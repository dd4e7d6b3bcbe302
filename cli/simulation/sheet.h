/* Rows of cells as spreadsheets save them: RFC 4180 quoting, with any separator. */
#ifndef MUSTER_CLI_SIMULATION_SHEET_H
#define MUSTER_CLI_SIMULATION_SHEET_H

#include "base/array.h"
#include "base/error.h"

struct sheet {
    const char *next; /* the rest of the text, in which every line ends with a line feed */
    size_t lines_read;
    char separator;
};

/*
 * Replaces `cells` with the next row's, trimmed, and without the empty ones at its end.
 * Fails if a quote is never closed.
 */
bool sheet_read_row(struct sheet *sheet, struct strings *cells, struct error *error);

#endif
