#include "controller/opinions/extenders.h"

#include "base/log.h"
#include "controller/opinions/consultation.h"
#include "kube/extender/server.h"
#include "kube/timer.h"

#define LEAST_TIME_BETWEEN_WARNINGS MINUTE

enum {
    CONNECTIONS = 4
};

struct contact {
    struct extender_link link; /* first, so that on_answered can find the rest */
    struct extenders *extenders;
    instant_t warned_at;
};

struct extenders {
    struct engine *engine;
    struct event *wake;
    struct event *timer;
    struct node_shelf *shelf; /* NULL unless some extender is sent whole Nodes */
    struct contact *contacts; /* in the order of the configuration */
    size_t count;
};

static void on_answered(struct extender_link *link, struct extender_question *question,
                        struct extender_answer *answer, const char *trouble)
{
    struct contact *contact = (struct contact *)link;
    instant_t now = clock_now();
    if (trouble && now - contact->warned_at >= LEAST_TIME_BETWEEN_WARNINGS) {
        log_warn("scheduler extender %s failed on a pod of %s: %s", link->extender->name,
                 question->pod.ns, trouble);
        contact->warned_at = now;
    }
    engine_put_answer(contact->extenders->engine, question, answer, now);
    event_active(contact->extenders->wake, EV_TIMEOUT, 0);
}

static bool open_link(struct extender_link *link, struct error *error)
{
    link->config = extender_server_config(link->extender, error);
    if (!link->config)
        return false;
    link->transport =
        transport_create(link->loop, link->config, "musterd/" MUSTER_VERSION, CONNECTIONS, error);
    if (!link->transport)
        return FAIL(error, "urlPrefix: must be an http:// or https:// address");
    return credentials_refresh(&link->credentials, &link->config->user, error) ||
           FAIL_IN(error, "tlsConfig");
}

static bool add_contact(struct extenders *extenders, const struct scheduler_extender *extender,
                        struct kube_client *client, struct error *error)
{
    struct contact *contact = &extenders->contacts[extenders->count++];
    *contact = (struct contact){
        .link = {.extender = extender, .loop = kube_client_loop(client), .answered = on_answered},
        .extenders = extenders};
    if (!extender->filter_verb && !extender->prioritize_verb)
        return true;
    if (!extender->knows_nodes && !extenders->shelf)
        extenders->shelf = node_shelf_start(client);
    contact->link.shelf = extender->knows_nodes ? NULL : extenders->shelf;
    return open_link(&contact->link, error) ||
           FAIL_IN(error, "extenders[%zu]", extenders->count - 1);
}

static void on_timer(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    const struct extenders *extenders = context;
    event_active(extenders->wake, EV_TIMEOUT, 0);
}

struct extenders *extenders_start(struct kube_client *client, struct engine *engine,
                                  struct event *wake, struct error *error)
{
    const struct scheduler_config *config = engine_consult_extenders(engine);
    struct extenders *extenders = NEW(struct extenders);
    extenders->engine = engine;
    extenders->wake = wake;
    extenders->timer = evtimer_new(kube_client_loop(client), on_timer, extenders);
    extenders->contacts = xcalloc(config->extenders.count + 1, sizeof *extenders->contacts);
    ARRAY_EACH (extender, &config->extenders) {
        if (!add_contact(extenders, extender, client, error)) {
            extenders_stop(extenders);
            return NULL;
        }
    }
    return extenders;
}

void extenders_stop(struct extenders *extenders)
{
    if (!extenders)
        return;
    for (size_t i = 0; i < extenders->count; i++) {
        struct extender_link *link = &extenders->contacts[i].link;
        consultations_abandon(link);
        transport_destroy(link->transport);
        credentials_free(&link->credentials);
        kube_config_destroy(link->config);
    }
    node_shelf_stop(extenders->shelf);
    event_free(extenders->timer);
    free(extenders->contacts);
    free(extenders);
}

void extenders_poke(struct extenders *extenders)
{
    instant_t now = clock_now();
    struct extender_questions questions = engine_take_questions(extenders->engine, now);
    ARRAY_EACH (question, &questions)
        consultation_start(&extenders->contacts[question->extender].link, question);
    if (questions.ask_again_at == INSTANT_NEVER)
        evtimer_del(extenders->timer);
    else
        timer_arm(extenders->timer, MAX_OF(questions.ask_again_at - now, 0));
    ARRAY_FREE(&questions);
}
