#include "queue/placement/score.h"

/* A free GPU is stranded once less than this much of its even share of the node is left for it. */
#define LEAST_USEFUL_SHARE 0.5

enum {
    CPU_GRADES = 4, /* nodes without GPUs are equally full within a quarter of their CPU */
    CPU_SHARE_BITS = 10,
};

struct occupancy {
    double gpus;
    double free_gpus;
    double asked_gpus;
    double free_cpu_share;
};

/* The conversion from 128 bits is a slow library call. */
static double units(amount_t amount)
{
    double thousandths = amount == (int64_t)amount ? (double)(int64_t)amount : (double)amount;
    return thousandths / (double)AMOUNT_UNIT;
}

static struct occupancy measure(const struct fit_query *query, const struct node *node)
{
    struct occupancy occupancy = {0};
    ARRAY_EACH (has, &node->info.allocatable) {
        if (!has->amount || !(has->resource->is_gpu || has->resource->is_cpu))
            continue;
        amount_t left = has->amount - resources_get(&node->used[query->view], has->resource);
        if (has->resource->is_cpu) {
            occupancy.free_cpu_share = units(MAX_OF(left, 0)) / units(has->amount);
            continue;
        }
        occupancy.gpus += units(has->amount);
        occupancy.free_gpus += units(MAX_OF(left, 0));
        occupancy.asked_gpus += units(resources_get(&query->shape->request, has->resource));
    }
    return occupancy;
}

/* The smallest share that is left of anything that the pod takes, without the pod and with it. */
struct scarcity {
    double before;
    double after;
};

static void note_share(struct scarcity *scarcity, double whole, double left, double asked)
{
    if (whole <= 0 || asked <= 0)
        return;
    scarcity->before = MIN_OF(scarcity->before, left / whole);
    scarcity->after = MIN_OF(scarcity->after, (left - asked) / whole);
}

static uint32_t count_mounts(const struct fit_query *query, const struct shape *shape,
                             const char *driver)
{
    uint32_t count = 0;
    for (struct mount mount = {0}; mounts_next(&query->cluster->storage, shape, &mount);)
        count += text_equal(mount_driver(&mount), driver);
    return count;
}

/* An estimate: a volume that several pods share is counted for each. */
static void note_volume_slots(struct scarcity *scarcity, const struct fit_query *query,
                              const struct node *node)
{
    const struct csi_node *csi = storage_csi_node(&query->cluster->storage, node->info.name);
    if (!csi)
        return;
    ARRAY_EACH (limit, &csi->limits) {
        uint32_t asked = count_mounts(query, query->shape, limit->driver);
        double left = (double)limit->volumes;
        for (const struct charge *charge = node->charges; asked && charge; charge = charge->next) {
            if (counts_in_view(&charge->terms, query->view))
                left -= count_mounts(query, charge->terms.shape, limit->driver);
        }
        note_share(scarcity, (double)limit->volumes, left, asked);
    }
}

static struct scarcity measure_scarcity(const struct fit_query *query, const struct node *node)
{
    struct scarcity scarcity = {1, 1};
    ARRAY_EACH (asked, &query->shape->request) {
        if (asked->resource->is_extended)
            continue;
        amount_t whole = resources_get(&node->info.allocatable, asked->resource);
        amount_t left = whole - resources_get(&node->used[query->view], asked->resource);
        note_share(&scarcity, units(whole), units(left), units(asked->amount));
    }
    if (pod_has_claims(&query->shape->spec->volumes))
        note_volume_slots(&scarcity, query, node);
    return scarcity;
}

static uint32_t whole_number(double number)
{
    return number <= 0 ? 0 : (uint32_t)MIN_OF(number, UINT16_MAX);
}

static uint32_t count_stranded(double gpus, double free_gpus, double share_left)
{
    return whole_number(free_gpus - whole_number(gpus * share_left / LEAST_USEFUL_SHARE));
}

static uint32_t harm_of(const struct fit_query *query, const struct node *node,
                        const struct occupancy *occupancy)
{
    if (occupancy->gpus <= 0)
        return 0;
    struct scarcity scarcity = measure_scarcity(query, node);
    uint32_t before = count_stranded(occupancy->gpus, occupancy->free_gpus, scarcity.before);
    uint32_t after = count_stranded(occupancy->gpus, occupancy->free_gpus - occupancy->asked_gpus,
                                    scarcity.after);
    bool is_out_of_place = occupancy->asked_gpus <= 0;
    return after - MIN_OF(before, after) + is_out_of_place;
}

uint32_t node_harm(const struct fit_query *query, const struct node *node)
{
    struct occupancy occupancy = measure(query, node);
    return harm_of(query, node, &occupancy);
}

/* A soft taint is tolerated if it would be as a hard one, by a toleration that is meant for it. */
static bool tolerates_soft(const struct shape *shape, const struct taint *taint)
{
    struct taint hard = {taint->key, taint->value, TAINT_NO_SCHEDULE};
    ARRAY_EACH (toleration, &shape->tolerations) {
        struct toleration any = {toleration->key, toleration->value, TAINT_ANY_EFFECT};
        if ((toleration->effect == TAINT_ANY_EFFECT || toleration->effect == taint->effect) &&
            tolerations_allow(&(struct tolerations){.items = &any, .count = 1}, &hard))
            return true;
    }
    return false;
}

static uint32_t count_soft_taints(const struct shape *shape, const struct node *node)
{
    uint32_t count = 0;
    ARRAY_EACH (taint, &node->info.taints) {
        count += taint->effect == TAINT_PREFER_NO_SCHEDULE && !tolerates_soft(shape, taint);
    }
    return count;
}

static uint32_t weigh_unmet_preferences(const struct shape *shape, const struct node *node)
{
    uint32_t weight = 0;
    ARRAY_EACH (preference, &shape->spec->preferred_nodes) {
        if (!node_term_matches(&preference->term, &node->info))
            weight += (uint32_t)preference->weight;
    }
    return weight;
}

/* Adds a criterion that decides only where the earlier ones are equal. 64 bits in all. */
static uint64_t then_by(uint64_t cost, uint32_t value, unsigned bits)
{
    return cost << bits | MIN_OF(value, (UINT32_C(1) << bits) - 1);
}

uint64_t node_cost(const struct fit_query *query, const struct node *node, uint32_t rack_rank)
{
    struct occupancy occupancy = measure(query, node);
    uint32_t emptiness =
        occupancy.gpus > 0
            ? whole_number(occupancy.free_gpus)
            : whole_number(MIN_OF(occupancy.free_cpu_share * CPU_GRADES, CPU_GRADES - 1));
    uint64_t cost = then_by(0, harm_of(query, node, &occupancy), 7);
    cost = then_by(cost, emptiness, 9);
    cost = then_by(cost, count_soft_taints(query->shape, node), 2);
    cost = then_by(cost, weigh_unmet_preferences(query->shape, node), 12);
    cost = then_by(cost, rack_rank, RACK_RANK_BITS);
    return then_by(cost, whole_number(occupancy.free_cpu_share * ((1 << CPU_SHARE_BITS) - 1)),
                   CPU_SHARE_BITS);
}
