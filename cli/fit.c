#include "base/clock.h"
#include "cli/command.h"
#include "cli/present.h"
#include "cli/present_fit.h"
#include "cli/proposals.h"
#include "kube/values.h"

/* As with grep and diff, "no" is 1, so every error must be 2. */
#define EXIT_NO EXIT_FAILED
#define EXIT_ERROR EXIT_USAGE

struct fit {
    struct picture picture;
    struct proposals proposals;
    struct fit_answer *answers;
    enum output_format output;
};

static void print_verdict(struct console *console, const struct proposal *proposal,
                          const struct fit_answer *answer)
{
    const char *verdict = answer->blocked ? "would be Blocked" : "would not start now";
    if (answer->starts)
        verdict = "would start now";
    char *size = present_size(answer->members, &answer->resources);
    console_prose(console, 0, "%s%s/%s %s. It asks for %s.", proposal->gang ? "Gang " : "",
                  proposal->ns, proposal->gang ? proposal->gang : proposal->name, verdict, size);
    console_blank_line(console);
    free(size);
}

static void print_line_ahead(struct console *console, const struct fit_answer *answer)
{
    char *detail = answer->ahead == 1 ? xasprintf("%s waits ahead of it", answer->next_in_line)
                                      : xasprintf("%u gangs wait ahead of it; %s is next",
                                                  answer->ahead, answer->next_in_line);
    present_fact(console, "Line", "behind", detail);
    free(detail);
}

static void print_advice(struct console *console, const struct fit_answer *answer)
{
    if (answer->largest == answer->members)
        return;
    console_blank_line(console);
    if (answer->blocked)
        console_line(console, "It would not fit even if all queued work ended.");
    if (answer->starts)
        console_line(console, "It would start with %u of its %u pods, and grow as room frees.",
                     answer->largest, answer->members);
    else if (answer->largest)
        console_line(console, "The largest size that fits now is %u pod%s.", answer->largest,
                     text_plural(answer->largest));
    else
        console_line(console, "No smaller number of these pods fits now.");
}

/* Each piece of a gang gets the whole gang's answer, which a reader needs only once. */
static bool is_answered_already(const struct proposals *proposals, size_t index)
{
    const struct proposal *piece = &proposals->items[index];
    for (const struct proposal *other = proposals->items; piece->gang && other < piece; other++) {
        if (text_equal(other->gang, piece->gang) && text_equal(other->ns, piece->ns))
            return true;
    }
    return false;
}

static void print_answer(struct console *console, const struct fit *fit, size_t index)
{
    const struct fit_answer *answer = &fit->answers[index];
    if (index)
        console_blank_line(console);
    print_verdict(console, &fit->proposals.items[index], answer);
    if (!answer->obstacle.nodes.detail) {
        present_fact(console, "Spec", answer->blocked ? "invalid" : "held",
                     answer->obstacle.message);
        return;
    }
    present_checks(console, &answer->obstacle, &fit->picture);
    if (answer->starts)
        present_places(console, &answer->nodes, fit->output);
    if (answer->ahead)
        print_line_ahead(console, answer);
    else if (answer->obstacle.reason == REASON_RESERVED)
        present_fact(console, "Line", "kept", answer->obstacle.message);
    if (answer->obstacle.reason == REASON_CHECK || answer->obstacle.reason == REASON_CHECK_FAILED)
        present_fact(console, "Check", "held", answer->obstacle.message);
    if (answer->obstacle.reason == REASON_PREEMPTING)
        present_fact(console, "Evict", "yes", answer->obstacle.message);
    if (answer->unverified)
        present_fact(console, "Unverified", "", answer->unverified);
    print_advice(console, answer);
}

static json_t *answer_json(const struct proposal *proposal, const struct fit_answer *answer)
{
    json_t *json =
        json_pack("{so so so sb sb sI so sI sI}", "namespace", console_string(proposal->ns), "name",
                  console_string(proposal->name), "kind", console_string(proposal->manifest->kind),
                  "starts", answer->starts, "blocked", answer->blocked, "members",
                  (json_int_t)answer->members, "resources", to_json_resources(&answer->resources),
                  "largest", (json_int_t)answer->largest, "ahead", (json_int_t)answer->ahead);
    present_outcome_json(json, &answer->obstacle, &answer->nodes, answer->unverified);
    return json;
}

static enum exit_code answer_all(struct fit *fit, struct console *console)
{
    size_t count = fit->proposals.count;
    fit->answers = xcalloc(count, sizeof *fit->answers);
    what_if_submitted(fit->picture.engine, clock_now(), fit->proposals.workloads.items, count,
                      fit->answers);
    json_t *items = json_array();
    bool all_start = true;
    for (size_t i = 0; i < count; i++) {
        proposal_add_unverified(&fit->proposals.items[i], &fit->answers[i].unverified);
        all_start = all_start && fit->answers[i].starts;
        if (output_is_data(fit->output))
            json_array_append_new(items, answer_json(&fit->proposals.items[i], &fit->answers[i]));
        else if (!is_answered_already(&fit->proposals, i))
            print_answer(console, fit, i);
        fit_answer_free(&fit->answers[i]);
    }
    if (output_is_data(fit->output))
        console_data(console, fit->output,
                     json_pack("{sO so}", "items", items, "unread",
                               present_names_json(&fit->picture.unread)));
    json_decref(items);
    free(fit->answers);
    return all_start ? EXIT_OK : EXIT_NO;
}

static enum exit_code run_fit(const struct arguments *arguments, struct console *console)
{
    if (!arguments_value(arguments, &filename_flag)) {
        console_warn(console, "name the manifest: %s fit -f FILE", console->program);
        return EXIT_ERROR;
    }
    struct fit fit = {.output = arguments->output};
    struct error error;
    enum exit_code code = EXIT_ERROR;
    if (picture_open(&fit.picture, arguments, &error) &&
        proposals_read(&fit.proposals, arguments, fit.picture.ns, &fit.picture.peers, console,
                       &error) &&
        picture_load(&fit.picture, arguments, &fit.proposals.spaces, console, &error) &&
        proposals_settle(&fit.proposals, &fit.picture, &error))
        code = answer_all(&fit, console);
    else
        console_warn(console, "%s", error.text);
    proposals_free(&fit.proposals);
    picture_close(&fit.picture);
    return code;
}

const struct command fit_command = {
    .name = "fit",
    .section = SECTION_PLANNING,
    .operands = "-f FILE",
    .flags = FLAGS(&filename_flag, PICTURE_FLAGS),
    .summary = "Say whether a workload would start now, and where",
    .description =
        PICTURE_RIGHTS "\nExit codes: 0 it would start now; 1 it would not; 2 there is no answer.",
    .examples = {{"fit -f train.yaml", "in your namespace"},
                 {"fit -f train.yaml --snapshot c.json", "without a cluster"}},
    .errors_exit_2 = true,
    .run = run_fit,
};
