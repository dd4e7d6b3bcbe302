#include "cli/page/page.h"

#include <errno.h>
#include <stdio.h>

enum {
    LONGEST_TEXT = 2048
};

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 15px/1.5 system-ui, sans-serif; max-width: 960px; margin: 2em auto;"
    " padding: 0 1em; overflow-wrap: break-word }\n"
    "h2 { font-size: 1.1em; margin: 1.8em 0 .3em }\n"
    ".wide { overflow-x: auto }\n"
    "svg { width: 100%; min-width: 640px; font-size: 13px; fill: currentColor }\n"
    "line { stroke: #8885 }\n"
    "line.ceiling { stroke: currentColor; stroke-dasharray: 5 4 }\n"
    ".legend span { display: inline-block; margin-right: 1.2em; max-width: 100% }\n"
    ".legend i { display: inline-block; width: .8em; height: .8em; margin-right: .4em }\n"
    "table { border-collapse: collapse; width: 100% }\n"
    "th { font-size: .8em }\n"
    "th, td { padding: .25em .6em; text-align: left; border-bottom: 1px solid #8885 }\n"
    ".number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }\n"
    "</style>\n";

struct page page_begin(const char *title)
{
    struct page page = {0};
    text_add(&page.html, head);
    page_element(&page, "title", title);
    page_element(&page, "h1", title);
    return page;
}

void page_text(struct page *page, const char *text)
{
    char *safe = text_message(text, LONGEST_TEXT);
    for (const char *at = safe; *at; at++) {
        if (strchr("&<>\"'", *at))
            text_printf(&page->html, "&#%d;", *at);
        else
            text_append(&page->html, at, 1);
    }
    free(safe);
}

void page_element(struct page *page, const char *tag, const char *text)
{
    text_printf(&page->html, "<%s>", tag);
    page_text(page, text);
    text_printf(&page->html, "</%s>\n", tag);
}

/* NULL cells stand for the headings. */
static void add_row(struct page *page, const struct table *table, char *const *cells)
{
    const char *tag = cells ? "td" : "th";
    text_add(&page->html, "<tr>");
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        if (column->hidden)
            continue;
        text_printf(&page->html, "<%s%s>", tag, column->align_right ? " class=\"number\"" : "");
        page_text(page, cells ? cells[i] : column->heading);
        text_printf(&page->html, "</%s>", tag);
    }
    text_add(&page->html, "</tr>\n");
}

void page_table(struct page *page, const struct table *table)
{
    text_add(&page->html, "<div class=\"wide\"><table>\n");
    if (table->columns[0].heading)
        add_row(page, table, NULL);
    for (size_t i = 0; i < table->cells.count; i += table->column_count)
        add_row(page, table, table->cells.items + i);
    text_add(&page->html, "</table></div>\n");
}

bool page_save(struct page *page, const char *path, struct error *error)
{
    text_add(&page->html, "</html>\n");
    FILE *file = fopen(path, "we");
    bool ok = file && fputs(text_string(&page->html), file) != EOF;
    if (file && fclose(file) != 0)
        ok = false;
    if (!ok)
        error_format(error, "cannot write %s: %s", path, strerror(errno));
    text_free(&page->html);
    return ok;
}
