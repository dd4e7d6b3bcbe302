#include <signal.h>

#include "base/log.h"
#include "cli/command.h"

int main(int argc, char **argv)
{
    if (argc < 1)
        return EXIT_USAGE;
    signal(SIGPIPE, SIG_IGN);
    log_set_level(LOG_LEVEL_OFF);
    bool is_plugin = text_equal(basename(argv[0]), "kubectl-muster");
    struct console console = console_open(is_plugin ? "kubectl muster" : "muster");
    enum exit_code code = command_line_run((const char *const *)argv + 1, &console);
    return console_flush(&console) ? (int)code : EXIT_FAILED;
}
