#include "tests/unit/unit.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/command.h"

TEST(every_kubectl_spelling_means_the_same)
{
    static const char *const rows[][9] = {
        {"status", "train", "-n", "vision", "-o", "json", "-A"},
        {"-nvision", "-ojson", "-A", "status", "train"},
        {"-n=vision", "status", "-o=json", "train", "-A=true"},
        {"--namespace", "vision", "status", "--output", "json", "--all-namespaces", "train"},
        {"status", "--namespace=vision", "--output=json", "--all-namespaces=true", "--", "train"},
        {"status", "-Aojson", "train", "-n", "first", "-An", "vision"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct arguments arguments;
        struct error error;
        if (!arguments_parse(rows[i], &(struct syntax){0}, &arguments, &error))
            fail_now("row %zu: %s", i, error.text);
        assert_string_equal(arguments.command, "status");
        require(arguments.operands.count == 1);
        assert_string_equal(arguments.operands.items[0], "train");
        assert_string_equal(arguments.ns, "vision");
        assert_int_equal(arguments.output, OUTPUT_JSON);
        assert_true(arguments.all_namespaces);
        arguments_free(&arguments);
    }
}

TEST(values_may_be_empty_or_look_like_flags)
{
    const char *words[] = {"--context", "-A", "--kubeconfig=a=b", "-n", "", "why", "--",
                           "-h",        NULL};
    struct arguments arguments;
    struct error error;
    require(arguments_parse(words, &(struct syntax){0}, &arguments, &error));
    assert_string_equal(arguments.context, "-A");
    assert_string_equal(arguments.kubeconfig, "a=b");
    assert_null(arguments.ns);
    assert_false(arguments.all_namespaces || arguments.help);
    assert_int_equal(arguments.operands.count, 1);
    arguments_free(&arguments);
}

/* No row can reach a cluster: the kubeconfig does not exist. */
static enum exit_code run(const char *const words[4], struct console *console)
{
    const char *line[] = {
        "--kubeconfig=/nonexistent/config", words[0], words[1], words[2], words[3], NULL};
    *console = (struct console){.program = "kubectl muster"};
    return command_line_run(line, console);
}

TEST(a_mistake_gets_one_line_and_the_nearest_word)
{
    static const struct {
        const char *words[4];
        enum exit_code code;
        const char *says;
    } rows[] = {
        {{"stauts"},
         EXIT_USAGE,
         "kubectl muster: unknown command \"stauts\"; did you mean status?"},
        {{"frobnicate"}, EXIT_USAGE, "--help lists the commands"},
        {{"help", "whyy"}, EXIT_USAGE, "did you mean why?"},
        {{"status", "--namespce=a"}, EXIT_USAGE, "--namespce; did you mean --namespace?"},
        {{"status", "-context", "a"}, EXIT_USAGE, "did you mean --context?"},
        {{"status", "-x"}, EXIT_USAGE, "status does not take -x"},
        {{"status", "-ojsn"}, EXIT_USAGE, "use json, yaml or wide"},
        {{"status", "-n"}, EXIT_USAGE, "--namespace needs a value"},
        {{"status", "-A=maybe"}, EXIT_USAGE, "takes true or false"},
        {{"why"}, EXIT_USAGE, "too few arguments; usage: kubectl muster why NAME"},
        {{"why", "a", "b"}, EXIT_USAGE, "too many arguments"},
        {{"status", "--state=wating"}, EXIT_USAGE, "--state: \"wating\" is not waiting, held"},
        {{"status", "-l", "a in b"}, EXIT_USAGE, "--selector: \"a in b\" is not a selector"},
        {{"status", "--mine", "--submitter=a"}, EXIT_USAGE, "either --mine or --submitter"},
        {{"status", "-ocsv"}, EXIT_USAGE, "unknown output format"},
        {{"--state=held", "why", "a"}, EXIT_USAGE, "unknown flag --state"},
        {{"stauts", "--mine"}, EXIT_USAGE, "did you mean status?"},
        {{"completion", "csh"}, EXIT_USAGE, "use bash, zsh or fish"},
        {{"\033[2Jx\n"}, EXIT_USAGE, "\"?[2Jx \""},
        {{"why", "job.batch/train"}, EXIT_FAILED, "/nonexistent/config"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct console console;
        assert_int_equal(run(rows[i].words, &console), rows[i].code);
        const char *said = text_string(&console.err);
        assert_contains(said, rows[i].says);
        assert_ptr_equal(strchr(said, '\n'), said + console.err.length - 1);
        assert_int_equal(console.out.length, 0);
        text_free(&console.err);
    }
}

TEST(help_and_version_need_no_cluster_and_fit_80_columns)
{
    static const struct {
        const char *words[4];
        const char *says;
    } rows[] = {
        {{NULL}, "Usage: kubectl muster COMMAND"},
        {{"--help"}, "\n  status  "},
        {{"help"}, "-A, --all-namespaces"},
        {{"help", "status"}, "kubectl muster status -A"},
        {{"why", "train", "-h"}, "Usage: kubectl muster why NAME"},
        {{"version"}, "muster " MUSTER_VERSION "\n"},
        {{"--version"}, "muster " MUSTER_VERSION "\n"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct console console;
        assert_int_equal(run(rows[i].words, &console), EXIT_OK);
        assert_contains(text_string(&console.out), rows[i].says);
        for (const char *line = text_string(&console.out); *line; line += strcspn(line, "\n") + 1)
            assert_in_range(strcspn(line, "\n"), 0, 80);
        text_free(&console.out);
    }
}

TEST(a_commands_own_flags_and_formats_may_stand_before_it)
{
    static const struct flag loud = {"loud", .summary = ""};
    static const struct flag mode = {"mode", "MODE", "", .implied = "plain"};
    struct syntax syntax = {FLAGS(&loud, &mode), CHOICES("csv")};
    const char *words[] = {"--loud",       "-ocsv", "--mode", "run", "a",
                           "--loud=false", "--",    "-b",     NULL};
    struct arguments arguments;
    struct error error;
    require(arguments_parse(words, &syntax, &arguments, &error));
    assert_string_equal(arguments.command, "run");
    assert_string_equal(arguments.own_format, "csv");
    assert_string_equal(arguments_value(&arguments, &mode), "plain");
    assert_null(arguments_value(&arguments, &loud));
    assert_int_equal(arguments.operands.count, 2);
    assert_int_equal(arguments.after_dashes, 1);
    arguments_free(&arguments);
    assert_ptr_equal(command_of_line(CHOICES("--submitter", "why", "status")), &status_command);
    assert_ptr_equal(command_of_line(CHOICES("-n", "status", "why", "a")), &why_command);
}

static void expect_distinct_flags(const struct command *command)
{
    struct syntax syntax = command_syntax(command);
    for (const struct flag *const *flag = command->flags; flag && *flag; flag++) {
        char *name = xasprintf("--%s", (*flag)->name);
        char letter[] = {'-', (*flag)->letter, '\0'};
        if (syntax_find_flag(&syntax, name) != *flag ||
            ((*flag)->letter && syntax_find_flag(&syntax, letter) != *flag))
            fail_now("another flag hides %s of %s", name, command->name);
        free(name);
    }
}

TEST(every_command_has_help_that_fits_and_flags_of_its_own)
{
    for (const struct command *const *command = commands; *command; command++) {
        struct console console = {.program = "muster"};
        assert_int_equal(command_line_run(CHOICES("help", (*command)->name), &console), EXIT_OK);
        for (const char *line = text_string(&console.out); *line; line += strcspn(line, "\n") + 1) {
            if (strcspn(line, "\n") > 80)
                fail_now("too wide: %.*s", (int)strcspn(line, "\n"), line);
        }
        text_free(&console.out);
        expect_distinct_flags(*command);
    }
}

TEST(completion_follows_the_table_of_commands)
{
    static const struct {
        const char *words[3];
        const char *says;
    } rows[] = {
        {{"wh"}, "why\tExplain why a gang waits, and what would help\n:4\n"},
        {{"_"}, ":4\n"},
        {{"status", "--mi"}, "--mine\tonly what you submitted\n:4\n"},
        {{"why", "--mi"}, ":4\n"},
        {{"status", "--state", "st"}, "starting\nstopping\n:4\n"},
        {{"status", "--state=h"}, "held\n:4\n"},
        {{"-o", ""}, "json\nwide\nyaml\n:4\n"},
        {{"completion", "z"}, "zsh\n:4\n"},
        {{"completion", "zsh", ""}, ":4\n"},
        {{"fit", "-f", ""}, ":0\n"},
        {{"--kubeconfig=/nonexistent/config", "why", ""}, ":4\n"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct console console = {.program = "muster"};
        const char *const *words = rows[i].words;
        command_line_run(CHOICES("__complete", "--", words[0], words[1], words[2]), &console);
        assert_string_equal(text_string(&console.out), rows[i].says);
        assert_int_equal(console.err.length, 0);
        text_free(&console.out);
    }
}

TEST(a_bar_never_hides_a_little_or_a_little_left)
{
    static const struct {
        int64_t part, whole;
        bool unicode;
        const char *bar;
    } rows[] = {
        {0, 8, false, "...."}, {1, 1000, false, "#..."}, {999, 1000, false, "###."},
        {9, 8, false, "####"}, {0, 0, false, "...."},    {4, 8, true, "\u2588\u2588\u2591\u2591"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct console console = {.unicode = rows[i].unicode};
        char *bar = console_bar(&console, rows[i].part, rows[i].whole, 4);
        assert_string_equal(bar, rows[i].bar);
        free(bar);
    }
}

/* Flushes a line to `descriptor` in a child process, and closes it. */
static bool flush_succeeds(int descriptor)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGPIPE, SIG_IGN);
        dup2(descriptor, STDOUT_FILENO);
        close(STDERR_FILENO);
        struct console console = {.program = "muster"};
        console_line(&console, "a line");
        _exit(console_flush(&console) ? 0 : 1);
    }
    close(descriptor);
    int status;
    require(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status) == 0;
}

TEST(a_closed_pipe_is_no_failure_but_other_write_errors_are)
{
    int ends[2];
    require(pipe(ends) == 0);
    assert_false(flush_succeeds(ends[0]));
    assert_true(flush_succeeds(ends[1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kubectl_spelling_means_the_same),
        cmocka_unit_test(values_may_be_empty_or_look_like_flags),
        cmocka_unit_test(a_mistake_gets_one_line_and_the_nearest_word),
        cmocka_unit_test(help_and_version_need_no_cluster_and_fit_80_columns),
        cmocka_unit_test(a_commands_own_flags_and_formats_may_stand_before_it),
        cmocka_unit_test(every_command_has_help_that_fits_and_flags_of_its_own),
        cmocka_unit_test(completion_follows_the_table_of_commands),
        cmocka_unit_test(a_bar_never_hides_a_little_or_a_little_left),
        cmocka_unit_test(a_closed_pipe_is_no_failure_but_other_write_errors_are),
    };
    return cmocka_run_group_tests_name("cli arguments", tests, NULL, NULL);
}
