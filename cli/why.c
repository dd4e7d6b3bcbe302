/* muster why: one gang's state, its cause, and what would help. */
#include "cli/answers.h"
#include "cli/present.h"
#include "cli/table.h"
#include "kube/annotations.h"

static struct strings names_ahead(const struct view *view, const struct row *row)
{
    struct strings names = {0};
    ARRAY_EACH (other, &view->rows) {
        if (other->ns == row->ns && other->gang.position &&
            other->gang.position < row->gang.position)
            strings_add(&names, other->gang.name);
    }
    return names;
}

static const char *shortage_advice(const struct standing *standing)
{
    bool blocked = standing->state == GANG_BLOCKED;
    if (standing->reason == REASON_QUOTA)
        return blocked ? "Ask for less, or have an administrator raise the ResourceQuota."
                       : "It starts when other work in its namespace frees enough quota.";
    return blocked ? "Change what it asks for, or have an administrator add suitable nodes."
                   : "It starts when enough room frees. Fewer or smaller pods would fit sooner.";
}

/* What would help; NULL if all is well. `annotation` is set if changing one would do it. */
static const char *choose_advice(const struct standing *standing, const char **annotation)
{
    switch (standing->reason) {
    case REASON_QUOTA:
    case REASON_NODES:
        return shortage_advice(standing);
    case REASON_SEARCH_GAVE_UP:
        return "It is tried again when room frees. Pods of one shape are easier to place.";
    case REASON_BEHIND:
        *annotation = MUSTER_PREFIX "priority-class=CLASS";
        return "It starts after those ahead. To pass them, give it a higher PriorityClass:";
    case REASON_LIMIT:
        return standing->state == GANG_BLOCKED
                   ? "Ask for less, or have an administrator raise the queue's limit."
                   : "It starts when other work in its namespace ends.";
    case REASON_RESERVED:
        *annotation = MUSTER_PREFIX "runtime=DURATION";
        return "It may use reserved room if it ends in time. To say how long it runs:";
    case REASON_PREEMPTING:
        return "It starts when the jobs that make room for it have stopped.";
    case REASON_MAX_RUNNING:
        return "It starts when another job in its namespace ends.";
    case REASON_BUDGET:
        return "It starts in the next period, or when an administrator raises the budget.";
    case REASON_PAUSED:
        return "It keeps its place until an administrator resumes the queue.";
    case REASON_INVALID:
        return "Correct what is named above, or delete it and submit a corrected one.";
    case REASON_HOLD:
        *annotation = MUSTER_PREFIX "hold=false";
        return "It keeps its place in line. To let it start:";
    case REASON_SUSPENDED:
        return "It keeps its place in line. To let it start, set spec.suspend to false.";
    case REASON_NO_MEMBERS:
        return "It asks for no pods. To let it start, raise its parallelism.";
    case REASON_GROUP_LIMIT:
        return "It starts when another job of its group ends.";
    case REASON_MISSING_MEMBERS:
        return "It joins the line when the rest of its gang has been created.";
    case REASON_DEPENDENCY:
        return "It keeps its place in line, and may start once those have succeeded.";
    case REASON_DEPENDENCY_FAILED:
        return "Submit the predecessor again under the same name, or edit " MUSTER_PREFIX "after.";
    case REASON_FOREIGN_GATE:
        return "It goes on when whoever set the other scheduling gate removes it.";
    case REASON_BACK_OFF:
        return "It is tried again by itself, from its old place in line.";
    case REASON_PARKED:
        return "Remove the cause of its failures, then edit its spec or submit it again.";
    case REASON_TAKEN_BACK:
        return "It returns to its old place in line once its pods are gone.";
    case REASON_NONE:
    case REASON_CREATING_PODS:
    case REASON_BINDING:
    case REASON_REPAIRING:
    case REASON_RESIZED:
    case REASON_GROWING:
        break;
    }
    return NULL;
}

/* `command` gets one to run, or NULL. The caller frees it. */
static const char *advise(const struct row *row, char **command)
{
    const char *annotation = NULL;
    const char *advice = choose_advice(&row->gang.standing, &annotation);
    const char *plural = workload_kind_find(row->gang.kind, NULL)->plural;
    *command = NULL;
    if (annotation) {
        *command = xasprintf("kubectl annotate --overwrite %s/%s -n %s %s", plural, row->gang.name,
                             row->ns, annotation);
    } else if (!advice && row_is_admitted(row)) {
        advice = "It does not wait for the queue. For its pods and events:";
        *command = xasprintf("kubectl describe %s/%s -n %s", plural, row->gang.name, row->ns);
    }
    return advice ? advice : "Ask again in a moment.";
}

static void print_headline(const struct row *row, instant_t now, struct console *console)
{
    const struct gang_report *gang = &row->gang;
    struct text line = {0};
    text_printf(&line, "%s/%s is %s, ", row->ns, gang->name, gang_state_name(gang->standing.state));
    if (gang->admitted)
        text_printf(&line, "admitted %s ago after a wait of %s.",
                    present_age(gang->admitted, now).text,
                    present_age(gang->submitted, gang->admitted).text);
    else
        text_printf(&line, "submitted %s ago.", present_age(gang->submitted, now).text);
    if (gang->position == 1)
        text_printf(&line, " It is next in %s.", row->ns);
    else if (gang->position)
        text_printf(&line, " It is number %u in %s.", gang->position, row->ns);
    console_line(console, "%s", text_string(&line));
    text_free(&line);
}

static void print_estimate(const struct row *row, instant_t now, struct console *console)
{
    const struct gang_report *gang = &row->gang;
    if (row_is_admitted(row)) {
        if (gang->estimated_end)
            console_line(console, "By its run time it %s at about %s.",
                         gang->estimated_end < now ? "was to end" : "ends",
                         present_time(gang->estimated_end, now).text);
    } else if (gang->estimated_start) {
        console_line(console, "It should start at about %s, if the jobs ahead end when they said.",
                     present_time(MAX_OF(gang->estimated_start, now), now).text);
    } else if (gang->estimate_note) {
        console_line(console, "Its start is unknown: %s.", gang->estimate_note);
    }
}

/* Leaves out a fact without text. */
static void add_fact(struct table *facts, const char *label, const char *text)
{
    if (!text || !*text)
        return;
    table_cell(facts, "  %s", label);
    table_cell(facts, "%s", text);
}

static void add_check(struct table *facts, const char *label, const struct check *check,
                      const char *if_ok, const char *if_not)
{
    if (!check->detail)
        return;
    table_cell(facts, "  %s", label);
    table_cell(facts, "%s%s%s", check->ok ? if_ok : if_not, *check->detail ? ": " : "",
               check->detail);
}

static void add_needs(struct table *facts, const struct standing *standing)
{
    struct text amounts = {0};
    ARRAY_EACH (entry, &standing->resources) {
        if (!entry->amount || text_equal(entry->resource->name, "pods"))
            continue;
        text_separate(&amounts, ", ");
        resource_describe(&amounts, entry->resource, entry->amount);
    }
    table_cell(facts, "  Needs");
    table_cell(facts, "%u pod%s%s%s", standing->members, text_plural(standing->members),
               amounts.length ? ", in all " : "", text_string(&amounts));
    text_free(&amounts);
}

static void add_history(struct table *facts, const struct gang_report *gang)
{
    if (gang->nodes.count) {
        char *nodes = present_names(&gang->nodes);
        table_cell(facts, "  Placed");
        table_cell(facts, "on %s; %u bound", nodes, gang->bound);
        free(nodes);
    }
    if (gang->evictions) {
        table_cell(facts, "  Taken back");
        table_cell(facts, "%u time%s%s%s", gang->evictions, text_plural(gang->evictions),
                   gang->last_setback ? "; last: " : "",
                   gang->last_setback ? gang->last_setback : "");
    }
}

/* The message often is the failed check's detail, word for word. */
static bool checks_repeat_message(const struct standing *standing)
{
    return text_equal(standing->message, standing->quota.detail) ||
           text_equal(standing->message, standing->nodes.detail);
}

static void print_facts(const struct row *row, const struct strings *ahead, struct console *console)
{
    static const struct column columns[] = {{0}, {0}};
    const struct standing *standing = &row->gang.standing;
    struct table facts = TABLE_OF(columns);
    char *names = present_names(ahead);
    char *reserved = present_names(&row->gang.reserved_nodes);
    add_fact(&facts, "Cause", checks_repeat_message(standing) ? NULL : standing->message);
    add_needs(&facts, standing);
    add_fact(&facts, "Ahead", names);
    add_check(&facts, "Quota", &standing->quota, "ok", "short");
    add_check(&facts, "Nodes", &standing->nodes, "ok", "short");
    add_fact(&facts, "Reserved", reserved);
    add_check(&facts, "Evict", &row->gang.eviction, "yes", "no");
    add_history(&facts, &row->gang);
    console_blank_line(console);
    table_print(&facts, console, 0);
    console_blank_line(console);
    table_free(&facts);
    free(reserved);
    free(names);
}

static json_t *check_json(const struct check *check)
{
    if (!check->detail)
        return json_null();
    return json_pack("{sb so}", "ok", check->ok, "detail", console_string(check->detail));
}

/* Adds to an item of `status` what only `why` says. */
static json_t *extend_item(json_t *item, const struct gang_report *gang,
                           const struct strings *ahead, const char *advice, const char *command)
{
    json_t *checks =
        json_pack("{so so so}", "quota", check_json(&gang->standing.quota), "nodes",
                  check_json(&gang->standing.nodes), "eviction", check_json(&gang->eviction));
    json_object_set_new(item, "ahead", present_names_json(ahead));
    json_object_set_new(item, "reservedNodes", present_names_json(&gang->reserved_nodes));
    json_object_set_new(item, "estimateNote", console_string(gang->estimate_note));
    json_object_set_new(item, "checks", checks);
    json_object_set_new(item, "lastSetback", console_string(gang->last_setback));
    json_object_set_new(item, "advice", console_string(advice));
    json_object_set_new(item, "command", console_string(command));
    return item;
}

static void explain_row(const struct question *question, const struct row *row,
                        struct console *console)
{
    struct strings ahead = names_ahead(question->view, row);
    char *command;
    const char *advice = advise(row, &command);
    if (output_is_data(question->output)) {
        console_data(console, question->output,
                     extend_item(present_row_json(row), &row->gang, &ahead, advice, command));
        present_freshness(question->view, question->output, console);
    } else {
        print_headline(row, question->view->now, console);
        print_estimate(row, question->view->now, console);
        print_facts(row, &ahead, console);
        present_freshness(question->view, question->output, console);
        console_line(console, "%s", advice);
        if (command)
            console_line(console, "  %s", command);
    }
    free(command);
    strings_free(&ahead);
}

static void explain_bystander(const struct bystander *bystander, enum output_format output,
                              struct console *console)
{
    const char *advice = bystander->outcome
                             ? "It holds no place in the queue. To run it again, submit it again."
                             : "To queue it, create it anew with the annotation " ANNOTATION_QUEUED
                               ": \"true\".";
    if (output_is_data(output)) {
        json_t *item = present_bystander_json(bystander);
        console_data(
            console, output,
            extend_item(item, &(struct gang_report){0}, &(struct strings){0}, advice, NULL));
        return;
    }
    console_line(console, "%s/%s %s.", bystander->ns, bystander->name,
                 present_bystander(bystander));
    console_line(console, "%s", advice);
}

enum exit_code why_answer(const struct question *question, struct console *console)
{
    const struct target *target = &question->targets.items[0];
    const struct row *found = NULL;
    ARRAY_EACH (row, &question->view->rows) {
        if (!target_matches(target, row->gang.kind, row->gang.name))
            continue;
        if (found) {
            console_warn(console, "\"%s\" is in both %s and %s; choose with -n", target->name,
                         found->ns, row->ns);
            return EXIT_FAILED;
        }
        found = row;
    }
    const struct bystander *bystander = target_bystander(target, question->view);
    if (found) {
        explain_row(question, found, console);
    } else if (bystander) {
        explain_bystander(bystander, question->output, console);
    } else {
        target_warn_missing(target, question->view, console);
        return EXIT_FAILED;
    }
    return EXIT_OK;
}

static enum exit_code run_why(const struct arguments *arguments, struct console *console)
{
    return answer_from_cluster(why_answer, arguments, console);
}

const struct command why_command = {
    .name = "why",
    .section = SECTION_LOOKING,
    .operands = "NAME",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "Explain why a gang waits, and what would help",
    .examples = {{"why train", "a Job in your namespace"},
                 {"why job/train -n vision", "a Job in another"},
                 {"why train -o json", "for a script"}},
    .run = run_why,
};
