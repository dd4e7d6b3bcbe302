/* Traces in CSV. The header may follow a title, and decides the separator and the columns. */
#include <strings.h>

#include "base/text.h"
#include "cli/simulation/formats.h"
#include "cli/simulation/sheet.h"
#include "cli/simulation/values.h"

#define SEPARATORS ",;\t|"

enum {
    MOST_TITLE_LINES = 50,
    MOST_GPUS = 100000000,
};

enum meaning {
    NAME,
    NAMESPACE,
    SUBMIT,
    DURATION,
    GPUS,
    RUNTIME,
    PRIORITY,
    PREEMPTIBLE,
    UNUSED,
};

static const struct heading {
    const char *name;
    bool required;
    bool numeric;
} headings[UNUSED] = {
    [NAME] = {"name"},
    [NAMESPACE] = {"namespace"},
    [SUBMIT] = {"submit", .required = true, .numeric = true},
    [DURATION] = {"duration", .required = true, .numeric = true},
    [GPUS] = {"gpus", .required = true, .numeric = true},
    [RUNTIME] = {"runtime", .numeric = true},
    [PRIORITY] = {"priority", .numeric = true},
    [PREEMPTIBLE] = {"preemptible"},
};

struct reader {
    struct sheet sheet;
    struct trace *trace;
    struct strings cells;
    size_t width;             /* of the header */
    size_t column_of[UNUSED]; /* from 1; 0 if there is none */
};

static enum meaning meaning_of(const char *heading)
{
    enum meaning meaning = NAME;
    while (meaning < UNUSED && strcasecmp(heading, headings[meaning].name) != 0)
        meaning++;
    return meaning;
}

static size_t count_headings(struct sheet sheet)
{
    struct strings cells = {0};
    struct error ignored;
    size_t count = 0;
    if (sheet_read_row(&sheet, &cells, &ignored)) {
        ARRAY_EACH (cell, &cells)
            count += meaning_of(*cell) != UNUSED;
    }
    strings_free(&cells);
    return count;
}

/* The first line that names two of our columns. */
static bool find_header(const char *text, struct sheet *sheet)
{
    for (size_t line = 0; *text && line < MOST_TITLE_LINES; line++) {
        for (const char *separator = SEPARATORS; *separator; separator++) {
            *sheet = (struct sheet){text, line, *separator};
            if (count_headings(*sheet) >= 2)
                return true;
        }
        text += strcspn(text, "\n") + 1;
    }
    return false;
}

bool csv_is_trace(const char *text)
{
    struct sheet sheet;
    return find_header(text, &sheet);
}

static bool read_header(struct reader *reader, struct error *error)
{
    size_t line = reader->sheet.lines_read + 1;
    if (!sheet_read_row(&reader->sheet, &reader->cells, error))
        return false;
    reader->width = reader->cells.count;
    for (size_t column = 1; column <= reader->width; column++) {
        const char *heading = reader->cells.items[column - 1];
        enum meaning meaning = meaning_of(heading);
        if (meaning != UNUSED && reader->column_of[meaning])
            return FAIL(error, "line %zu, column %zu: there is already a column %s", line, column,
                        headings[meaning].name);
        if (meaning != UNUSED)
            reader->column_of[meaning] = column;
        else if (*heading)
            ARRAY_PUSH(&reader->trace->warnings,
                       xasprintf("column %zu (%.40s) is not used", column, heading));
    }
    for (enum meaning meaning = NAME; meaning < UNUSED; meaning++) {
        if (headings[meaning].required && !reader->column_of[meaning])
            return FAIL(error, "line %zu: the header has no column %s", line,
                        headings[meaning].name);
    }
    return true;
}

/* NULL if it is empty or missing. */
static const char *cell_of(const struct reader *reader, enum meaning meaning)
{
    size_t column = reader->column_of[meaning];
    const char *cell =
        column && column <= reader->cells.count ? reader->cells.items[column - 1] : "";
    return *cell ? cell : NULL;
}

static bool read_value(enum meaning meaning, const char *cell, struct trace_job *job,
                       struct error *error)
{
    int64_t whole = 0;
    bool ok = true;
    switch (meaning) {
    case SUBMIT:
        return value_instant(cell, &job->submitted, error);
    case DURATION:
        return value_duration(cell, &job->duration, error);
    case RUNTIME:
        return value_duration(cell, &job->declared, error);
    case PREEMPTIBLE:
        return value_truth(cell, &job->preemptible, error);
    case GPUS:
        ok = value_whole(cell, 0, MOST_GPUS, &whole, error);
        job->gpus = (uint32_t)whole;
        break;
    case PRIORITY:
        ok = value_whole(cell, INT32_MIN, INT32_MAX, &whole, error);
        job->priority = (int32_t)whole;
        break;
    case NAME:
    case NAMESPACE:
    case UNUSED:
        break;
    }
    return ok;
}

static bool read_cell(const struct reader *reader, enum meaning meaning, struct trace_job *job,
                      struct error *error)
{
    const char *cell = cell_of(reader, meaning);
    if (!cell)
        return !headings[meaning].required || FAIL(error, "it is empty");
    /* Spreadsheets use semicolons where the comma is the decimal mark, and the point is not. */
    if (headings[meaning].numeric && reader->sheet.separator == ';' &&
        value_may_be_grouped(cell, '.'))
        return FAIL(error,
                    "\"%s\" could mean two numbers; write it with no thousands separator, "
                    "or with a fourth decimal",
                    cell);
    return read_value(meaning, cell, job, error);
}

/* No Job's name or namespace has a capital letter. */
static bool is_row_of_totals(const struct strings *cells)
{
    static const char *const labels[] = {"Total", "TOTAL", "Grand Total", "Sum"};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (strings_contain(cells, labels[i]))
            return true;
    }
    return false;
}

static bool read_row(struct reader *reader, struct error *error)
{
    struct trace_job job = {.line = reader->sheet.lines_read + 1};
    if (!sheet_read_row(&reader->sheet, &reader->cells, error))
        return false;
    if (!reader->cells.count)
        return true;
    if (is_row_of_totals(&reader->cells)) {
        reader->trace->skipped_rows++;
        ARRAY_PUSH(&reader->trace->warnings,
                   xasprintf("left out line %zu, a row of totals", job.line));
        return true;
    }
    if (reader->cells.count > reader->width)
        return FAIL(error, "line %zu, column %zu: the header has only %zu columns", job.line,
                    reader->cells.count, reader->width);
    for (enum meaning meaning = NAME; meaning < UNUSED; meaning++) {
        if (!read_cell(reader, meaning, &job, error))
            return FAIL_IN(error, "line %zu, column %zu (%s)", job.line, reader->column_of[meaning],
                           headings[meaning].name);
    }
    job.name = xstrdup(cell_of(reader, NAME));
    trace_add_job(reader->trace, job, cell_of(reader, NAMESPACE));
    return true;
}

bool csv_read_trace(const char *text, struct trace *trace, struct error *error)
{
    struct reader reader = {.trace = trace};
    bool ok = (find_header(text, &reader.sheet) || FAIL(error, "there is no header")) &&
              read_header(&reader, error);
    while (ok && *reader.sheet.next)
        ok = read_row(&reader, error);
    strings_free(&reader.cells);
    return ok;
}
