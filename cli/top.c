/*
 * muster top. Keys, resizing and the clock are events on the cluster's loop. A fetch turns that
 * loop while it waits, so they are served meanwhile, from the view before.
 */
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/command.h"
#include "cli/fetch.h"
#include "cli/top/screen.h"

#define SLOW_REFRESH (2 * SECOND)

struct top {
    struct console *console;
    struct cluster cluster;
    struct view view;
    struct dashboard board;
    struct error failure; /* of the last refresh; empty if it succeeded */
    duration_t began;     /* the refresh that is under way, or 0; monotonic, as is the next */
    duration_t due;
    bool done;
};

static void paint(const struct top *top)
{
    struct frame frame = dashboard_frame(&top->board);
    screen_paint(&frame);
    strings_free(&frame.lines);
}

static void update(struct top *top)
{
    bool is_slow = top->began && clock_monotonic() - top->began >= SLOW_REFRESH;
    top->board.notice = is_slow ? "Waiting for the cluster to answer." : NULL;
    if (*top->failure.text)
        top->board.notice = top->failure.text;
    top->view.now = clock_now();
    screen_measure(top->console);
    dashboard_update(&top->board);
    paint(top);
}

static void quit(struct top *top)
{
    top->done = true;
    /* A fetch cannot be called off, and may have half a minute to go. */
    if (top->began) {
        screen_close();
        exit(EXIT_OK);
    }
}

static bool terminal_has_gone(void)
{
    struct pollfd input = {.fd = STDIN_FILENO};
    return poll(&input, 1, 0) > 0; /* it asks for no event, so only trouble counts */
}

static void on_keys(evutil_socket_t fd __attribute__((unused)), short what __attribute__((unused)),
                    void *context)
{
    struct top *top = context;
    for (int key; !top->done && (key = screen_read_key());) {
        enum dashboard_wish wish = dashboard_press(&top->board, key);
        if (wish == WISH_REFRESH)
            top->due = 0;
        else if (wish == WISH_QUIT)
            quit(top);
    }
    if (terminal_has_gone())
        quit(top);
    paint(top);
}

static void on_change(evutil_socket_t fd __attribute__((unused)),
                      short what __attribute__((unused)), void *context)
{
    update(context);
}

/* Keeps the view that it has unless it gets another. The board must be updated next. */
static bool refresh(struct top *top, struct error *error)
{
    struct view view;
    top->began = clock_monotonic();
    bool ok =
        fetch_view_from(&view, &top->cluster, &(struct fetch_plan){.with_nodes = true}, error);
    top->due = clock_monotonic() + fetch_rest_after(clock_monotonic() - top->began);
    top->began = 0;
    view_free(ok ? &top->view : &view);
    if (ok)
        top->view = view;
    return ok;
}

static void show_until_done(struct top *top)
{
    update(top);
    while (!top->done) {
        if (clock_monotonic() < top->due) {
            event_base_loop(top->cluster.loop, EVLOOP_ONCE);
            continue;
        }
        struct error error;
        if (refresh(top, &error))
            top->failure.text[0] = '\0';
        else
            error_format(&top->failure, "The refresh failed: %s.", error.text);
        update(top);
    }
}

static bool show(struct top *top, struct error *error)
{
    struct event_base *loop = top->cluster.loop;
    struct event *keys = event_new(loop, STDIN_FILENO, EV_READ | EV_PERSIST, on_keys, top);
    struct event *resizing = evsignal_new(loop, SIGWINCH, on_change, top);
    struct event *clock = event_new(loop, -1, EV_PERSIST, on_change, top);
    struct timeval second = clock_timeval(SECOND);
    event_add(keys, NULL);
    event_add(resizing, NULL);
    event_add(clock, &second);
    bool opened = screen_open(top->console, error);
    if (opened) {
        show_until_done(top);
        screen_close();
    }
    event_free(keys);
    event_free(resizing);
    event_free(clock);
    return opened;
}

static enum exit_code run_top(const struct arguments *arguments, struct console *console)
{
    if (arguments->output != OUTPUT_TEXT) {
        console_warn(console, "top takes no -o; use `%s status --watch`", console->program);
        return EXIT_USAGE;
    }
    if (!console->redraws || !isatty(STDIN_FILENO)) {
        console_warn(console, "top needs a terminal; without one, use `%s status --watch`",
                     console->program);
        return EXIT_FAILED;
    }
    struct top top = {console, .board = {.view = &top.view, .like = console}};
    struct error error;
    /* The first refresh has the ordinary screen, where a login may ask its questions. */
    bool ok = cluster_open(&top.cluster, arguments, &error) && refresh(&top, &error) &&
              show(&top, &error);
    if (!ok)
        console_warn(console, "%s", error.text);
    dashboard_free(&top.board);
    view_free(&top.view);
    cluster_close(&top.cluster);
    return ok ? EXIT_OK : EXIT_FAILED;
}

const struct command top_command = {
    .name = "top",
    .section = SECTION_LOOKING,
    .operands = "",
    .summary = "Watch jobs, queues and nodes on a full screen",
    .description =
        "Its three panes show what status, queues and nodes do. They are refreshed every two "
        "seconds, or less often if that takes long.\n"
        "Tab, or 1, 2 and 3, choose a pane. The arrows, j, k, Page Up, Page Down, Home and End "
        "move. Enter shows `why` for the selected job, and Esc goes back. / starts a filter, which "
        "for jobs looks at the namespace, name, state, kind and submitter; Esc clears it. u gives "
        "each job or node a line of its own, r refreshes now, and q quits.",
    .examples = {{"top", "your namespace's jobs, and every team's totals"},
                 {"top -A", "every namespace's jobs"}},
    .run = run_top,
};
