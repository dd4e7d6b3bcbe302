/* The tables that the terminal and the page of `muster usage` share. */
#ifndef MUSTER_CLI_USAGE_TABLES_H
#define MUSTER_CLI_USAGE_TABLES_H

#include "cli/table.h"
#include "cli/usage_view.h"

enum {
    MOST_USAGE_COLUMNS = 8
};

/* A table with the columns that it points to. Free the table, and do not move the whole. */
struct usage_table {
    struct column columns[MOST_USAGE_COLUMNS];
    struct table table;
};

/* In these two, `console` draws the bars; NULL leaves them out. */
void totals_table(struct usage_table *into, const struct usage_totals *totals,
                  const struct console *console);
void budgets_table(struct usage_table *into, const struct usage_question *question,
                   const struct console *console);
void other_teams_table(struct usage_table *into, const struct usage_question *question);

/* What a total is called in one dimension other than the day. */
const char *total_name(const struct usage_total *total, enum dimension dimension);

/* In the period that is running now. */
double budget_spent(const struct team_usage *team, const struct budget_report *budget,
                    instant_t now);

/* "2,410 GPU-hours from 2026-01-01 to 2026-01-31 (UTC)". The caller frees it. */
char *usage_headline(const struct usage_totals *totals, struct days days);

#endif
