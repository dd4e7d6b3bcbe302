#include "cli/command.h"
#include "cli/doctor/checks.h"

static enum exit_code run_doctor(const struct arguments *arguments, struct console *console)
{
    struct arguments in_one_namespace = *arguments;
    in_one_namespace.all_namespaces = false;
    struct cluster cluster;
    struct error error;
    bool ok = cluster_open(&cluster, &in_one_namespace, &error);
    struct checkup checkup = {.cluster = &cluster};
    ok = ok && checkup_run(&checkup, &error);
    if (ok)
        findings_print(&checkup.findings, arguments->output, console);
    else
        console_warn(console, "%s", error.text);
    ok = ok && !findings_count(&checkup.findings, FINDING_FAULT);
    checkup_free(&checkup);
    cluster_close(&cluster);
    return ok ? EXIT_OK : EXIT_FAILED;
}

const struct command doctor_command = {
    .name = "doctor",
    .section = SECTION_ADMINISTERING,
    .operands = "",
    .summary = "Check the installation, and say how to mend each fault",
    .description = "Changes nothing. A check that you have no right to make is shown as not "
                   "checked, so run it as an administrator for a full answer.\n"
                   "Exits with 1 if it finds a fault or cannot reach the cluster.",
    .examples = {{"doctor", "after installing or upgrading"},
                 {"doctor -n vision", "try the webhook and your rights there"}},
    .run = run_doctor,
};
