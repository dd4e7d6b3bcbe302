/* The disturbances. Each puts things right again before it returns. */
#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "kube/json.h"
#include "tests/chaos/chaos.h"
#include "tests/testbed/manifest.h"
#include "tests/testbed/session.h"
#include "tests/unit/dice.h"

enum {
    USUAL_FAULTS = 2, /* percent */
    STORM_FAULTS = 25,
};

static uint32_t roll(struct chaos *chaos, uint64_t sides)
{
    return dice_roll(&chaos->mayhem_dice, sides);
}

static instant_t lease_renewed(struct chaos *chaos)
{
    json_t *lease = session_get(chaos->admin, TARGET("Lease", "muster-system", "muster"));
    instant_t renewed = field_instant(lease, "spec.renewTime");
    json_decref(lease);
    return renewed;
}

/* Waits until a replica that is ready has renewed the Lease, and returns it. */
static int await_leader(struct chaos *chaos)
{
    instant_t since = clock_now() - SECOND / 2;
    for (;;) {
        int leader = replicas_leader(chaos->bed);
        if (leader != NO_REPLICA && lease_renewed(chaos) > since &&
            replica_get(chaos->bed, leader, "/readyz", NULL) == 200)
            return leader;
        if (clock_now() > since + 3 * MINUTE)
            fail_now("no replica has led for three minutes");
        load_run(chaos, SECOND / 4);
    }
}

static void end_outage(struct chaos *chaos, instant_t from)
{
    await_leader(chaos);
    ARRAY_PUSH(&chaos->chronicle.outages, {from, clock_now()});
}

static void kill_leader(struct chaos *chaos, bool wipes, duration_t absence)
{
    int leader = await_leader(chaos);
    instant_t from = clock_now();
    replica_kill(chaos->bed, leader);
    if (wipes)
        replica_wipe(chaos->bed, leader);
    load_run(chaos, absence);
    replica_launch(chaos->bed, leader);
    end_outage(chaos, from);
}

static void restart_leader(struct chaos *chaos)
{
    kill_leader(chaos, false, roll(chaos, 2) ? 0 : chaos->lease + SECOND);
}

static void wipe_leader(struct chaos *chaos)
{
    kill_leader(chaos, true, 0);
}

static void wipe_standby(struct chaos *chaos)
{
    int standby = 1 - await_leader(chaos);
    replica_kill(chaos->bed, standby);
    replica_wipe(chaos->bed, standby);
    replica_launch(chaos->bed, standby);
}

/* Sometimes it wakes while it still has the Lease, and sometimes long after it has lost it. */
static void freeze_leader(struct chaos *chaos)
{
    int leader = await_leader(chaos);
    instant_t from = clock_now();
    replica_freeze(chaos->bed, leader);
    load_run(chaos, chaos->lease * (1 + roll(chaos, 6)) / 4);
    replica_thaw(chaos->bed, leader);
    end_outage(chaos, from);
}

static void restart_api_server(struct chaos *chaos)
{
    instant_t from = clock_now();
    testbed_kill(chaos->bed, API_SERVER);
    CHAOS_MUST(testbed_revive(chaos->bed, API_SERVER, &error));
    while (!chaos_witness_is_current(&chaos->witness))
        load_run(chaos, SECOND / 4);
    ARRAY_PUSH(&chaos->chronicle.blindness, {from, clock_now() + SECOND});
    end_outage(chaos, from);
}

static void restart_scheduler(struct chaos *chaos)
{
    testbed_kill(chaos->bed, SCHEDULER);
    load_run(chaos, roll(chaos, 4) * SECOND);
    CHAOS_MUST(testbed_revive(chaos->bed, SCHEDULER, &error));
}

/* Its pods go with it, as they do once the pod collector has waited its time. */
static void remove_node(struct chaos *chaos)
{
    int number = (int)roll(chaos, CHAOS_NODES / 3);
    char *name = xasprintf("n%d", number);
    char *on_it = xasprintf("?fieldSelector=spec.nodeName%%3D%s", name);
    CHAOS_MUST(session_write(chaos->admin, KUBE_DELETE, TARGET("Node", NULL, name), NULL, &error));
    json_t *pods = session_get(chaos->admin, TARGET("Pod", NULL, NULL, on_it));
    size_t index;
    json_t *pod;
    json_array_foreach (field(pods, "items"), index, pod) {
        if (!field_is(pod, "status.phase", "Succeeded"))
            session_send(chaos->admin, KUBE_DELETE, target_of("Pod", pod, NULL), delete_at_once(),
                         NULL, NULL);
    }
    load_run(chaos, 3 * SECOND);
    CHAOS_MUST(load_add_node(chaos, number, &error));
    json_decref(pods);
    free(on_it);
    free(name);
}

static void set_cordons(struct chaos *chaos, uint32_t first, bool cordoned)
{
    for (uint32_t number = first; number < first + CHAOS_NODES / 2; number++) {
        char *name = xasprintf("n%u", number);
        CHAOS_MUST(session_write(chaos->admin, KUBE_MERGE_PATCH, TARGET("Node", NULL, name),
                                 json_pack("{s{sb}}", "spec", "unschedulable", cordoned), &error));
        free(name);
    }
}

static void cordon_nodes(struct chaos *chaos)
{
    uint32_t first = roll(chaos, CHAOS_NODES / 2);
    set_cordons(chaos, first, true);
    load_run(chaos, 4 * SECOND);
    set_cordons(chaos, first, false);
}

static void proxy_storm(struct chaos *chaos)
{
    chaos->proxy.panel->percent = STORM_FAULTS;
    instant_t from = clock_now();
    load_run(chaos, 5 * SECOND);
    chaos->proxy.panel->percent = USUAL_FAULTS;
    end_outage(chaos, from);
}

void mayhem_round(struct chaos *chaos, bool kills_replicas, instant_t until)
{
    struct disturbance {
        const char *name;
        void (*cause)(struct chaos *chaos);
        bool kills_a_replica;
    } deck[] = {
        {"kill the leader", restart_leader, true},
        {"kill and wipe the leader", wipe_leader, true},
        {"kill and wipe the standby", wipe_standby, true},
        {"freeze the leader", freeze_leader, false},
        {"restart the API server", restart_api_server, false},
        {"restart the scheduler", restart_scheduler, false},
        {"remove a node", remove_node, false},
        {"cordon half the nodes", cordon_nodes, false},
        {"a storm in the proxy", proxy_storm, false},
    };
    chaos->proxy.panel->percent = USUAL_FAULTS;
    for (size_t left = COUNT_OF(deck); left && clock_now() < until; left--) {
        size_t drawn = roll(chaos, left);
        struct disturbance next = deck[drawn];
        deck[drawn] = deck[left - 1];
        if (next.kills_a_replica && !kills_replicas)
            continue;
        load_run(chaos, chaos->lease * (1 + roll(chaos, 4)) / 5);
        printf("%.23s  %zu Jobs, %zu unfinished: %s\n", instant_format(clock_now()).text,
               chaos->chronicle.jobs.count, load_unfinished(chaos), next.name);
        chaos->disturbances++;
        next.cause(chaos);
    }
}
