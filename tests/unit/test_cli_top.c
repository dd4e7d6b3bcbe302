/* What `muster top` shows after which keys, without a terminal. */
#include "tests/unit/unit.h"

#include <stdio.h>

#include "cli/top/dashboard.h"
#include "tests/unit/cli_scene.h"

static struct scene scene;
static struct console console;
static struct dashboard board;

/* One job runs, `waiting` unlike ones wait, and then comes a sweep of three. */
static void show_queue(const char *running, int waiting)
{
    view_free(&scene.view);
    scene = scene_start();
    scene.status.gpus = (struct gpu_summary){.total = 16 * AMOUNT_UNIT};
    struct gang_report *gang = scene_list(&scene, scene_job(&scene, running, 2, DAY), GANG_RUNNING);
    gang->admitted = SCENE_NOW - HOUR;
    for (int i = 0; i < waiting + 3; i++) {
        char name[16];
        snprintf(name, sizeof name, i < waiting ? "job-%d" : "lr-%d", i);
        scene_list(&scene, scene_job(&scene, name, i < waiting ? i + 1 : 1, HOUR - i * MINUTE),
                   GANG_WAITING);
    }
    scene_settle(&scene);
    dashboard_update(&board);
}

static int open_board(void **state __attribute__((unused)))
{
    console = (struct console){.program = "muster", .width = 80, .height = 9};
    board = (struct dashboard){.view = &scene.view, .like = &console};
    scene = (struct scene){0};
    show_queue("vit", 6);
    return 0;
}

static int close_board(void **state __attribute__((unused)))
{
    dashboard_free(&board);
    view_free(&scene.view);
    return 0;
}

static void type(const char *keys)
{
    for (; *keys; keys++)
        assert_int_equal(dashboard_press(&board, *keys), WISH_NOTHING);
}

/* With > before the selected line. It lasts until the next call. */
static const char *screen(void)
{
    static struct text text;
    text_free(&text);
    struct frame frame = dashboard_frame(&board);
    for (size_t i = 0; i < frame.lines.count; i++)
        text_printf(&text, "%s%s\n", i && i == frame.selected ? ">" : "", frame.lines.items[i]);
    strings_free(&frame.lines);
    return text_string(&text);
}

TEST(the_headings_and_the_keys_stay_while_the_jobs_scroll)
{
    dashboard_press(&board, PRESSED_END);
    assert_string_equal(
        screen(),
        "16 GPUs: 0 in use, 16 free, 0 reserved, 0 down                       data 1s old\n"
        "[1 Jobs]  2 Queues   3 Nodes   namespace vision\n"
        "lines 5-8 of 8\n"
        "NAME      STATE    POS  GPUS  TIME  NOTE\n"
        "job-3     Waiting    4  4x8   57m\n"
        "job-4     Waiting    5  5x8   56m\n"
        "job-5     Waiting    6  6x8   55m\n"
        ">lr-* (3)  Waiting    7  3x8   54m\n"
        "q quit  Enter why  Up/Down select  Tab pane  / filter  u unfold  r refresh\n");
}

TEST(the_selection_never_leaves_the_page_or_the_screen)
{
    static const struct {
        int key;
        const char *place, *selected;
    } steps[] = {
        {PRESSED_UP, "lines 1-4 ", ">vit "},
        {PRESSED_DOWN, "lines 1-4 ", ">job-0 "},
        {PRESSED_PAGE_DOWN, "lines 3-6 ", ">job-4 "},
        {PRESSED_PAGE_DOWN, "lines 5-8 ", ">lr-* "},
        {'j', "lines 5-8 ", ">lr-* "},
        {'u', "lines 5-8 of 10", ">lr-6 "},
        {PRESSED_PAGE_UP, "lines 4-7 ", ">job-2 "},
        {PRESSED_HOME, "lines 1-4 ", ">vit "},
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        dashboard_press(&board, steps[i].key);
        assert_contains(screen(), steps[i].place);
        assert_contains(screen(), steps[i].selected);
    }
    type("G");
    console.width = console.height = 1;
    dashboard_update(&board);
    assert_contains(screen(), ">lr-8 ");
}

TEST(a_filter_is_typed_corrected_kept_and_cleared)
{
    type("/LR-7q");
    assert_contains(screen(), "Nothing matches.\n");
    assert_contains(screen(), "Filter: LR-7q_  Enter keep  Esc clear\n");
    dashboard_press(&board, PRESSED_BACKSPACE);
    dashboard_press(&board, PRESSED_ENTER);
    assert_contains(screen(), "filter: LR-7\n\nNAME  STATE    POS  GPUS  TIME  NOTE\n>lr-7 ");
    dashboard_press(&board, PRESSED_ESCAPE);
    assert_contains(screen(), ">lr-* (3)");
    type("/running");
    assert_contains(screen(), "NOTE\n>vit ");
    type("0123456789012345678901234567890123456789");
    assert_contains(screen(), "Filter: running012345678901234567890123_");
}

TEST(why_stays_with_its_gang_until_that_has_gone)
{
    console.height = 24;
    type("jj");
    dashboard_press(&board, PRESSED_ENTER);
    assert_contains(screen(), "vision/job-1 has waited 59m for 2 pods with 8 GPUs each.");
    show_queue("vit", 0);
    assert_contains(screen(), "vision/job-1 has left the queue.");
    dashboard_press(&board, PRESSED_ESCAPE);
    assert_contains(screen(), ">lr-* (3)");
    show_queue("vit", 6);
    assert_int_equal(dashboard_press(&board, 'r'), WISH_REFRESH);
    assert_int_equal(dashboard_press(&board, 'q'), WISH_QUIT);
}

TEST(the_panes_go_round_and_say_what_they_lack)
{
    board.notice = "The refresh failed: \033[2J.";
    dashboard_press(&board, PRESSED_PREVIOUS);
    assert_contains(screen(), "[3 Nodes]");
    assert_contains(screen(), "musterd's summary of the cluster cannot be read.\n");
    assert_contains(screen(), "The refresh failed: ?[2J.\nq quit");
    dashboard_press(&board, PRESSED_ENTER);
    dashboard_press(&board, PRESSED_NEXT);
    assert_contains(screen(), "[1 Jobs]");
    assert_contains(screen(), ">vit ");
}

#define WITH_BOARD(test) cmocka_unit_test_setup_teardown(test, open_board, close_board)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BOARD(the_headings_and_the_keys_stay_while_the_jobs_scroll),
        WITH_BOARD(the_selection_never_leaves_the_page_or_the_screen),
        WITH_BOARD(a_filter_is_typed_corrected_kept_and_cleared),
        WITH_BOARD(why_stays_with_its_gang_until_that_has_gone),
        WITH_BOARD(the_panes_go_round_and_say_what_they_lack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
