#include "queue/usage_report.h"

#include "queue/share/account.h"

enum {
    LONGEST_SUBMITTER = 256
};

struct strings engine_take_usage_news(struct engine *engine)
{
    struct strings namespaces = {0};
    for (struct account *account = engine->accounts; account; account = account->hh.next) {
        if (account->is_unreported)
            strings_add(&namespaces, account->space->name);
        account->is_unreported = false;
    }
    return namespaces;
}

static char *safe_submitter(const char *submitter)
{
    return submitter ? text_message(submitter, LONGEST_SUBMITTER) : NULL;
}

static struct usage_report copy_account(const struct account *account)
{
    struct usage_report report = {.usage = usage_copy(&account->usage)};
    ARRAY_EACH (use, &report.usage.days) {
        char *safe = safe_submitter(use->submitter);
        free(use->submitter);
        use->submitter = safe;
    }
    ARRAY_EACH (holding, &account->held) {
        char *safe = safe_submitter(holding->submitter);
        resources_add(&holdings_obtain(&report.held, holding->pool, safe)->amounts,
                      &holding->amounts, 1);
        free(safe);
    }
    return report;
}

struct usage_report engine_usage_report(const struct engine *engine, const char *ns, instant_t now,
                                        const struct usage_report *earlier)
{
    const struct account *account = account_find(engine, ns);
    struct usage_report report = account ? copy_account(account) : (struct usage_report){0};
    usage_accrue(&report.usage, &report.held, now, engine->config.half_life);
    usage_merge(&report.usage, &earlier->usage, engine->config.half_life);
    return report;
}

void engine_stop_meters(struct engine *engine, instant_t until)
{
    for (struct account *account = engine->accounts; account; account = account->hh.next) {
        account_accrue(engine, account);
        holdings_free(&account->held);
        account->is_metered = false;
        if (account->usage.as_of)
            usage_accrue(&account->usage, &account->held, until, engine->config.half_life);
    }
}

void engine_inherit_usage(struct engine *engine, const char *ns,
                          const struct usage_report *published, instant_t until)
{
    struct account *account = account_obtain(engine, ns);
    usage_inherit(&account->usage, &published->usage, engine->config.half_life);
    usage_accrue(&account->usage, &published->held, until, engine->config.half_life);
    account->saved_at = 0;
    account->save_at = until;
}

void usage_report_free(struct usage_report *report)
{
    usage_free(&report->usage);
    holdings_free(&report->held);
}
