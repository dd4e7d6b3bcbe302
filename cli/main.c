#include <signal.h>

#include "base/log.h"
#include "cli/command.h"

int main(int argc, char **argv)
{
    if (argc < 1)
        return EXIT_USAGE;
    signal(SIGPIPE, SIG_IGN);
    log_set_level(LOG_LEVEL_OFF);
    const char *called = basename(argv[0]);
    struct console console =
        console_open(text_equal(called, "kubectl-muster") ? "kubectl muster" : "muster");
    ARRAY(const char *) words = {0};
    if (text_equal(called, "kubectl_complete-muster")) {
        ARRAY_PUSH(&words, complete_command.name);
        ARRAY_PUSH(&words, "--");
    }
    for (int i = 1; i <= argc; i++)
        ARRAY_PUSH(&words, argv[i]);
    enum exit_code code = command_line_run(words.items, &console);
    code = command_line_finish(words.items, code, &console);
    ARRAY_FREE(&words);
    return (int)code;
}
