/* Aligned columns that shrink to fit a terminal. */
#ifndef MUSTER_CLI_TABLE_H
#define MUSTER_CLI_TABLE_H

#include "cli/console.h"

struct column {
    const char *heading; /* NULL in every column for a table without headings */
    size_t narrowest;    /* how far it shrinks before others must; 0 means not at all */
    bool hidden;
    bool align_right;
    bool keeps_end; /* cut it in the middle: like names differ in their last letters */
};

struct table {
    const struct column *columns;
    size_t column_count;
    struct strings cells;
    ARRAY(enum style) styles; /* of each cell */
};

#define TABLE_OF(array) ((struct table){.columns = (array), .column_count = COUNT_OF(array)})

/* Adds the next cell, row by row, hidden columns included. */
void table_cell(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void table_styled_cell(struct table *table, enum style style, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* The last columns shrink first. A width of 0 cuts nothing. */
void table_print(const struct table *table, struct console *console, size_t width);
void table_free(struct table *table);

/* The width that a table should fit: the terminal's; 0, for any, in a pipe or with -o wide. */
size_t width_for_table(const struct console *console, enum output_format format);

#endif
