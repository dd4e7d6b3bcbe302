#include "cli/top/dashboard.h"

#include "cli/present.h"
#include "cli/status/render.h"

enum {
    TAB_COUNT = PANE_WHY,
    SCREEN_PER_CAVEAT = 5, /* caveats get at most one line in this many */
};

static void print_tabs(const struct dashboard *board, struct console *console)
{
    static const char *const names[TAB_COUNT] = {"Jobs", "Queues", "Nodes"};
    size_t open = board->pane == PANE_WHY ? PANE_JOBS : board->pane;
    for (size_t i = 0; i < TAB_COUNT; i++)
        console_span(console, i == open ? STYLE_BOLD : STYLE_DIM,
                     i == open ? "[%zu %s] " : " %zu %s  ", i + 1, names[i]);
    if (board->view->ns)
        console_span(console, STYLE_PLAIN, " namespace %s", board->view->ns);
    else
        console_span(console, STYLE_PLAIN, " all namespaces");
    if (*board->filter && board->pane != PANE_WHY)
        console_span(console, STYLE_ACCENT, "  filter: %s", board->filter);
    console_end_line(console);
}

static struct strings make_header(const struct dashboard *board)
{
    struct console console = panel_console(board->like);
    if (!status_print_header(board->view, &console))
        console_line(&console, "musterd has published nothing yet.");
    print_tabs(board, &console);
    return panel_take_lines(&console);
}

static void print_keys(const struct dashboard *board, struct console *console)
{
    static const char *const keys[PANE_COUNT] = {
        [PANE_JOBS] = "q quit  Enter why  Up/Down select  Tab pane  / filter  u unfold  r refresh",
        [PANE_QUEUES] = "q quit  Up/Down scroll  Tab pane  / filter  r refresh",
        [PANE_NODES] = "q quit  Up/Down scroll  Tab pane  / filter  u unfold  r refresh",
        [PANE_WHY] = "q quit  Esc back  Up/Down scroll  r refresh",
    };
    if (board->is_typing)
        console_span(console, STYLE_PLAIN, "Filter: %s_  ", board->filter);
    console_span(console, STYLE_DIM, "%s",
                 board->is_typing ? "Enter keep  Esc clear" : keys[board->pane]);
    console_end_line(console);
}

static struct strings make_footer(const struct dashboard *board)
{
    struct console console = panel_console(board->like);
    if (board->notice)
        console_prose(&console, 0, "%s", board->notice);
    /* `why` has them in its own text. */
    if (board->pane != PANE_WHY)
        present_freshness(board->view, OUTPUT_TEXT, &console);
    struct strings caveats = panel_take_lines(&console);
    size_t most = MAX_OF(board->like->height / SCREEN_PER_CAVEAT, 1);
    for (size_t i = 0; i < MIN_OF(caveats.count, most); i++) {
        console_span(&console, STYLE_BAD, "%s", caveats.items[i]);
        console_end_line(&console);
    }
    strings_free(&caveats);
    print_keys(board, &console);
    return panel_take_lines(&console);
}

static struct panel make_panel(const struct dashboard *board)
{
    struct panel_question question = {board->view, board->like, board->filter, board->unfolded};
    switch (board->pane) {
    case PANE_JOBS:
        return panel_of_jobs(&question);
    case PANE_QUEUES:
        return panel_of_queues(&question);
    case PANE_NODES:
        return panel_of_nodes(&question);
    default:
        return panel_of_why(&question, &board->followed);
    }
}

/* These two count the lines that scroll. */
static size_t length_of(const struct dashboard *board)
{
    return board->panel.lines.count - board->panel.headings;
}

static size_t room_of(const struct dashboard *board)
{
    size_t taken = board->header.count + 1 + board->panel.headings + board->footer.count;
    return MAX_OF(board->like->height, taken + 1) - taken;
}

/* Of a sweep, the first that waits says most. */
static const struct row *spokesman_of(const struct status_line *line)
{
    ARRAY_EACH (row, &line->rows) {
        if (!row_is_admitted(*row))
            return *row;
    }
    return line->rows.items[0];
}

/* Brings the selection and the scrolling within the panel, and the one into sight of the other. */
static void settle(struct dashboard *board)
{
    size_t *scrolled = &board->scrolled[board->pane];
    size_t room = room_of(board), length = length_of(board);
    if (board->panel.gangs.count) {
        board->selected = MIN_OF(board->selected, length - 1);
        bookmark_set(&board->followed, spokesman_of(&board->panel.gangs.items[board->selected]));
        *scrolled = MIN_OF(*scrolled, board->selected);
        *scrolled = MAX_OF(*scrolled + room, board->selected + 1) - room;
    }
    *scrolled = MIN_OF(*scrolled, length - MIN_OF(length, room));
}

static void find_followed(struct dashboard *board)
{
    ARRAY_EACH (line, &board->panel.gangs) {
        ARRAY_EACH (row, &line->rows) {
            if (text_equal((*row)->gang.uid, board->followed.uid))
                board->selected = (size_t)(line - board->panel.gangs.items);
        }
    }
}

static void free_text(struct dashboard *board)
{
    panel_free(&board->panel);
    strings_free(&board->header);
    strings_free(&board->footer);
}

void dashboard_update(struct dashboard *board)
{
    free_text(board);
    board->panel = make_panel(board);
    board->header = make_header(board);
    board->footer = make_footer(board);
    find_followed(board);
    settle(board);
}

/* False if it is no key for moving. */
static bool move(struct dashboard *board, int key)
{
    size_t *place = board->panel.gangs.count ? &board->selected : &board->scrolled[board->pane];
    if (key == PRESSED_UP || key == 'k')
        *place -= MIN_OF(*place, 1);
    else if (key == PRESSED_DOWN || key == 'j')
        *place += 1;
    else if (key == PRESSED_PAGE_UP)
        *place -= MIN_OF(*place, room_of(board));
    else if (key == PRESSED_PAGE_DOWN || key == ' ')
        *place += room_of(board);
    else if (key == PRESSED_HOME || key == 'g')
        *place = 0;
    else if (key == PRESSED_END || key == 'G')
        *place = length_of(board);
    else
        return false;
    settle(board);
    return true;
}

static void type(struct dashboard *board, int key)
{
    size_t length = strlen(board->filter);
    if (key == PRESSED_ESCAPE)
        length = 0;
    else if (key == PRESSED_BACKSPACE)
        length -= MIN_OF(length, 1);
    else if (key < PRESSED_UP && length + 1 < sizeof board->filter)
        board->filter[length++] = (char)key;
    board->filter[length] = '\0';
    board->is_typing = key != PRESSED_ESCAPE && key != PRESSED_ENTER;
}

static void arrange(struct dashboard *board, int key)
{
    bool explains = board->pane == PANE_WHY;
    unsigned tab = explains ? PANE_JOBS : board->pane;
    if (key >= '1' && key < '1' + TAB_COUNT) {
        board->pane = (enum pane)(key - '1');
    } else if (key == PRESSED_NEXT || key == PRESSED_PREVIOUS) {
        board->pane = (enum pane)((tab + (key == PRESSED_NEXT ? 1 : TAB_COUNT - 1)) % TAB_COUNT);
    } else if (explains) {
        if (key == PRESSED_ESCAPE || key == PRESSED_ENTER || key == PRESSED_BACKSPACE)
            board->pane = PANE_JOBS;
    } else if (key == PRESSED_ENTER && board->panel.gangs.count) {
        board->pane = PANE_WHY;
        board->scrolled[PANE_WHY] = 0;
    } else if (key == PRESSED_ESCAPE || key == '/') {
        board->filter[0] = '\0';
        board->is_typing = key == '/';
    } else if (key == 'u') {
        board->unfolded = !board->unfolded;
    }
}

enum dashboard_wish dashboard_press(struct dashboard *board, int key)
{
    if (board->is_typing)
        type(board, key);
    else if (key == 'q' || key == 'r')
        return key == 'q' ? WISH_QUIT : WISH_REFRESH;
    else if (move(board, key))
        return WISH_NOTHING;
    else
        arrange(board, key);
    dashboard_update(board);
    return WISH_NOTHING;
}

/* The line above the panel, which is blank if all of it is in sight. */
static char *describe_place(const struct dashboard *board)
{
    size_t first = board->scrolled[board->pane];
    if (length_of(board) <= room_of(board))
        return xstrdup("");
    return xasprintf("lines %zu-%zu of %zu", first + 1, first + room_of(board), length_of(board));
}

struct frame dashboard_frame(const struct dashboard *board)
{
    const struct panel *panel = &board->panel;
    size_t scrolled = board->scrolled[board->pane];
    struct frame frame = {.lines = strings_copy(&board->header)};
    ARRAY_PUSH(&frame.lines, describe_place(board));
    for (size_t i = 0; i < panel->headings; i++)
        strings_add(&frame.lines, panel->lines.items[i]);
    if (panel->gangs.count)
        frame.selected = frame.lines.count + board->selected - scrolled;
    for (size_t i = 0; i < room_of(board); i++) {
        size_t at = panel->headings + scrolled + i;
        strings_add(&frame.lines, at < panel->lines.count ? panel->lines.items[at] : "");
    }
    ARRAY_EACH (line, &board->footer)
        strings_add(&frame.lines, *line);
    return frame;
}

void dashboard_free(struct dashboard *board)
{
    free_text(board);
    bookmark_clear(&board->followed);
}
