/* Two teams share four made-up GPU nodes. The test bed cleans up after itself, on Ctrl-C too. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "kube/json.h"
#include "tests/testbed/manifest.h"
#include "tests/testbed/session.h"
#include "tests/testbed/testbed.h"

static const char *const examples[] = {
    "examples/vision-pretrain.yaml",
    "examples/speech-finetune.yaml",
    "examples/vision-train.yaml",
    "examples/vision-eval.yaml",
};

/* Shows a command and its output, as a terminal would. */
static bool perform(struct testbed *bed, enum tool tool, enum user user,
                    const char *const *arguments, struct error *error)
{
    printf("%s$ %s", testbed_user_name(user), tool == KUBECTL ? "kubectl" : "muster");
    for (const char *const *word = arguments; *word; word++)
        printf(" %s", *word);
    struct tool_run outcome =
        testbed_run(bed, &(struct invocation){.tool = tool, .arguments = arguments, .user = user});
    printf("\n%s%s", outcome.out, outcome.err);
    tool_run_free(&outcome);
    return outcome.status == 0 || FAIL(error, "the command ended with status %d", outcome.status);
}

static bool furnish(struct testbed *bed, struct error *error)
{
    for (const char *const *name = WORDS("h100-0", "h100-1", "h100-2", "h100-3"); *name; name++) {
        struct node_plan node = {
            .name = *name, .gpus = 8, .labels = "{nvidia.com/gpu.product: H100}"};
        if (!session_create(testbed_client(bed, ADMIN), manifest_node(&node), error))
            return false;
    }
    return testbed_add_namespace(bed, "vision", ALICE, error) &&
           testbed_add_namespace(bed, "speech", BOB, error);
}

static bool submit_examples(struct testbed *bed, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        enum user user = strstr(examples[i], "vision") ? ALICE : BOB;
        if (!perform(bed, KUBECTL, user, WORDS("apply", "-f", examples[i]), error))
            return false;
    }
    return true;
}

/* The Jobs that run, by name, if the queue is at rest; else NULL. The caller frees it. */
static char *running_at_rest(struct testbed *bed)
{
    struct invocation status = {.tool = MUSTER, .arguments = WORDS("status", "-A", "-o", "json")};
    struct tool_run outcome = testbed_run(bed, &status);
    json_t *answer = json_loads(outcome.out, 0, NULL);
    tool_run_free(&outcome);

    struct text running = {0};
    bool moving = false;
    size_t index;
    json_t *item;
    json_array_foreach (field(answer, "items"), index, item) {
        /* Until its verdict is published, and once its pods have ended, it shows no resources. */
        moving |= json_object_size(field(item, "resources")) == 0;
        if (field_is(item, "state", "Running")) {
            text_separate(&running, ", ");
            text_add(&running, field_text(item, "name"));
        } else if (!field_is(item, "state", "Waiting") || !field_text(item, "reason")) {
            moving = true;
        }
    }
    json_decref(answer);
    if (moving)
        text_free(&running);
    return running.length ? text_take(&running) : NULL;
}

static bool all_complete(struct testbed *bed)
{
    json_t *jobs = session_get(testbed_client(bed, ADMIN), TARGET("Job"));
    size_t complete = 0;
    size_t index;
    json_t *job;
    json_array_foreach (field(jobs, "items"), index, job)
        complete += field(job, "status.completionTime") != NULL;
    json_decref(jobs);
    return complete == COUNT_OF(examples);
}

static bool show_queue(struct testbed *bed, const char *running, bool explain, struct error *error)
{
    printf("\n# Now running: %s.\n", running);
    if (!perform(bed, MUSTER, ADMIN, WORDS("status", "-A"), error))
        return false;
    if (explain)
        puts("\n# Some GPUs are free, so why does Bob wait?");
    return !explain || perform(bed, MUSTER, BOB, WORDS("why", "finetune", "-n", "speech"), error);
}

static bool follow_queue(struct testbed *bed, struct error *error)
{
    struct patience patience = {.what = "the example Jobs to complete", .limit = 2 * MINUTE};
    char *shown = NULL;
    bool ok = true;
    while (ok && !all_complete(bed)) {
        testbed_pause(bed, SECOND);
        char *running = running_at_rest(bed);
        /* Jobs end a moment apart. What is left of the last view is no news. */
        if (running && !(shown && strstr(shown, running))) {
            ok = show_queue(bed, running, !shown, error);
            replace_string(&shown, running);
        }
        free(running);
        ok = ok && testbed_keep_waiting(bed, &patience, error);
    }
    free(shown);
    return ok;
}

static bool play(struct testbed *bed, struct error *error)
{
    puts("\n# Four nodes have 8 GPUs each. Alice of team vision and Bob of team speech want 57.");
    if (!furnish(bed, error) || !submit_examples(bed, error) || !follow_queue(bed, error))
        return false;
    puts("\n# Each Job started whole, in its turn.");
    return perform(bed, KUBECTL, ADMIN, WORDS("get", "jobs", "-A"), error);
}

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number __attribute__((unused)))
{
    interrupted = true;
}

static bool stay_up(struct testbed *bed, struct error *error)
{
    signal(SIGINT, note_interrupt);
    printf("\nThe cluster runs until Ctrl-C. In another terminal, in this folder:\n"
           "  export KUBECONFIG=%s\n"
           "  export PATH=%s:%s:$PATH\n"
           "  kubectl delete -f examples && kubectl apply -f examples\n"
           "  muster status -A\n",
           testbed_kubeconfig(bed, ADMIN, "vision"), testbed_tool_folder(bed, MUSTER),
           testbed_tool_folder(bed, KUBECTL));
    while (!interrupted && testbed_check(bed, error))
        testbed_pause(bed, 200 * MILLISECOND);
    return interrupted;
}

int main(int argc, char **argv)
{
    bool keep = argc == 2 && text_equal(argv[1], "--keep");
    if (argc > 1 && !keep) {
        fprintf(stderr, "Usage: %s [--keep]\n", argv[0]);
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("Starting a Kubernetes control plane and Muster on loopback. No container will run.");
    struct error error;
    struct testbed *bed = testbed_start(&(struct testbed_options){0}, &error);
    bool played = bed && play(bed, &error) && (!keep || stay_up(bed, &error));
    if (bed && !played)
        testbed_show_logs(bed);
    if (!played)
        fprintf(stderr, "The demo failed: %s\n", error.text);
    if (bed && !testbed_stop(bed, &error)) {
        fprintf(stderr, "The demo did not stop cleanly: %s\n", error.text);
        return EXIT_FAILURE;
    }
    if (played)
        printf("\nThe cluster is gone.%s\n", keep ? "" : " `make demo KEEP=1` leaves it running.");
    return played ? EXIT_SUCCESS : EXIT_FAILURE;
}
