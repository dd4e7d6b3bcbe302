#include "kube/api/comparison.h"

#include "kube/api/pager.h"
#include "kube/timer.h"

struct comparison {
    struct comparison_plan plan;
    char *path;
    struct catalog listed;
    struct catalog mentioned;
    struct pager pager;
    struct event *verdict;
    struct event *failure; /* since a pager cannot be freed from its own callback */
};

/* With this as its listener, a catalog fetches only metadata and parses nothing. */
static void ignore(const struct kube_identity *identity, void *context)
{
    (void)identity, (void)context;
}

static void on_verdict(evutil_socket_t socket, short what, void *context)
{
    (void)socket, (void)what;
    const struct comparison *comparison = context;
    const struct comparison_plan *plan = &comparison->plan;
    plan->done(catalog_tell_differences(plan->catalog, &comparison->listed, &comparison->mentioned),
               plan->context);
}

static void on_listed(const struct kube_response *response, void *context)
{
    const struct comparison *comparison = context;
    if (kube_succeeded(response))
        timer_arm(comparison->verdict, comparison->plan.grace);
    else
        timer_arm(comparison->failure, 0);
}

static void on_failure(evutil_socket_t socket, short what, void *context)
{
    (void)socket, (void)what;
    const struct comparison *comparison = context;
    comparison->plan.done(-1, comparison->plan.context);
}

struct comparison *comparison_start(const struct comparison_plan *plan)
{
    struct comparison *comparison = NEW(struct comparison);
    struct event_base *loop = kube_client_loop(plan->client);
    *comparison = (struct comparison){.plan = *plan,
                                      .path = xstrdup(plan->path),
                                      .listed.listener.touched = ignore,
                                      .mentioned.listener.touched = ignore,
                                      .verdict = evtimer_new(loop, on_verdict, comparison),
                                      .failure = evtimer_new(loop, on_failure, comparison)};
    comparison->pager = (struct pager){.client = plan->client,
                                       .path = comparison->path,
                                       .catalog = &comparison->listed,
                                       .done = on_listed,
                                       .context = comparison};
    pager_start(&comparison->pager);
    return comparison;
}

void comparison_note_event(struct comparison *comparison, struct span object)
{
    catalog_put(&comparison->mentioned, object, (struct span){0});
}

void comparison_free(struct comparison *comparison)
{
    if (!comparison)
        return;
    pager_free(&comparison->pager);
    catalog_free(&comparison->listed);
    catalog_free(&comparison->mentioned);
    event_free(comparison->verdict);
    event_free(comparison->failure);
    free(comparison->path);
    free(comparison);
}
