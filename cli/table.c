#include "cli/table.h"

#define ELLIPSIS "..."

enum {
    GAP = 2,
    NARROWEST = 9,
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

PRINTF_LIKE(3, 0)
static void push_cell(struct table *table, enum style style, const char *format, va_list arguments)
{
    struct text cell = {0};
    text_vprintf(&cell, format, arguments);
    ARRAY_PUSH(&table->cells, text_message(text_string(&cell), LONGEST_CELL));
    ARRAY_PUSH(&table->styles, style);
    text_free(&cell);
}

void table_cell(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    push_cell(table, STYLE_PLAIN, format, arguments);
    va_end(arguments);
}

void table_styled_cell(struct table *table, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    push_cell(table, style, format, arguments);
    va_end(arguments);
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

/* Returns by how much the table is still too wide. */
static size_t shrink(const struct table *table, size_t *widths, size_t excess, bool at_any_cost)
{
    for (size_t i = table->column_count; i-- > 0;) {
        const struct column *column = &table->columns[i];
        size_t least = at_any_cost ? MIN_OF(column->narrowest, NARROWEST) : column->narrowest;
        if (column->hidden || !least || widths[i] <= least)
            continue;
        size_t cut = MIN_OF(excess, widths[i] - least);
        widths[i] -= cut;
        excess -= cut;
    }
    return excess;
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
    if (limit && total > limit)
        shrink(table, widths, shrink(table, widths, total - limit, false), true);
    return widths;
}

static void print_cell(struct console *console, const struct column *column, size_t width,
                       enum style style, const char *cell)
{
    size_t length = count_characters(cell);
    if (length <= width) {
        console_span(console, style, "%s", cell);
        return;
    }
    size_t kept = width - strlen(ELLIPSIS);
    size_t tail = column->keeps_end ? kept / 2 : 0;
    console_span(console, style, "%.*s" ELLIPSIS "%s",
                 (int)(skip_characters(cell, kept - tail) - cell), cell,
                 skip_characters(cell, length - tail));
}

/* NULL cells stand for the headings. Padding is put off, so that no line ends in it. */
static void print_row(const struct table *table, const size_t *widths, char *const *cells,
                      struct console *console)
{
    size_t owed = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        if (column->hidden)
            continue;
        const char *cell = cells ? cells[i] : column->heading;
        size_t length = count_characters(cell);
        size_t padding = widths[i] - MIN_OF(length, widths[i]);
        owed += column->align_right ? padding : 0;
        if (length) {
            enum style style =
                cells ? table->styles.items[&cells[i] - table->cells.items] : STYLE_BOLD;
            console_span(console, STYLE_PLAIN, "%*s", (int)owed, "");
            print_cell(console, column, widths[i], style, cell);
            owed = 0;
        }
        owed += (column->align_right ? 0 : padding) + GAP;
    }
    console_end_line(console);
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
    ARRAY_FREE(&table->styles);
}

size_t width_for_table(const struct console *console, enum output_format format)
{
    return format == OUTPUT_WIDE ? 0 : console->width;
}
