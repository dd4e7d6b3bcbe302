/* An engine that finds many waiting gangs at once, as a new leader does. */
#include <stdio.h>

#include "kube/kinds/kind.h"
#include "queue/engine.h"
#include "tests/unit/queued_job.h"
#include "tests/unit/unit.h"

enum {
    GANGS = 4500
};

static void put_gangs(struct engine *engine)
{
    for (int i = 0; i < GANGS; i++) {
        char name[16];
        snprintf(name, sizeof name, "job-%d", i);
        json_t *job = queued_job("vision", name, 1, HOUR + i);
        struct workload workload = workload_decode(workload_kind_find("Job", NULL), job);
        engine_put_workload(engine, &workload);
        json_decref(job);
    }
}

TEST(each_is_saved_soon_but_not_all_in_one_commit)
{
    struct engine_config config = engine_default_config();
    struct engine *engine = engine_create(&config);
    engine_resume(engine, DAY);
    put_gangs(engine);
    json_t *saved = json_object();
    for (instant_t now = DAY; now < DAY + SECOND; now = MAX_OF(now, engine_next_step(engine))) {
        struct effects effects = engine_step(engine, now);
        assert_in_range(effects.saves.count, 0, GANGS / 2);
        ARRAY_EACH (record, &effects.saves)
            json_object_set_new(saved, record->name, json_true());
        effects_free(&effects);
    }
    assert_int_equal(json_object_size(saved), GANGS);
    json_decref(saved);
    engine_destroy(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_saved_soon_but_not_all_in_one_commit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
