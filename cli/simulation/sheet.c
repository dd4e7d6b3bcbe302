#include "cli/simulation/sheet.h"

#include "base/text.h"

#define NO_BREAK_SPACE "\xc2\xa0"

static size_t blank_length(const char *at)
{
    if (*at == ' ' || *at == '\t')
        return 1;
    return text_starts_with(at, NO_BREAK_SPACE) ? strlen(NO_BREAK_SPACE) : 0;
}

static char *trimmed(const char *at)
{
    while (blank_length(at))
        at += blank_length(at);
    size_t kept = 0;
    for (size_t i = 0; at[i];) {
        size_t blank = blank_length(at + i);
        i += blank ? blank : 1;
        if (!blank)
            kept = i;
    }
    return xstrndup(at, kept);
}

static bool read_quoted(struct sheet *sheet, struct text *cell)
{
    for (const char *at = sheet->next + 1; *at; at++) {
        if (*at == '"' && *++at != '"') {
            sheet->next = at;
            return true;
        }
        sheet->lines_read += *at == '\n';
        text_append(cell, at, 1);
    }
    return false;
}

/* Stops at the separator or the line feed. NULL if its quote is never closed. */
static char *read_cell(struct sheet *sheet)
{
    struct text cell = {0};
    char *content = NULL;
    sheet->next += strspn(sheet->next, " ");
    if (*sheet->next != '"' || read_quoted(sheet, &cell)) {
        size_t length = strcspn(sheet->next, (const char[]){sheet->separator, '\n', '\0'});
        text_append(&cell, sheet->next, length);
        sheet->next += length;
        content = trimmed(text_string(&cell));
    }
    text_free(&cell);
    return content;
}

bool sheet_read_row(struct sheet *sheet, struct strings *cells, struct error *error)
{
    strings_free(cells);
    size_t line = ++sheet->lines_read;
    do {
        char *cell = read_cell(sheet);
        if (!cell)
            return FAIL(error, "line %zu, column %zu: its quote is never closed", line,
                        cells->count + 1);
        ARRAY_PUSH(cells, cell);
    } while (*sheet->next++ != '\n');
    while (cells->count && !*cells->items[cells->count - 1])
        free(cells->items[--cells->count]);
    return true;
}
