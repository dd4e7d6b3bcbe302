#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/log.h"
#include "cli/command.h"

static size_t terminal_width(void)
{
    if (!isatty(STDOUT_FILENO))
        return 0;
    struct winsize size;
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

int main(int argc, char **argv)
{
    if (argc < 1)
        return EXIT_USAGE;
    signal(SIGPIPE, SIG_IGN);
    log_set_level(LOG_LEVEL_OFF);
    struct console console = {
        .program = text_equal(basename(argv[0]), "kubectl-muster") ? "kubectl muster" : "muster",
        .width = terminal_width(),
    };
    enum exit_code code = command_line_run((const char *const *)argv + 1, &console);
    return console_flush(&console) ? (int)code : EXIT_FAILED;
}
