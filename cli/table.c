#include "cli/table.h"

#define ELLIPSIS "..."

enum {
    GAP = 2,
    LONGEST_CELL = 2048,
};

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static size_t count_characters(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += !continues_character(*text);
    return count;
}

static const char *skip_characters(const char *text, size_t count)
{
    for (; count && *text; count--) {
        text++;
        while (continues_character(*text))
            text++;
    }
    return text;
}

void table_cell(struct table *table, const char *format, ...)
{
    struct text cell = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&cell, format, arguments);
    va_end(arguments);
    ARRAY_PUSH(&table->cells, text_message(text_string(&cell), LONGEST_CELL));
    text_free(&cell);
}

static size_t natural_width(const struct table *table, size_t column)
{
    const char *heading = table->columns[column].heading;
    size_t width = heading ? strlen(heading) : 0;
    for (size_t i = column; i < table->cells.count; i += table->column_count) {
        size_t length = count_characters(table->cells.items[i]);
        width = MAX_OF(width, length);
    }
    return width;
}

static size_t *choose_widths(const struct table *table, size_t limit)
{
    size_t *widths = xcalloc(table->column_count, sizeof *widths);
    size_t total = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        widths[i] = natural_width(table, i);
        if (!table->columns[i].hidden)
            total += widths[i] + (total ? GAP : 0);
    }
    for (size_t i = table->column_count; limit && total > limit && i-- > 0;) {
        const struct column *column = &table->columns[i];
        if (column->hidden || !column->narrowest || widths[i] <= column->narrowest)
            continue;
        size_t cut = MIN_OF(total - limit, widths[i] - column->narrowest);
        widths[i] -= cut;
        total -= cut;
    }
    return widths;
}

static void add_cell(struct text *line, const struct column *column, size_t width, const char *cell)
{
    size_t length = count_characters(cell);
    if (length <= width) {
        int padding = (int)(width - length);
        text_printf(line, "%*s%s%*s", column->align_right ? padding : 0, "", cell,
                    column->align_right ? 0 : padding, "");
        return;
    }
    size_t kept = width - strlen(ELLIPSIS);
    size_t tail = column->keeps_end ? kept / 2 : 0;
    text_append(line, cell, (size_t)(skip_characters(cell, kept - tail) - cell));
    text_printf(line, ELLIPSIS "%s", skip_characters(cell, length - tail));
}

/* NULL cells stand for the headings. */
static void print_row(const struct table *table, const size_t *widths, char *const *cells,
                      struct console *console)
{
    struct text line = {0};
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        if (column->hidden)
            continue;
        add_cell(&line, column, widths[i], cells ? cells[i] : column->heading);
        text_printf(&line, "%*s", GAP, "");
    }
    size_t length = line.length;
    while (length && line.bytes[length - 1] == ' ')
        length--;
    console_line(console, "%.*s", (int)length, text_string(&line));
    text_free(&line);
}

void table_print(const struct table *table, struct console *console, size_t width)
{
    size_t *widths = choose_widths(table, width);
    if (table->columns[0].heading)
        print_row(table, widths, NULL, console);
    for (size_t i = 0; i < table->cells.count; i += table->column_count)
        print_row(table, widths, table->cells.items + i, console);
    free(widths);
}

void table_free(struct table *table)
{
    strings_free(&table->cells);
}
