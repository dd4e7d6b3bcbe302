/*
 * The devices that exist: those of the newest generation of each pool, sorted into classes.
 *
 * A node's own devices count among what it has allocatable, under each class that selects them.
 * Those that several nodes can use, which are said to roam, count only for the whole cluster.
 */
#ifndef MUSTER_QUEUE_DEVICES_STOCK_H
#define MUSTER_QUEUE_DEVICES_STOCK_H

#include "queue/cluster/node.h"
#include "queue/objects/devices.h"

struct cluster;

/* A device's name, which a slice and a claim may each mention first. */
struct device_tag {
    char *path;
    size_t id; /* small: an index into caches */
    ARRAY(const struct held_claim *) claims;
    uint64_t dealt_in;
    size_t references;
    UT_hash_handle hh;
};

struct class_verdict {
    const struct resource *class;
    enum truth truth; /* never TRUTH_NO */
};

struct device {
    const struct device_info *info;
    const struct device_slice *slice;
    struct device_tag *tag;
    uint64_t serial; /* a new one whenever a selector might see it differently */
    ARRAY(struct class_verdict) classes;
};

struct device_list {
    ARRAY_FIELDS(const struct device *);
};

/* A slice. */
struct shelf {
    struct device_slice slice;
    ARRAY(struct device) devices;
    struct device_pool *pool;
    struct node *node;
    bool is_current;
    ARRAY(uint64_t) reach; /* by node id: the node's changed_at, and in the lowest bit the answer */
    UT_hash_handle hh;
};

struct shelves {
    ARRAY_FIELDS(struct shelf *);
};

struct device_host {
    struct cluster *cluster;
    struct shelves shelves; /* by driver, pool and name, as are the roaming ones */
};

enum allocation {
    ALLOCATION_MADE,
    ALLOCATION_IMPOSSIBLE,
    ALLOCATION_TOO_HARD,
};

/* Kept by deal: the latest answer that holds for every node which these shelves reach. */
struct roaming_answer {
    const struct shape *shape; /* NULL if there is none */
    struct shelves shelves;
    uint64_t ledger_moves;
    enum view view;
    enum allocation outcome;
};

struct stock {
    ARRAY(struct device_class) classes; /* by name */
    struct shelf *shelves;              /* by name */
    struct device_pool *pools;
    struct shelves roaming;
    struct resources roaming_counts;
    struct resources most_on_a_node; /* that there have been since the classes last changed */
    struct device_tag *tags;
    ARRAY(size_t) spare_ids;
    size_t id_limit;
    uint64_t serials;
    uint64_t deals;
    struct roaming_answer answer;

    uint64_t most_epoch; /* moves with most_on_a_node */
    uint64_t odd_epoch;  /* moves with the classes, and with slices that roam or have gaps */
    bool is_unseen;      /* the slices cannot be read, so nothing is known of devices */
};

/* A put takes the contents of its argument. */
void stock_put_class(struct cluster *cluster, struct device_class *class);
void stock_remove_class(struct cluster *cluster, const char *name);
void stock_put_slice(struct cluster *cluster, struct device_slice *slice);
void stock_remove_slice(struct cluster *cluster, const char *name);

/* The claims must have let go of their tags. */
void stock_free(struct cluster *cluster);

/* NULL if there is none. */
const struct device_class *stock_class(const struct stock *stock, const char *name);

struct device_tag *tag_acquire(struct stock *stock, const char *path);
void tag_release(struct stock *stock, struct device_tag *tag);

/* In the order in which the scheduler is likeliest to try them. The caller frees the array. */
struct device_list devices_in_reach(const struct stock *stock, const struct node *node,
                                    bool roaming_too);
bool shelf_reaches(struct shelf *shelf, const struct node *node);
bool device_reaches(const struct device *device, const struct node *node);

/* The first answer that is not yes, except that an unknown does not hide a later no. */
enum truth device_meets(const struct device *device, const struct device_selectors *selectors,
                        struct error *error);
enum truth device_is_of(const struct device *device, const struct resource *class);

/* Whether it is of the class, or may be. */
bool device_counts_as(const struct device *device, const struct resource *class);

/* What we do not evaluate about this device of a current shelf, or NULL. */
const char *device_gap(const struct shelf *shelf, const struct device *device);

#endif
