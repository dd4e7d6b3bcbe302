#include <jansson.h>
#include <signal.h>
#include <unistd.h>

#include "base/text.h"
#include "controller/daemon.h"
#include "storage/backup.h"

enum {
    EXIT_USAGE = 2
};

static bool run(const struct daemon_options *options, struct error *error)
{
    if (!options->backup)
        return daemon_run(options, error);
    if (!text_equal(options->backup, "-"))
        return backup_to_file(options->data_dir, options->backup, error);
    if (isatty(STDOUT_FILENO))
        return FAIL(error,
                    "a backup cannot go to a terminal; redirect it, and leave out exec's -t");
    return backup_to_stream(options->data_dir, stdout, error);
}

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
    log_set_format(options.log_format);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    json_object_seed(0);
    if (!run(&options, &error)) {
        if (options.log_format == LOG_FORMAT_JSON)
            log_error("%s", error.text);
        else
            fprintf(stderr, "musterd: %s\n", error.text);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
