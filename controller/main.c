#include <jansson.h>
#include <signal.h>

#include "controller/daemon.h"

enum {
    EXIT_USAGE = 2
};

int main(int argc, char **argv)
{
    struct daemon_options options;
    struct error error;
    if (!daemon_options_parse((const char *const *)argv + (argc > 0), &options, &error)) {
        fprintf(stderr, "musterd: %s\nRun musterd --help for the flags.\n", error.text);
        return EXIT_USAGE;
    }
    if (options.action == DAEMON_HELP) {
        daemon_options_help(stdout);
        return EXIT_SUCCESS;
    }
    if (options.action == DAEMON_VERSION) {
        puts("musterd " MUSTER_VERSION);
        return EXIT_SUCCESS;
    }

    log_set_level(options.log_level);
    signal(SIGPIPE, SIG_IGN);
    json_object_seed(0);
    if (!daemon_run(&options, &error)) {
        fprintf(stderr, "musterd: %s\n", error.text);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
