/* The list is parsed node by node as it arrives, so that a large cluster's does not stall the loop.
 */
#include "controller/opinions/load_poller.h"

#include "base/log.h"
#include "kube/api/scan.h"
#include "kube/api/stream.h"
#include "kube/json.h"
#include "kube/node_metrics.h"
#include "kube/timer.h"

#define SHORTEST_SHELF_LIFE (3 * MINUTE) /* metrics-server may itself scrape only once a minute */
#define TIMEOUT (30 * SECOND)

enum {
    POLLS_IN_A_SHELF_LIFE = 3,
    MOST_READINGS = 100000,
};

struct load_poller {
    struct kube_client *client;
    struct engine *engine;
    duration_t every;
    struct load_terms terms;
    struct event *timer;
    struct kube_exchange *list; /* while one is under way */
    struct framer framer;
    struct load_readings readings;
    bool is_failing;
    size_t nodes_known;
};

static bool on_item(struct span item, void *context, struct error *error)
{
    struct load_poller *poller = context;
    json_t *object = json_read_served(item.start, item.length, NULL);
    struct error why;
    if (!decode_node_metrics(object, &poller->readings, &why))
        log_debug("a node's load cannot be read: %s", why.text);
    json_decref(object);
    return poller->readings.count <= MOST_READINGS || FAIL(error, "the list is too long");
}

static bool on_piece(const char *bytes, size_t length, void *context, struct error *error)
{
    struct load_poller *poller = context;
    return framer_feed(&poller->framer, bytes, length, error);
}

static void tell_engine(struct load_poller *poller, const struct load_readings *readings)
{
    size_t known = engine_put_loads(poller->engine, readings, &poller->terms, clock_now());
    if (known && !poller->nodes_known)
        log_info("steering by the load of %zu node%s", known, text_plural(known));
    else if (!known && poller->nodes_known)
        log_warn("no node's load is fresh; placing without it");
    poller->nodes_known = known;
}

static void on_listed(const struct kube_response *response, void *context)
{
    struct load_poller *poller = context;
    poller->list = NULL;
    if (!kube_succeeded(response) && !poller->is_failing)
        log_warn("cannot read the nodes' load from the metrics API: %s", response->error.text);
    poller->is_failing = !kube_succeeded(response);
    tell_engine(poller, &poller->readings);
    load_readings_free(&poller->readings);
    framer_reset(&poller->framer);
}

static void on_timer(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct load_poller *poller = context;
    tell_engine(poller, &(struct load_readings){0});
    if (!poller->list)
        poller->list = kube_stream_open(poller->client, NODE_METRICS_PATH, NULL, TIMEOUT, on_piece,
                                        on_listed, poller);
    timer_arm(poller->timer, poller->every);
}

struct load_poller *load_poller_start(struct kube_client *client, struct engine *engine,
                                      const struct load_options *options)
{
    if (!options->every)
        return NULL;
    struct load_poller *poller = NEW(struct load_poller);
    duration_t shelf_life = MAX_OF(POLLS_IN_A_SHELF_LIFE * options->every, SHORTEST_SHELF_LIFE);
    *poller = (struct load_poller){
        .client = client,
        .engine = engine,
        .every = options->every,
        .terms = {options->hot_percent, shelf_life},
        .timer = evtimer_new(kube_client_loop(client), on_timer, poller),
        .framer = {.frame_depth = 2, .found = on_item, .context = poller},
    };
    timer_arm(poller->timer, 0);
    return poller;
}

void load_poller_stop(struct load_poller *poller)
{
    if (!poller)
        return;
    if (poller->list)
        kube_stream_cancel(poller->list);
    event_free(poller->timer);
    framer_reset(&poller->framer);
    load_readings_free(&poller->readings);
    free(poller);
}
