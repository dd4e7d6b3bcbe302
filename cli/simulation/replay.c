#include "cli/simulation/replay.h"

#include "cli/simulation/promises.h"

/* On an idle cluster a gang may still await a new month's budget, or the end of maintenance. */
#define LONGEST_IDLE_WAIT (62 * DAY)

struct player {
    const struct trace *trace;
    struct site *site;
    const struct replay_options *options;
    struct replay *replay;
    instant_t now;
    instant_t last_stamp;
    instant_t last_event;
    size_t submitted;
    size_t finished;
    size_t submitted_at_estimate;
    ARRAY(size_t) running; /* indices of runs, the next to end last */
};

static duration_t runtime_of(const struct trace_job *job, enum runtimes runtimes)
{
    if (runtimes == RUNTIMES_EXACT)
        return MAX_OF(job->duration, 1); /* 0 would mean unknown */
    return runtimes == RUNTIMES_DECLARED ? job->declared : 0;
}

static instant_t next_arrival(const struct player *player)
{
    return player->submitted < player->trace->jobs.count
               ? player->trace->jobs.items[player->submitted].submitted
               : INSTANT_NEVER;
}

static struct run *running_at(const struct player *player, size_t index)
{
    return &player->replay->runs.items[player->running.items[index]];
}

static instant_t next_end(const struct player *player)
{
    return player->running.count ? running_at(player, player->running.count - 1)->end
                                 : INSTANT_NEVER;
}

static void end_due_jobs(struct player *player)
{
    while (next_end(player) <= player->now) {
        size_t job = running_at(player, --player->running.count)->job;
        site_finish(player->site, job);
        player->replay->fates[job].ended = player->replay->last_end = player->now;
        player->last_event = player->now;
        player->finished++;
    }
}

/* The engine breaks ties by name, so jobs of one instant are stamped a microsecond apart. */
static void submit_due_jobs(struct player *player)
{
    for (; next_arrival(player) <= player->now; player->submitted++) {
        const struct trace_job *job = &player->trace->jobs.items[player->submitted];
        player->last_stamp = MAX_OF(job->submitted, player->last_stamp + 1);
        player->last_event = player->now;
        site_submit(player->site, player->trace, player->submitted, player->last_stamp,
                    runtime_of(job, player->options->runtimes));
    }
}

static void start_run(struct player *player, size_t job)
{
    struct run run = {job, player->now, player->now + player->trace->jobs.items[job].duration};
    size_t place = player->running.count;
    while (place && running_at(player, place - 1)->end <= run.end)
        place--;
    ARRAY_INSERT(&player->running, place, player->replay->runs.count);
    ARRAY_PUSH(&player->replay->runs, run);
}

static void cut_run_short(struct player *player, size_t job)
{
    for (size_t i = 0; i < player->running.count; i++) {
        struct run *run = running_at(player, i);
        if (run->job != job)
            continue;
        run->end = player->last_event = player->now;
        player->replay->fates[job].evictions++;
        player->replay->fates[job].lost += run->end - run->start;
        ARRAY_REMOVE(&player->running, i);
        return;
    }
}

static void step(struct player *player)
{
    struct effects effects = engine_step(player->site->engine, player->now);
    ARRAY_EACH (notice, &effects.notices) {
        if (notice->kind == NOTICE_ADMITTED)
            start_run(player, site_job_of(notice->uid));
        else if (notice->kind == NOTICE_TAKEN_BACK)
            cut_run_short(player, site_job_of(notice->uid));
    }
    effects_free(&effects);
}

/* INSTANT_NEVER when nothing more can happen. */
static instant_t next_instant(const struct player *player)
{
    instant_t event = MIN_OF(next_arrival(player), next_end(player));
    instant_t wanted = MAX_OF(engine_next_step(player->site->engine), player->now);
    if (event != INSTANT_NEVER)
        return MIN_OF(event, wanted);
    bool may_start =
        player->finished < player->submitted && wanted - player->last_event <= LONGEST_IDLE_WAIT;
    return may_start ? wanted : INSTANT_NEVER;
}

static bool sample_estimates(struct player *player, struct error *error)
{
    size_t every = player->options->estimate_every;
    if (!every || player->submitted - player->submitted_at_estimate < every ||
        next_instant(player) == player->now)
        return true;
    player->submitted_at_estimate = player->submitted;
    return promises_collect(&player->replay->promises, player->site->engine, player->now, error);
}

static void read_final_report(struct player *player, const char *ns)
{
    struct report_limits everything = {.leading = SIZE_MAX, .max_gangs = SIZE_MAX};
    struct queue_report report = engine_report(player->site->engine, ns, &everything);
    ARRAY_EACH (gang, &report.gangs) {
        struct fate *fate = &player->replay->fates[site_job_of(gang->uid)];
        fate->reason = reason_name(gang->standing.reason);
        replace_string(&fate->message, gang->standing.message);
    }
    ARRAY_EACH (warning, &report.warnings)
        ARRAY_PUSH(&player->replay->warnings, xasprintf("%s: %s", ns, *warning));
    queue_report_free(&report);
}

bool replay_run(const struct trace *trace, struct site *site, const struct replay_options *options,
                struct replay *replay, struct error *error)
{
    instant_t first = trace->jobs.items[0].submitted;
    *replay = (struct replay){.fates = xcalloc(trace->jobs.count, sizeof *replay->fates),
                              .job_count = trace->jobs.count,
                              .first_submission = first,
                              .last_end = first};
    struct player player = {trace, site, options, replay, .now = first};
    engine_resume(site->engine, first);
    bool ok = true;
    for (; ok && player.now != INSTANT_NEVER; player.now = next_instant(&player)) {
        end_due_jobs(&player);
        submit_due_jobs(&player);
        step(&player);
        ok = sample_estimates(&player, error);
        if (options->progress)
            options->progress(options->context, player.finished, trace->jobs.count);
    }
    ARRAY_EACH (ns, &trace->namespaces)
        read_final_report(&player, *ns);
    promises_settle(replay);
    ARRAY_FREE(&player.running);
    return ok;
}

void replay_free(struct replay *replay)
{
    for (size_t i = 0; i < replay->job_count; i++)
        free(replay->fates[i].message);
    free(replay->fates);
    ARRAY_FREE(&replay->runs);
    ARRAY_FREE(&replay->promises);
    strings_free(&replay->warnings);
    *replay = (struct replay){0};
}
