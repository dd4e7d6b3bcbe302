#include "tests/cluster/differential/jury.h"

#include <stdio.h>

#include "kube/feed.h"
#include "queue/placement/filter.h"
#include "tests/cluster/differential/witness.h"
#include "tests/unit/dice.h"
#include "tests/unit/unit.h"

static const struct blind_spot blind_spots[] = {
    {"NodeUnschedulable", .plugin = PLUGIN_NODE_UNSCHEDULABLE},
    {"TaintToleration", .plugin = PLUGIN_TAINT_TOLERATION},
    {"NodeAffinity", .plugin = PLUGIN_NODE_AFFINITY},
    {"NodePorts", .plugin = PLUGIN_NODE_PORTS},
    {"NodeResourcesFit", .plugin = PLUGIN_NODE_RESOURCES_FIT},
    {"VolumeRestrictions", .plugin = PLUGIN_VOLUME_RESTRICTIONS},
    {"NodeVolumeLimits", .plugin = PLUGIN_NODE_VOLUME_LIMITS},
    {"VolumeBinding", .plugin = PLUGIN_VOLUME_BINDING},
    {"VolumeZone", .plugin = PLUGIN_VOLUME_ZONE},
    {"PodTopologySpread", .plugin = PLUGIN_POD_TOPOLOGY_SPREAD},
    {"InterPodAffinity", .plugin = PLUGIN_INTER_POD_AFFINITY},
    {"DynamicResources", .plugin = PLUGIN_DYNAMIC_RESOURCES},
    {"nominations", .nominations = true},
};

struct jury {
    uint64_t dice;   /* apart from the grammar's, so that verdicts do not change what is drawn */
    unsigned absent; /* the plugins that this release gives nothing to do */
    struct witness muster;
    struct witness blinded[COUNT_OF(blind_spots)];
    const struct node_verdict *chosen; /* for the latest pod; NULL if it fits nowhere */

    unsigned fits;
    unsigned refusals;
    unsigned no_fits;
    unsigned *confirmed; /* by filter */
};

struct jury *jury_create(uint64_t seed, const char *switched_off, bool has_devices)
{
    struct jury *jury = NEW(struct jury);
    jury->absent = has_devices ? 0 : PLUGIN_DYNAMIC_RESOURCES;
    jury->dice = seed;
    jury->confirmed = xcalloc(filter_count, sizeof *jury->confirmed);
    for (size_t i = 0; i < COUNT_OF(blind_spots); i++) {
        jury->blinded[i].blind_spot = blind_spots[i];
        if (text_equal(blind_spots[i].name, switched_off))
            jury->muster.blind_spot = blind_spots[i];
    }
    if (switched_off && *switched_off && !jury->muster.blind_spot.name)
        fail_now("there is no rule %s to switch off", switched_off);
    return jury;
}

void jury_destroy(struct jury *jury)
{
    witness_free(&jury->muster);
    for (size_t i = 0; i < COUNT_OF(jury->blinded); i++)
        witness_free(&jury->blinded[i]);
    free(jury->confirmed);
    free(jury);
}

struct strings jury_feed_paths(void)
{
    struct strings paths = {0};
    for (size_t i = 0; i < feed_count(); i++) {
        if (!feed_is_optional(feed_at(i)) || feed_is_about_devices(feed_at(i)))
            ARRAY_PUSH(&paths, feed_path(feed_at(i)));
    }
    return paths;
}

void jury_forget_cluster(struct jury *jury)
{
    witness_reset(&jury->muster, SCHEDULER_CONFIG);
    for (size_t i = 0; i < COUNT_OF(jury->blinded); i++)
        witness_reset(&jury->blinded[i], SCHEDULER_CONFIG);
}

void jury_tell(struct jury *jury, const json_t *objects)
{
    witness_tell(&jury->muster, objects);
    for (size_t i = 0; i < COUNT_OF(jury->blinded); i++)
        witness_tell(&jury->blinded[i], objects);
}

static bool fits_but_for_devices(const struct jury *jury, const struct node_verdict *verdict)
{
    const struct witness *blinded = jury->blinded;
    while (blinded->blind_spot.plugin != PLUGIN_DYNAMIC_RESOURCES)
        blinded++;
    return !blinded->verdicts.items[verdict - jury->muster.verdicts.items].causes.count;
}

/*
 * The index of the filter that alone refuses the node, or filter_count. Each filter of devices
 * implies the later ones, so among those it is the first.
 */
static size_t sole_refuser(const struct jury *jury, const struct node_verdict *verdict)
{
    size_t causes = verdict->causes.count;
    bool is_sole = causes == 1 || (causes && fits_but_for_devices(jury, verdict));
    for (size_t i = 0; is_sole && i < filter_count; i++) {
        if (text_equal(filters[i]->cause, verdict->causes.items[0]))
            return i;
    }
    return filter_count;
}

/*
 * Half the time a node that fits. Else one that a single filter refuses, since only that puts the
 * filter to the test, and more often one that has seldom been tested. NULL if no node fits.
 */
static const struct node_verdict *choose_node(struct jury *jury)
{
    bool wants_refusal = dice_roll(&jury->dice, 2);
    bool any_fits = false;
    const struct node_verdict *chosen = NULL;
    uint64_t best = UINT64_MAX;
    ARRAY_EACH (verdict, &jury->muster.verdicts) {
        size_t refuser = sole_refuser(jury, verdict);
        uint64_t rank = dice_roll(&jury->dice, 1000) + 1;
        any_fits |= !verdict->causes.count;
        if (wants_refusal && refuser < filter_count)
            rank *= jury->confirmed[refuser] + 1;
        else if (!verdict->causes.count)
            rank += UINT32_MAX;
        else
            continue;
        if (rank < best) {
            best = rank;
            chosen = verdict;
        }
    }
    return any_fits ? chosen : NULL;
}

const char *jury_ask(struct jury *jury, const json_t *job)
{
    witness_ask(&jury->muster, job);
    for (size_t i = 0; i < COUNT_OF(jury->blinded); i++)
        witness_ask(&jury->blinded[i], job);
    jury->chosen = choose_node(jury);
    return jury->chosen ? jury->chosen->node : NULL;
}

static void count_agreement(struct jury *jury, const struct node_verdict *chosen)
{
    jury->no_fits += !chosen;
    jury->fits += chosen && !chosen->causes.count;
    jury->refusals += chosen && chosen->causes.count;
    for (size_t i = 0; i < filter_count; i++) {
        bool confirmed = false;
        ARRAY_EACH (verdict, &jury->muster.verdicts)
            confirmed |= (!chosen || verdict == chosen) && sole_refuser(jury, verdict) == i;
        jury->confirmed[i] += confirmed;
    }
}

bool jury_hear(struct jury *jury, const char *landed)
{
    const char *nominated = jury->chosen ? jury->chosen->node : NULL;
    for (size_t i = 0; i < COUNT_OF(jury->blinded); i++)
        jury->blinded[i].disagreements += !witness_agrees(&jury->blinded[i], nominated, landed);
    bool agrees = witness_agrees(&jury->muster, nominated, landed);
    if (agrees)
        count_agreement(jury, jury->chosen);
    jury->muster.disagreements += !agrees;
    return agrees;
}

void jury_print_verdicts(const struct jury *jury)
{
    ARRAY_EACH (verdict, &jury->muster.verdicts) {
        printf("  %s:%s", verdict->node, verdict->causes.count ? "" : " fits");
        ARRAY_EACH (cause, &verdict->causes)
            printf(" [%s]", *cause);
        printf("\n");
    }
}

void jury_print_counts(const struct jury *jury)
{
    printf("%u fits, %u refusals of one node, %u no-fits, %u disagreements\n", jury->fits,
           jury->refusals, jury->no_fits, jury->muster.disagreements);
    printf("Cases in which one filter alone refused a node, as the scheduler did:\n");
    for (size_t i = 0; i < filter_count; i++) {
        if (filters[i]->plugin)
            printf("%7u  %s\n", jury->confirmed[i], filters[i]->cause);
    }
    printf("Disagreements of an engine with one rule switched off:\n");
    for (size_t i = 0; i < COUNT_OF(jury->blinded); i++)
        printf("%7u  %s\n", jury->blinded[i].disagreements, blind_spots[i].name);
    fflush(stdout);
}

bool jury_has_seen_all(const struct jury *jury)
{
    bool all = jury->fits && jury->refusals && jury->no_fits;
    for (size_t i = 0; i < filter_count; i++)
        all = all && (jury->confirmed[i] || !(filters[i]->plugin & ~jury->absent));
    for (size_t i = 0; i < COUNT_OF(jury->blinded); i++)
        all = all && (jury->blinded[i].disagreements || (blind_spots[i].plugin & jury->absent));
    return all;
}
