#include "cli/act/queue_switch.h"

static enum exit_code run_resume(const struct arguments *arguments, struct console *console)
{
    return queue_switch(false, arguments, console);
}

const struct command resume_command = {
    .name = "resume",
    TAKES_QUEUES,
    .flags = FLAGS(&namespace_selector_flag, &dry_run_flag),
    .summary = "Let a paused queue start jobs again",
    .description = "This is for a namespace's whole queue. To let one held job start, use release.",
    .examples = {{"resume vision", "one team's queue"}, {"resume -A", "every queue"}},
    .run = run_resume,
};
