#include "queue/survey/parts.h"

struct survey engine_survey(struct engine *engine, instant_t now)
{
    struct survey survey = {0};
    engine_catch_up(engine);
    survey_add_nodes(engine, &survey);
    survey_add_teams(engine, now, &survey);
    survey_sort(&survey);
    return survey;
}

uint64_t engine_survey_revision(const struct engine *engine)
{
    return engine->counters.revision + engine->cluster.ledger.revision +
           engine->cluster.nodes.epoch;
}
