#include "tests/unit/busy_queue.h"

#include <time.h>

#include "kube/json.h"
#include "kube/names.h"
#include "tests/unit/queued_job.h"

struct scene scene;
struct console console;
struct question question;

void set_time_zone(const char *zone)
{
    setenv("TZ", zone, 1);
    tzset();
}

int make_busy_queue(void **state __attribute__((unused)))
{
    set_time_zone("UTC0");
    scene = scene_start();
    console = (struct console){.program = "muster", .width = 80};
    scene.status.gpus = (struct gpu_summary){48 * AMOUNT_UNIT, 32 * AMOUNT_UNIT, 8 * AMOUNT_UNIT};

    struct gang_report *gang = scene_list(&scene, scene_job(&scene, "vit", 2, DAY), GANG_RUNNING);
    gang->admitted = SCENE_NOW - 200 * MINUTE;
    gang->bound = 2;
    gang->evictions = 1;
    gang->last_setback = xstrdup("1 of 2 pods was not bound in time");
    gang->submitter = xstrdup("ada");
    strings_add(&gang->nodes, "h100-0");
    strings_add(&gang->nodes, "h100-1");

    gang = scene_list(&scene, scene_job(&scene, "train", 1, 42 * MINUTE + SECOND), GANG_WAITING);
    gang->standing.reason = REASON_NODES;
    gang->standing.message = xstrdup(SHORT_OF_NODES);
    gang->standing.quota = (struct check){true, xstrdup("no quota applies")};
    gang->standing.nodes = (struct check){false, xstrdup(SHORT_OF_NODES)};

    struct standing *group =
        scene_group(&scene, scene_job(&scene, "eval", 4, MINUTE), GANG_WAITING);
    group->reason = REASON_BEHIND;
    group->message = xstrdup("behind train");

    scene_job(&scene, "new", 3, 0);
    scene_end_job(scene_job(&scene, "done", 1, DAY), "Complete");
    json_t *plain = scene_job(&scene, "plain", 1, DAY);
    json_object_clear(field(plain, "metadata.annotations"));
    json_object_del(field(plain, "spec.template.spec"), "schedulingGates");
    return 0;
}

void clear_console(void)
{
    text_free(&console.out);
    text_free(&console.err);
}

int free_queue(void **state __attribute__((unused)))
{
    view_free(&scene.view);
    row_filter_free(&question.filter);
    question = (struct question){0};
    clear_console();
    return 0;
}

enum exit_code ask(answer_fn *answer, const char *name, enum output_format output)
{
    if (scene.ns)
        scene_settle(&scene);
    clear_console();
    struct target target = {.name = name};
    struct question asked = question;
    asked.view = &scene.view;
    asked.targets = (struct targets){&target, name ? 1 : 0, 0};
    asked.output = output;
    return answer(&asked, &console);
}

const char *printed(void)
{
    return text_string(&console.out);
}

void expect_json(const char *expected)
{
    json_t *json = json_loads(printed(), 0, NULL);
    require(json);
    char *text = json_dumps(json, JSON_COMPACT);
    for (char *quote = text; (quote = strchr(quote, '"'));)
        *quote = '\'';
    assert_string_equal(text, expected);
    free(text);
    json_decref(json);
}
