/* Two teams share four made-up GPU nodes. The test bed cleans up after itself, on Ctrl-C too. */
#include <signal.h>
#include <stdio.h>

#include "base/text.h"
#include "kube/json.h"
#include "tests/testbed/manifest.h"
#include "tests/testbed/session.h"
#include "tests/testbed/testbed.h"

static const char *const homes[USER_COUNT] = {[ALICE] = "vision", [BOB] = "speech"};

/* Shows a command and its output, as a terminal would. */
static bool perform(struct testbed *bed, enum tool tool, enum user user,
                    const char *const *arguments, struct error *error)
{
    printf("%s$ %s", testbed_user_name(user), tool == KUBECTL ? "kubectl" : "muster");
    for (const char *const *word = arguments; *word; word++)
        printf(" %s", *word);
    struct invocation invocation = {tool, arguments, user, .ns = homes[user]};
    struct tool_run outcome = testbed_run(bed, &invocation);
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
    return testbed_add_namespace(bed, homes[ALICE], ALICE, error) &&
           testbed_add_namespace(bed, homes[BOB], BOB, error);
}

static bool submit_work(struct testbed *bed, struct error *error)
{
    return perform(bed, KUBECTL, ADMIN, WORDS("apply", "-f", "examples/teams.yaml"), error) &&
           perform(bed, KUBECTL, ALICE, WORDS("apply", "-f", "examples/vision-pretrain.yaml"),
                   error) &&
           perform(bed, MUSTER, BOB, WORDS("submit", "-f", "examples/speech-finetune.yaml"),
                   error) &&
           perform(bed, MUSTER, ALICE, WORDS("submit", "-f", "examples/vision-train.yaml"),
                   error) &&
           perform(bed, MUSTER, ALICE,
                   WORDS("submit", "lr", "--image", "busybox", "--gpus", "1", "--array", "1-4%2",
                         "--runtime", "8s", "--", "sleep", "5"),
                   error);
}

/* Whether every gang has its verdict, and none is in the middle of starting or ending. */
static bool is_at_rest(struct testbed *bed)
{
    struct invocation status = {.tool = MUSTER, .arguments = WORDS("status", "-A", "-o", "json")};
    struct tool_run outcome = testbed_run(bed, &status);
    json_t *answer = json_loads(outcome.out, 0, NULL);
    tool_run_free(&outcome);
    bool moving = false;
    size_t index;
    json_t *item;
    json_array_foreach (field(answer, "items"), index, item) {
        /* Until its verdict is published, and once its pods have ended, it shows no resources. */
        moving |= json_object_size(field(item, "resources")) == 0 ||
                  !(field_is(item, "state", "Running") || field_is(item, "state", "Waiting"));
    }
    json_decref(answer);
    return !moving;
}

static bool show_queue(struct testbed *bed, const char *remark, struct error *error)
{
    struct patience patience = {.what = "the queue to come to rest"};
    do {
        /* The cluster's totals are published a moment after the queues. */
        testbed_pause(bed, SECOND);
        if (!testbed_keep_waiting(bed, &patience, error))
            return false;
    } while (!is_at_rest(bed));
    printf("\n# %s\n", remark);
    return perform(bed, MUSTER, ADMIN, WORDS("status", "-A"), error);
}

static bool ask(struct testbed *bed, const char *question, enum user user,
                const char *const *arguments, struct error *error)
{
    printf("\n# %s\n", question);
    return perform(bed, MUSTER, user, arguments, error);
}

static bool play(struct testbed *bed, struct error *error)
{
    puts("\n# Four nodes have 8 GPUs each. Alice of team vision and Bob of team speech want 60.");
    return furnish(bed, error) && submit_work(bed, error) &&
           show_queue(bed, "The sweep passes the big jobs: it ends before they could start.",
                      error) &&
           ask(bed, "Some GPUs are idle, so why does Bob wait?", BOB, WORDS("why", "finetune"),
               error) &&
           ask(bed, "Who uses what?", BOB, WORDS("queues"), error) &&
           ask(bed, "And where? Bob sees the other team's name, but not its jobs.", BOB,
               WORDS("nodes"), error) &&
           ask(bed, "Bob waits for his turn.", BOB,
               WORDS("wait", "finetune", "--for=running", "--timeout=2m"), error) &&
           show_queue(bed, "Each job has started whole.", error);
}

static volatile sig_atomic_t interrupted;

static void note_interrupt(int signal_number __attribute__((unused)))
{
    interrupted = true;
}

static bool stay_up(struct testbed *bed, struct error *error)
{
    signal(SIGINT, note_interrupt);
    printf("\nThe cluster runs until Ctrl-C. In another terminal:\n"
           "  export PATH=%s:%s:$PATH\n"
           "  export KUBECONFIG=%s\n"
           "  muster submit seed --image busybox --gpus 1 --array 1-20 --runtime 6m -- sleep 300\n"
           "  muster submit big --image busybox --gpus 8 --nodes 4 -- sleep 60\n"
           "  muster why big\n"
           "  muster set big --priority-class urgent\n"
           "  muster top\n"
           "That is Alice. To be the administrator:\n"
           "  export KUBECONFIG=%s\n",
           testbed_tool_folder(bed, MUSTER), testbed_tool_folder(bed, KUBECTL),
           testbed_kubeconfig(bed, ALICE, homes[ALICE]),
           testbed_kubeconfig(bed, ADMIN, homes[ALICE]));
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
