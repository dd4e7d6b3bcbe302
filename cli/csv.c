#include "cli/csv.h"

#define FORMULA_SIGNS "=+-@"

/* Where the separator is the semicolon, a spreadsheet would start a new cell after one. */
static void add_text(struct text *line, const char *cell)
{
    bool quoted = strpbrk(cell, ",\";") != NULL;
    bool at_start = true;
    text_add(line, quoted ? "\"" : "");
    for (const char *at = cell; *at; at++) {
        if (at_start && strchr(FORMULA_SIGNS, at[strspn(at, " \"")]) && at[strspn(at, " \"")])
            text_add(line, "'");
        text_add(line, *at == '"' ? "\"" : "");
        text_append(line, at, 1);
        at_start = *at == ';';
    }
    text_add(line, quoted ? "\"" : "");
}

/* NULL cells stand for the headings. */
static void print_row(const struct table *table, char *const *cells, struct console *console)
{
    struct text line = {0};
    const char *separator = "";
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        if (column->hidden)
            continue;
        text_add(&line, separator);
        separator = ",";
        if (cells && !column->align_right)
            add_text(&line, cells[i]);
        else
            text_add(&line, cells ? cells[i] : column->heading);
    }
    console_line(console, "%s", text_string(&line));
    text_free(&line);
}

void csv_print(const struct table *table, struct console *console)
{
    print_row(table, NULL, console);
    for (size_t i = 0; i < table->cells.count; i += table->column_count)
        print_row(table, table->cells.items + i, console);
}
