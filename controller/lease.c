/*
 * Every write names the resourceVersion that was read, so of two rivals one wins. Clocks are never
 * compared between machines: a rival's Lease has run out when we have seen it unchanged for its
 * duration, and ours counts from before the renewal was sent.
 */
#include "controller/lease.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/text.h"
#include "kube/json.h"
#include "kube/timer.h"

#define LEASE_PATH LEASES_PATH "/" MUSTER_LEASE
#define LEASE_COMMITTED MUSTER_PREFIX "committed"
#define SHORTEST_TIMEOUT (2 * SECOND)

enum {
    LONGEST_IDENTITY = 253
};

struct lease {
    struct kube_client *client;
    struct lease_options options;
    char *identity;
    struct event *step;  /* the next read or renewal */
    struct event *doubt; /* at held_until */
    json_t *seen;        /* the Lease as last read or written; NULL if there is none */
    bool seen_is_ours;   /* and written by this process, so a renewal needs no read */
    /* These three are monotonic. */
    duration_t seen_since;
    duration_t sent_at;
    duration_t held_until;
    struct lease_term term;
    struct lease_term term_before;
    instant_t committed;
    char *trouble;       /* NULL unless it abstains */
    bool trouble_is_new; /* it has not been written */
    bool was_held;       /* these two are what `changed` last reported */
    bool had_rival;
    bool look_again; /* the read that is under way may be out of date */
    bool complained;
    bool idle;     /* no request is under way */
    bool retiring; /* start no more */
    bool stopped;  /* to be freed by the outstanding reply */
};

bool lease_is_held(const struct lease *lease)
{
    return clock_monotonic() < lease->held_until;
}

static bool names_us(const struct lease *lease)
{
    return field_is(lease->seen, "spec.holderIdentity", lease->identity);
}

bool lease_has_rival(const struct lease *lease)
{
    return field_text(lease->seen, "spec.holderIdentity") && !names_us(lease);
}

static void announce(struct lease *lease)
{
    bool held = lease_is_held(lease);
    if (held)
        timer_arm(lease->doubt, lease->held_until - clock_monotonic());
    bool has_rival = lease_has_rival(lease);
    if ((held == lease->was_held && has_rival == lease->had_rival) || lease->retiring)
        return;
    if (held && !lease->was_held)
        log_event(LOG_LEVEL_INFO, LOG_EVENT("leading"), "holding the Lease as %s", lease->identity);
    else if (!held && lease->was_held && !lease->trouble)
        log_event(LOG_LEVEL_WARN, LOG_EVENT("lease_lost"),
                  "no longer sure of the Lease; writes are paused");
    lease->was_held = held;
    lease->had_rival = has_rival;
    if (lease->options.changed)
        lease->options.changed(lease->options.context);
}

static void on_doubt(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    announce(context);
}

/* With the default duration: a renewal every 3 s, given 3 s, and a retry or a look every 1 s. */
static duration_t renewal_period(const struct lease *lease)
{
    return lease->options.duration / 5;
}

static duration_t look_period(const struct lease *lease)
{
    return lease->options.duration / 15;
}

static duration_t retry_period(const struct lease *lease)
{
    return MIN_OF(look_period(lease), SECOND);
}

static void send_request(struct lease *lease, enum kube_verb verb, const json_t *body,
                         kube_reply_fn *reply)
{
    struct kube_request request = {.verb = verb,
                                   .path = verb == KUBE_CREATE ? LEASES_PATH : LEASE_PATH,
                                   .body = body,
                                   .timeout = MAX_OF(renewal_period(lease), SHORTEST_TIMEOUT),
                                   .urgent = true};
    lease->idle = lease->look_again = false;
    lease->sent_at = clock_monotonic();
    kube_send(lease->client, &request, reply, lease);
}

/* False if the lease was stopped meanwhile, and is now gone. */
static bool accept_reply(struct lease *lease)
{
    lease->idle = true;
    if (!lease->stopped)
        return true;
    free(lease);
    return false;
}

static void remember(struct lease *lease, json_t *object)
{
    if (!json_equal(field(lease->seen, "spec"), field(object, "spec")))
        lease->seen_since = clock_monotonic();
    json_decref(lease->seen);
    lease->seen = json_incref(object);
}

/* Every change of hands counts a transition, and a Lease that is made anew has another UID. */
static void read_term(const struct lease *lease, struct lease_term *term)
{
    const char *uid = field_text(lease->seen, "metadata.uid");
    const char *committed = object_annotation(lease->seen, LEASE_COMMITTED);
    free(term->name);
    *term = (struct lease_term){.renewed = field_instant(lease->seen, "spec.renewTime")};
    if (uid && !lease_has_rival(lease))
        term->name = xasprintf("%s/%s/%" PRId64, lease->identity, uid,
                               field_integer(lease->seen, "spec.leaseTransitions", 0));
    if (committed && !instant_parse(committed, &term->committed))
        term->committed = INSTANT_NEVER;
}

static void retry_later(struct lease *lease, const struct kube_response *response)
{
    if (!lease->complained)
        log_warn("cannot reach the Lease, and will keep trying: %s", response->error.text);
    lease->complained = true;
    timer_arm(lease->step, retry_period(lease));
}

static void on_written(const struct kube_response *response, void *context)
{
    struct lease *lease = context;
    if (!accept_reply(lease))
        return;
    announce(lease); /* a lapse is reported even if this reply ends it */
    lease->seen_is_ours = kube_succeeded(response) && response->body;
    if (lease->seen_is_ours) {
        remember(lease, response->body);
        read_term(lease, &lease->term);
        lease->held_until = lease->trouble ? 0 : lease->sent_at + lease->options.duration * 2 / 3;
        lease->complained = false;
        timer_arm(lease->step, lease->trouble ? 0 : renewal_period(lease));
    } else if (response->status == 409 || response->status == 404) {
        /* Somebody else has been at it, or libcurl sent our write twice. A read will tell. */
        timer_arm(lease->step, lease_is_held(lease) ? 0 : retry_period(lease));
        lease->held_until = 0;
    } else {
        retry_later(lease, response);
    }
    announce(lease);
}

/* What was seen, or a new Lease, with `changes` made to its spec. Takes `changes`. */
static json_t *edited_lease(const struct lease *lease, json_t *changes)
{
    json_t *object = lease->seen ? json_deep_copy(lease->seen)
                                 : json_pack("{s:s, s:s, s:{s:s, s:s}}", "apiVersion",
                                             "coordination.k8s.io/v1", "kind", "Lease", "metadata",
                                             "name", MUSTER_LEASE, "namespace", MUSTER_NAMESPACE);
    if (!json_is_object(field(object, "spec")))
        json_object_set_new(object, "spec", json_object());
    json_object_update_new(field(object, "spec"), changes);
    return object;
}

static void claim(struct lease *lease)
{
    struct time_text now = instant_format(clock_now());
    json_t *changes =
        json_pack("{s:s, s:I, s:s}", "holderIdentity", lease->identity, "leaseDurationSeconds",
                  (json_int_t)(lease->options.duration / SECOND), "renewTime", now.text);
    if (!names_us(lease)) {
        int64_t before = field_integer(lease->seen, "spec.leaseTransitions", -1);
        json_object_set_new(changes, "acquireTime", json_string(now.text));
        json_object_set_new(changes, "leaseTransitions",
                            json_integer(before < INT32_MAX ? before + 1 : 0));
    }
    json_t *object = edited_lease(lease, changes);
    object_annotate(object, MUSTER_PREFIX "version", MUSTER_VERSION);
    object_annotate(object, LEASE_COMMITTED, instant_format(lease->committed).text);
    object_annotate(object, LEASE_TROUBLE, NULL);
    read_term(lease, &lease->term_before);
    send_request(lease, lease->seen ? KUBE_REPLACE : KUBE_CREATE, object, on_written);
    json_decref(object);
}

static void on_resigned(const struct kube_response *response, void *context)
{
    struct lease *lease = context;
    if (!accept_reply(lease))
        return;
    if (!kube_succeeded(response)) {
        lease->trouble_is_new = true;
        if (lease->retiring)
            log_warn("cannot hand the Lease back, so it will run out: %s", response->error.text);
    }
    timer_arm(lease->step, retry_period(lease));
}

/* renewTime stays, to tell readers since when nobody has been in charge. */
static void resign(struct lease *lease)
{
    json_t *object = edited_lease(lease, names_us(lease) ? json_pack("{s:s, s:i}", "holderIdentity",
                                                                     "", "leaseDurationSeconds", 1)
                                                         : json_object());
    object_annotate(object, LEASE_TROUBLE, lease->trouble);
    if (lease->seen_is_ours)
        object_annotate(object, LEASE_COMMITTED, instant_format(lease->committed).text);
    lease->seen_is_ours = lease->trouble_is_new = false;
    send_request(lease, lease->seen ? KUBE_REPLACE : KUBE_CREATE, object, on_resigned);
    json_decref(object);
}

/* Nobody else holds it. */
static void use_vacancy(struct lease *lease)
{
    if (!lease->trouble)
        claim(lease);
    else if (names_us(lease) || lease->trouble_is_new ||
             !object_annotation(lease->seen, LEASE_TROUBLE))
        resign(lease);
    else
        timer_arm(lease->step, retry_period(lease));
}

/* Until when a rival may believe that it holds the Lease as last seen; monotonic. */
static duration_t rival_term_end(const struct lease *lease)
{
    if (!lease_has_rival(lease))
        return 0;
    int64_t seconds =
        field_integer(lease->seen, "spec.leaseDurationSeconds", lease->options.duration / SECOND);
    return lease->seen_since + MAX_OF(MIN_OF(seconds, INT32_MAX), 0) * SECOND;
}

static void on_read(const struct kube_response *response, void *context)
{
    struct lease *lease = context;
    if (!accept_reply(lease) || lease->retiring)
        return;
    bool missing = response->status == 404;
    if (!missing && !(kube_succeeded(response) && response->body)) {
        retry_later(lease, response);
        return;
    }
    if (!missing)
        remember(lease, response->body);
    if (missing || !names_us(lease))
        lease->held_until = 0;
    /* Deleting a rival's Lease does not end its term: it has yet to find out. */
    duration_t left = rival_term_end(lease) - clock_monotonic();
    if (left > 0) {
        lease->complained = false;
        timer_arm(lease->step, lease->look_again ? 0 : MIN_OF(left, look_period(lease)));
    } else {
        if (missing)
            remember(lease, NULL);
        use_vacancy(lease);
    }
    announce(lease);
}

static void on_step(evutil_socket_t socket, short what, void *context)
{
    (void)socket;
    (void)what;
    struct lease *lease = context;
    if (lease->retiring)
        return;
    if (lease->seen_is_ours)
        use_vacancy(lease);
    else
        send_request(lease, KUBE_GET, NULL, on_read);
}

static void step_now(struct lease *lease)
{
    if (lease->idle)
        timer_arm(lease->step, 0);
    else
        lease->look_again = true;
}

void lease_look_now(struct lease *lease)
{
    if (lease_has_rival(lease))
        step_now(lease);
}

const struct lease_term *lease_term(const struct lease *lease)
{
    return &lease->term;
}

const struct lease_term *lease_term_before(const struct lease *lease)
{
    return &lease->term_before;
}

void lease_note_commit(struct lease *lease, instant_t committed)
{
    lease->committed = committed;
}

void lease_abstain(struct lease *lease, const char *trouble)
{
    if (text_equal(lease->trouble, trouble))
        return;
    replace_string(&lease->trouble, trouble);
    lease->trouble_is_new = true;
    lease->held_until = 0;
    step_now(lease);
    announce(lease);
}

void lease_stand(struct lease *lease, const char *identity)
{
    free(lease->identity);
    lease->identity = text_message(identity, LONGEST_IDENTITY);
    replace_string(&lease->trouble, NULL);
    step_now(lease);
}

struct lease *lease_start(struct kube_client *client, const struct lease_options *options)
{
    struct lease *lease = NEW(struct lease);
    lease->client = client;
    lease->options = *options;
    if (!options->duration)
        lease->options.duration = LEASE_DURATION;
    lease->identity = text_message(options->identity, LONGEST_IDENTITY);
    lease->idle = true;
    lease->step = evtimer_new(kube_client_loop(client), on_step, lease);
    lease->doubt = evtimer_new(kube_client_loop(client), on_doubt, lease);
    timer_arm(lease->step, 0);
    return lease;
}

void lease_release(struct lease *lease)
{
    lease->retiring = true;
    kube_client_run_until(lease->client, &lease->idle);
    lease->held_until = 0;
    if (!lease->seen_is_ours)
        return;
    resign(lease);
    kube_client_run_until(lease->client, &lease->idle);
}

void lease_stop(struct lease *lease)
{
    if (!lease)
        return;
    event_free(lease->step);
    event_free(lease->doubt);
    json_decref(lease->seen);
    free(lease->identity);
    free(lease->trouble);
    free(lease->term.name);
    free(lease->term_before.name);
    lease->stopped = true;
    if (lease->idle)
        free(lease);
}
