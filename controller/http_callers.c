/* Connections are closed only from events of our own, never from under one of evhttp's callbacks.
 */
#include "controller/http_callers.h"

#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <utlist.h>

#include "base/clock.h"
#include "base/log.h"

struct caller {
    struct http_callers *callers;
    struct bufferevent *stream;
    struct evhttp_connection *connection; /* NULL until it is adopted */
    struct event *check;
    struct event *deadline;
    size_t unread_bytes;
    struct caller *prev;
    struct caller *next;
};

struct http_callers {
    char *name;
    struct http_limits limits;
    struct caller *arriving;
    struct caller *adopted; /* the one with the latest request is last */
    size_t adopted_count;
    size_t unread_bytes;
    duration_t quiet_until;
};

static void set_unread(struct caller *caller, size_t bytes)
{
    caller->callers->unread_bytes += bytes - caller->unread_bytes;
    caller->unread_bytes = bytes;
}

static void count_input(struct evbuffer *input, const struct evbuffer_cb_info *change,
                        void *context)
{
    (void)input;
    struct caller *caller = context;
    set_unread(caller, caller->unread_bytes + change->n_added);
    if (caller->callers->unread_bytes > caller->callers->limits.unread_bytes)
        event_active(caller->check, 0, 0);
}

static void unlink_caller(struct caller **list, struct caller *caller)
{
    DL_DELETE(*list, caller);
}

static void free_caller(struct caller *caller)
{
    event_free(caller->check);
    event_free(caller->deadline);
    free(caller);
}

static void forget(struct evhttp_connection *connection, void *context)
{
    struct caller *caller = context;
    evhttp_connection_set_closecb(connection, NULL, NULL);
    evbuffer_remove_cb(bufferevent_get_input(caller->stream), count_input, caller);
    set_unread(caller, 0);
    unlink_caller(&caller->callers->adopted, caller);
    caller->callers->adopted_count--;
    free_caller(caller);
}

static void put_last(struct caller *caller)
{
    struct timeval patience = clock_timeval(caller->callers->limits.patience);
    DL_APPEND(caller->callers->adopted, caller);
    set_unread(caller, evbuffer_get_length(bufferevent_get_input(caller->stream)));
    event_add(caller->deadline, &patience);
}

/*
 * evhttp shows a connection only with its first request, but makes it the context of the
 * bufferevent's callbacks at once. That is NULL if it has been closed since.
 */
static void adopt(struct caller *caller)
{
    void *connection = NULL;
    struct bufferevent *stream = caller->stream;
    bufferevent_getcb(stream, NULL, NULL, NULL, &connection);
    unlink_caller(&caller->callers->arriving, caller);
    if (connection) {
        caller->connection = connection;
        caller->callers->adopted_count++;
        evhttp_connection_set_closecb(connection, forget, caller);
        evbuffer_add_cb(bufferevent_get_input(stream), count_input, caller);
        put_last(caller);
    } else {
        free_caller(caller);
    }
    bufferevent_decref(stream);
}

/* A flood of callers must not become a flood of lines. */
static void shed(struct caller *caller, size_t limit, const char *of)
{
    struct http_callers *callers = caller->callers;
    if (clock_monotonic() >= callers->quiet_until) {
        callers->quiet_until = clock_monotonic() + MINUTE;
        log_warn("closing connections to %s: the limit is %zu %s", callers->name, limit, of);
    }
    evhttp_connection_free(caller->connection);
}

static struct caller *largest(const struct http_callers *callers)
{
    struct caller *found = callers->adopted;
    for (struct caller *caller = found; caller; caller = caller->next) {
        if (caller->unread_bytes > found->unread_bytes)
            found = caller;
    }
    return found;
}

static void keep_within_limits(struct http_callers *callers)
{
    const struct http_limits *limits = &callers->limits;
    if (callers->adopted && callers->adopted_count > limits->connections)
        shed(callers->adopted, limits->connections, "connections");
    while (callers->adopted && callers->unread_bytes > limits->unread_bytes)
        shed(largest(callers), limits->unread_bytes, "bytes of unfinished requests");
}

static void give_up(evutil_socket_t fd, short events, void *context)
{
    (void)fd;
    (void)events;
    const struct caller *caller = context;
    evhttp_connection_free(caller->connection);
}

static void check(evutil_socket_t fd, short events, void *context)
{
    (void)fd;
    (void)events;
    struct caller *caller = context;
    struct http_callers *callers = caller->callers;
    if (!caller->connection)
        adopt(caller);
    keep_within_limits(callers);
}

void http_callers_add(struct http_callers *callers, struct bufferevent *stream)
{
    struct caller *caller = NEW(struct caller);
    *caller = (struct caller){.callers = callers, .stream = stream};
    caller->check = evtimer_new(bufferevent_get_base(stream), check, caller);
    caller->deadline = evtimer_new(bufferevent_get_base(stream), give_up, caller);
    if (!caller->check || !caller->deadline)
        abort(); /* out of memory */
    bufferevent_incref(stream);
    DL_APPEND(callers->arriving, caller);
    event_active(caller->check, 0, 0);
}

void http_callers_note_request(struct http_callers *callers, struct evhttp_request *request)
{
    struct caller *caller;
    DL_SEARCH_SCALAR(callers->adopted, caller, connection, evhttp_request_get_connection(request));
    if (!caller)
        return;
    unlink_caller(&callers->adopted, caller);
    put_last(caller);
}

struct http_callers *http_callers_create(const char *name, const struct http_limits *limits)
{
    struct http_callers *callers = NEW(struct http_callers);
    *callers = (struct http_callers){.name = xstrdup(name), .limits = *limits};
    return callers;
}

void http_callers_destroy(struct http_callers *callers)
{
    struct caller *caller;
    struct caller *next;
    DL_FOREACH_SAFE (callers->arriving, caller, next) {
        bufferevent_decref(caller->stream);
        free_caller(caller);
    }
    free(callers->name);
    free(callers);
}
