/* A web page in one file: no script, and nothing to load. Every text given here is escaped. */
#ifndef MUSTER_CLI_PAGE_PAGE_H
#define MUSTER_CLI_PAGE_PAGE_H

#include "cli/table.h"

struct page {
    struct text html;
};

struct page page_begin(const char *title);

/* Safe between tags and in a quoted attribute. */
void page_text(struct page *page, const char *text);

/* The text inside a tag such as "h2" or "p". */
void page_element(struct page *page, const char *tag, const char *text);
void page_table(struct page *page, const struct table *table);

/* Ends the page and frees it. The error names the file. */
bool page_save(struct page *page, const char *path, struct error *error);

#endif
