/* `muster top` in a real terminal, under a tenant's credentials. */
#include "tests/cluster/cluster.h"

#include <fnmatch.h>
#include <signal.h>

#include "tests/cluster/shell.h"

#define KEYS_OF_JOBS "q quit  Enter why  Up/Down select  Tab pane  / filter  u unfold  r refresh"

static struct shell terminal;

static const char *tmux(const char *command)
{
    return shell_run(ALICE, formatted("tmux -u -S '%s' %s", terminal.socket, command));
}

static void press(const char *keys)
{
    tmux(formatted("send-keys %s", keys));
}

/* Waits until the whole screen matches a shell's pattern. `flags` are those of capture-pane. */
static void expect_capture(const char *flags, const char *pattern)
{
    for (struct patience patience = {.what = pattern};;) {
        const char *screen = tmux(formatted("capture-pane -p %s", flags));
        if (fnmatch(pattern, screen, 0) == 0)
            return;
        struct error error;
        if (!testbed_keep_waiting(test_bed(), &patience, &error))
            fail_now("%s\nThe screen is:\n%s", error.text, screen);
    }
}

static void expect_screen(const char *pattern)
{
    expect_capture("", pattern);
}

static const char *pid_path(void)
{
    return folder_path(testbed_folder(test_bed()), "top.pid");
}

/* From a shell that, unlike bash, leaves the terminal's modes as a program has left them. */
static void start_top(const char *environment)
{
    shell_type(&terminal,
               formatted("clear; modes=$(stty -g); %s sh -c 'echo $$ >%s; exec muster top'; "
                         "echo status $? $([ $modes = $(stty -g) ] && echo restored)\n",
                         environment, pid_path()));
    expect_screen("*" KEYS_OF_JOBS "\n");
}

static void expect_end(int status)
{
    expect_screen(formatted("*status %d restored*", status));
    assert_string_equal(tmux("display -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}'"),
                        "0 1 0\n");
}

static void open_terminal(void)
{
    terminal = shell_start_interactive(ALICE, "sh -c 'ulimit -c 0; exec sh -i'");
}

static void make_queue(void)
{
    make_nodes(2, "node", .gpus = 8);
    make_job(in_namespace(make_namespace("other", BOB), "secret"), .gpus = 8,
             .pod_spec = "{nodeSelector: {kubernetes.io/hostname: node-1}}");
    make_job_as(ALICE, "first", .gpus = 8,
                .pod_spec = "{nodeSelector: {kubernetes.io/hostname: node-0}}");
    wait_for_state("first", "Running", NULL);
    make_job_as(ALICE, "big", .members = 2, .gpus = 8);
    for (int i = 0; i < 3; i++)
        make_job_as(ALICE, formatted("lr-%d", i), .gpus = 1);
}

TEST(it_shows_jobs_queues_nodes_and_why_as_they_change)
{
    make_queue();
    open_terminal();
    start_top("LC_ALL=C.UTF-8");
    expect_screen(formatted("16 GPUs: 16 in use, 0 free, 0 reserved, 0 down  * data *s old\n"
                            "\\[1 Jobs]  2 Queues   3 Nodes   namespace %s\n"
                            "\n"
                            "NAME      STATE    POS  GPUS  TIME  *NOTE\n"
                            "first     Running    -  8     *s\n"
                            "big       Waiting    1  2x8   *s  *nodes reserved\n"
                            "lr-\\* (3)  Waiting    2  3x1   *\n" KEYS_OF_JOBS "\n",
                            test_namespace()));
    expect_capture("-e", "*7m*first*\033\\[33mWaiting*");
    press("Down Enter");
    expect_screen("*/big has waited *s for 2 pods with 8 GPUs each.*node-1  team other*Esc back*");
    press("Escape");
    expect_screen("*Enter why*");
    press("Tab");
    expect_screen("*\\[2 Queues]*\nNAMESPACE *\nother-*\u2588\u2591* 8 *");
    press("3");
    expect_screen("*\nnode-0  ########     0  */first *\nnode-1  ########     0  other-*");
    assert_null(strstr(shell_screen(&terminal), "secret"));
    press("/ o t h e r Enter");
    expect_screen("*filter: other\n\nNODE * NOTE\nnode-1 *");

    press("Escape");
    expect_screen("*\nnode-0 *");
    press("1 u End");
    tmux("resize-window -x 50 -y 7");
    expect_screen("16 GPUs: *\nlines 4-5 of 5\nNAME *\nlr-1 *\nlr-2 *\nq quit*");
    tmux("resize-window -x 80 -y 24");
    delete_object("Job", "lr-0");
    expect_screen("*\nfirst *\nlr-2   Waiting    3 *");
    press("Enter");
    expect_screen("*/lr-2 has waited *");
    press("q");
    expect_end(0);
    shell_end_interactive(&terminal);
}

TEST(it_outlasts_musterd_a_refusal_and_a_cluster_that_is_mute)
{
    make_queue();
    wait_for_state("big", "Waiting", "Nodes");
    stop_muster();
    patch_status("JobQueue", JOBQUEUE_NAME,
                 "{\"status\": {\"warnings\": [\"\\u001b[32m \\u009b2J caf\\u00e9\"]}}");
    open_terminal();
    start_top("LC_ALL=C NO_COLOR=1");
    expect_screen("*\nmusterd is down since *\nJobQueue of *: \\?\\[32m \\?2J caf\\?\n*");
    assert_null(strstr(tmux("capture-pane -p -e"), "\033[33m"));
    press("2");
    expect_screen("*\nother-*#.* 8 *");

    const char *binding = output_of(kubectl(ADMIN, "get", "rolebindings", "-o", "yaml"));
    output_of(kubectl(ADMIN, "delete", "rolebindings", "--all"));
    expect_screen("*\nother-*\nThe refresh failed: you lack the right to list jobqueues*");
    apply_yaml(binding);
    WAIT_UNTIL(!strstr(shell_screen(&terminal), "failed"));

    process_signal(testbed_process(test_bed(), API_SERVER), SIGSTOP);
    expect_screen("*\nWaiting for the cluster to answer.\n*");
    press("1");
    expect_screen("*\nfirst *\nWaiting for the cluster to answer.\n*");
    press("q");
    expect_end(0);
    process_signal(testbed_process(test_bed(), API_SERVER), SIGCONT);
    shell_end_interactive(&terminal);
}

TEST(however_it_ends_the_terminal_is_as_it_was)
{
    static const int signals[] = {SIGTERM, SIGHUP, SIGQUIT, SIGUSR1};
    open_terminal();
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        start_top("");
        shell_run(ALICE, formatted("kill -%d $(cat %s)", signals[i], pid_path()));
        expect_end(128 + signals[i]);
    }
    start_top("");
    press("C-z");
    expect_end(128 + SIGTSTP);
    press("fg Enter");
    expect_screen("*Nothing is queued.*" KEYS_OF_JOBS "\n");
    press("C-c");
    WAIT_UNTIL(text_equal(tmux("display -p '#{alternate_on} #{cursor_flag}'"), "0 1\n"));

    shell_type(&terminal, "clear; TERM=unheard-of muster top; muster top -A; muster top | cat\n");
    expect_screen("*muster: this system does not know the terminal \"unheard-of\"; try TERM=xterm\n"
                  "muster: you lack the right to list jobqueues.muster.dev in all namespaces\n"
                  "muster: top needs a terminal; without one, use `muster status --watch`\n*");
    shell_end_interactive(&terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_shows_jobs_queues_nodes_and_why_as_they_change),
        cmocka_unit_test(however_it_ends_the_terminal_is_as_it_was),
        cmocka_unit_test(it_outlasts_musterd_a_refusal_and_a_cluster_that_is_mute),
    };
    return RUN_CLUSTER_TESTS(tests, NULL);
}
