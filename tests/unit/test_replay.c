/* The engine against textbook schedulers, on random traces for nodes of one GPU. */
#include "tests/unit/unit.h"

#include "cli/simulation/replay.h"

enum {
    NODES = 12,
    JOBS = 80,
    SEEDS = 25,
};

/* The reference. It counts free nodes, and shares no code with the engine. */
struct textbook {
    const struct trace_job *jobs;
    bool backfills;
    bool shortest_first;
    instant_t now;
    instant_t starts[JOBS]; /* 0 until it starts */
};

/* What is free at `when`, by the declared run times. */
static uint32_t free_at(const struct textbook *book, instant_t when)
{
    uint32_t idle = NODES;
    for (size_t i = 0; i < JOBS; i++) {
        instant_t start = book->starts[i];
        if (start && start + book->jobs[i].duration > book->now &&
            start + book->jobs[i].declared > when)
            idle -= book->jobs[i].gpus;
    }
    return idle;
}

static instant_t shadow_time(const struct textbook *book, size_t head)
{
    instant_t earliest = INSTANT_NEVER;
    for (size_t i = 0; i < JOBS; i++) {
        instant_t end = book->starts[i] + book->jobs[i].declared;
        if (end > book->now && free_at(book, end) >= book->jobs[head].gpus)
            earliest = MIN_OF(earliest, end);
    }
    return earliest;
}

static bool fits_now(const struct textbook *book, size_t job)
{
    return !book->starts[job] && book->jobs[job].submitted <= book->now &&
           book->jobs[job].gpus <= free_at(book, book->now);
}

/* JOBS if no job may pass the head. */
static size_t next_to_pass(const struct textbook *book, size_t head)
{
    instant_t shadow = shadow_time(book, head);
    uint32_t spare = free_at(book, shadow) - book->jobs[head].gpus;
    size_t best = JOBS;
    for (size_t i = head + 1; i < JOBS; i++) {
        const struct trace_job *job = &book->jobs[i];
        if (!fits_now(book, i) || (book->now + job->declared > shadow && job->gpus > spare))
            continue;
        if (best == JOBS || (book->shortest_first && job->declared < book->jobs[best].declared))
            best = i;
    }
    return best;
}

static instant_t next_event(const struct textbook *book)
{
    instant_t next = INSTANT_NEVER;
    for (size_t i = 0; i < JOBS; i++) {
        instant_t event =
            book->starts[i] ? book->starts[i] + book->jobs[i].duration : book->jobs[i].submitted;
        if (event > book->now)
            next = MIN_OF(next, event);
    }
    return next;
}

static void schedule(struct textbook *book)
{
    size_t head = 0;
    for (book->now = book->jobs[0].submitted; head < JOBS; book->now = next_event(book)) {
        for (; head < JOBS && (book->starts[head] || fits_now(book, head)); head++) {
            if (!book->starts[head])
                book->starts[head] = book->now;
        }
        if (!book->backfills || head == JOBS || book->jobs[head].submitted > book->now)
            continue;
        for (size_t job; (job = next_to_pass(book, head)) < JOBS;)
            book->starts[job] = book->now;
    }
}

static uint32_t roll(unsigned short seed[3], uint32_t sides)
{
    return (uint32_t)nrand48(seed) % sides;
}

/* Coarse times, so that arrivals and endings often coincide. Names run against the file's order. */
static struct trace random_trace(unsigned number, bool overestimates)
{
    unsigned short seed[3] = {(unsigned short)number, 7, 11};
    struct trace trace = {0};
    strings_add(&trace.namespaces, "team");
    instant_t now = TRACE_ORIGIN;
    for (size_t i = 0; i < JOBS; i++) {
        struct trace_job *job = ARRAY_ADD(&trace.jobs);
        job->name = xasprintf("job-%03zu", JOBS - i);
        job->submitted = now += roll(seed, 8) * MINUTE;
        job->duration = (1 + roll(seed, 25)) * MINUTE;
        job->declared = job->duration + (overestimates ? roll(seed, 30) * MINUTE : 0);
        job->gpus = 1 + roll(seed, roll(seed, 3) ? 4 : NODES);
    }
    return trace;
}

static struct replay replay_of(const struct trace *trace, enum ordering ordering,
                               struct replay_options options)
{
    struct site_plan plan = {engine_default_config(), NODES, 1, .ordering = ordering};
    struct site site;
    struct replay replay;
    struct error error;
    if (!site_build(&plan, trace, &site, &error) ||
        !replay_run(trace, &site, &options, &replay, &error))
        fail_now("%s", error.text);
    site_free(&site);
    return replay;
}

static void compare(enum ordering ordering, struct textbook rules, bool overestimates)
{
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        struct trace trace = random_trace(seed, overestimates);
        struct textbook book = rules;
        book.jobs = trace.jobs.items;
        schedule(&book);
        struct replay replay = replay_of(&trace, ordering, (struct replay_options){0});
        assert_int_equal(replay.runs.count, JOBS);
        ARRAY_EACH (run, &replay.runs) {
            if (run->start != book.starts[run->job])
                fail_now("seed %u: job %zu started at minute %lld, not %lld", seed, run->job,
                         (long long)((run->start - TRACE_ORIGIN) / MINUTE),
                         (long long)((book.starts[run->job] - TRACE_ORIGIN) / MINUTE));
        }
        replay_free(&replay);
        trace_free(&trace);
    }
}

TEST(strict_is_first_come_first_served)
{
    compare(ORDERING_STRICT, (struct textbook){0}, true);
}

TEST(backfill_is_easy_backfilling)
{
    compare(ORDERING_BACKFILL, (struct textbook){.backfills = true}, false);
    compare(ORDERING_BACKFILL, (struct textbook){.backfills = true}, true);
}

TEST(shortest_first_is_easy_with_the_shortest_candidate_first)
{
    compare(ORDERING_SHORTEST_FIRST, (struct textbook){.backfills = true, .shortest_first = true},
            false);
    compare(ORDERING_SHORTEST_FIRST, (struct textbook){.backfills = true, .shortest_first = true},
            true);
}

TEST(with_exact_run_times_the_head_starts_when_it_was_told)
{
    struct trace trace = random_trace(1, true);
    struct replay replay = replay_of(&trace, ORDERING_BACKFILL,
                                     (struct replay_options){RUNTIMES_EXACT, .estimate_every = 1});
    size_t heads = 0;
    ARRAY_EACH (promise, &replay.promises) {
        assert_true(promise->started > promise->made);
        heads += promise->for_head;
        if (promise->for_head)
            assert_int_equal(promise->started, promise->estimated);
    }
    assert_in_range(heads, JOBS / 4, replay.promises.count - 1);
    replay_free(&replay);
    trace_free(&trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strict_is_first_come_first_served),
        cmocka_unit_test(backfill_is_easy_backfilling),
        cmocka_unit_test(shortest_first_is_easy_with_the_shortest_candidate_first),
        cmocka_unit_test(with_exact_run_times_the_head_starts_when_it_was_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
