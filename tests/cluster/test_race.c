/*
 * Gangs race ordinary pods for the same room. A gang needs every node whole, and a rival needs one
 * GPU, so one rival in the wrong place splits a gang. For as long as a gang is being handed off,
 * rivals keep coming, and their short lives overlap: a node that they have does not come free by
 * itself. As in real training, no member finishes until all are there.
 *
 * RACE_HANDOFF=unguarded shows it fail without nominations and their checks.
 * RACE_STOCK_LIMITS=1 leaves the controllers and the scheduler their stock request rates.
 */
#include <stdio.h>

#include "tests/cluster/gangs.h"

enum {
    GANGS = 40,
    MEMBERS = 16,
    RIVALS_KEPT = 64,
};

#define LONGEST_PARTIAL_BINDING (30 * SECOND)
#define LONGEST_STANDSTILL (3 * MINUTE)
#define RIVAL_INTERVAL (80 * MILLISECOND)
#define RIVAL_LIFE (400 * MILLISECOND)

struct racer {
    const char *name;
    size_t provoked_by; /* rivals come once it has this many pods */
    duration_t partial_since;
    bool has_run;
};

struct race {
    struct racer gangs[GANGS];
    size_t gangs_run;
    duration_t last_run;
    duration_t longest_partial;
    duration_t rival_births[RIVALS_KEPT]; /* by number, as a ring */
    size_t rivals_made;
    size_t rivals_ended;
    duration_t next_rival;
};

struct headcount {
    size_t present; /* not being deleted */
    size_t bound;   /* of those */
    size_t holding; /* on a node, even if on their way out */
};

static struct headcount count_heads(const char *name)
{
    struct headcount heads = {0};
    struct pod_stories pods = pod_history(name);
    ARRAY_EACH (each, &pods) {
        const struct pod_story *pod = *each;
        heads.present += !pod->deleting.at;
        heads.bound += !pod->deleting.at && pod->node;
        heads.holding += pod->node && !pod->ended.at && !pod->removed.at;
    }
    return heads;
}

static const char *rival_name(size_t number)
{
    return formatted("rival-%zu", number);
}

static void send_rival_if_due(struct race *race)
{
    if (clock_monotonic() < race->next_rival)
        return;
    make_pod(rival_name(race->rivals_made), .gpus = 1);
    race->rival_births[race->rivals_made++ % RIVALS_KEPT] = clock_monotonic();
    race->next_rival = clock_monotonic() + RIVAL_INTERVAL;
}

/* Bound or not, so that those that lost do not pile up. */
static void end_old_rivals(struct race *race)
{
    while (race->rivals_ended < race->rivals_made &&
           clock_monotonic() - race->rival_births[race->rivals_ended % RIVALS_KEPT] > RIVAL_LIFE)
        session_send(testbed_client(test_bed(), ADMIN), KUBE_DELETE,
                     TARGET("Pod", test_namespace(), rival_name(race->rivals_ended++)),
                     delete_at_once(), NULL, NULL);
}

static void time_partial_binding(struct race *race, struct racer *gang, struct headcount heads)
{
    duration_t now = clock_monotonic();
    if (gang->partial_since)
        race->longest_partial = MAX_OF(race->longest_partial, now - gang->partial_since);
    if (race->longest_partial > LONGEST_PARTIAL_BINDING)
        fail_now("%s has had %zu of %d pods bound for %s, after %zu gangs ran", gang->name,
                 heads.holding, MEMBERS, duration_format(race->longest_partial).text,
                 race->gangs_run);
    if (heads.holding == 0 || heads.bound == MEMBERS)
        gang->partial_since = 0;
    else if (!gang->partial_since)
        gang->partial_since = now;
}

static void follow(struct race *race, struct racer *gang)
{
    struct headcount heads = count_heads(gang->name);
    time_partial_binding(race, gang, heads);
    if (heads.bound == MEMBERS) {
        finish_pods(gang->name, 0);
        gang->has_run = true;
        race->gangs_run++;
        race->last_run = clock_monotonic();
    } else if (heads.present >= gang->provoked_by) {
        send_rival_if_due(race);
    }
}

static void run(struct race *race)
{
    race->last_run = clock_monotonic();
    while (race->gangs_run < GANGS) {
        testbed_pause(test_bed(), 10 * MILLISECOND);
        MUST(testbed_check(test_bed(), &error));
        for (struct racer *gang = race->gangs; gang < race->gangs + GANGS; gang++)
            if (!gang->has_run)
                follow(race, gang);
        end_old_rivals(race);
        if (clock_monotonic() - race->last_run > LONGEST_STANDSTILL)
            fail_now("the queue stands still after %zu gangs", race->gangs_run);
    }
}

static size_t count_bound_rivals(const struct race *race)
{
    size_t bound = 0;
    for (size_t i = 0; i < race->rivals_made; i++) {
        struct pod_stories pods = pod_history(rival_name(i));
        bound += pods.count > 0 && pods.items[0]->node;
    }
    return bound;
}

TEST(every_gang_runs_whole_among_short_lived_rivals)
{
    struct race race = {0};
    /* The first rival is aimed at each point of a hand-off in turn, up to the last nomination. */
    for (size_t i = 0; i < GANGS; i++) {
        race.gangs[i] =
            (struct racer){.name = formatted("gang-%02zu", i), .provoked_by = 1 + i % MEMBERS};
        make_job(race.gangs[i].name, .members = MEMBERS, .gpus = 8);
    }
    make_nodes(MEMBERS, "node", .gpus = 8);
    run(&race);

    for (size_t i = 0; i < GANGS; i++) {
        WAIT_UNTIL(job_has_condition(race.gangs[i].name, "Complete"));
        assert_no_pod_failed(race.gangs[i].name);
    }
    size_t bound_rivals = count_bound_rivals(&race);
    printf("Longest partial binding: %.2f s. Take-backs: %ld. Rivals bound: %zu of %zu.\n",
           (double)race.longest_partial / SECOND, muster_metric("muster_take_backs_total"),
           bound_rivals, race.rivals_made);
    require(bound_rivals > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_gang_runs_whole_among_short_lived_rivals),
    };
    const char *handoff = getenv("RACE_HANDOFF");
    struct testbed_options options = {
        .stock_rate_limits = text_equal(getenv("RACE_STOCK_LIMITS"), "1"),
        .muster_flags = WORDS("--handoff", handoff ? handoff : "nominate"),
    };
    return RUN_CLUSTER_TESTS(tests, &options);
}
