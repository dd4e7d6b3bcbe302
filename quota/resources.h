/* Amounts of named resources: what a pod asks for, a node has, or a quota allows. */
#ifndef MUSTER_QUOTA_RESOURCES_H
#define MUSTER_QUOTA_RESOURCES_H

#include "base/array.h"
#include "base/text.h"
#include "quota/quantity.h"

/* One per name and thread, so that two are compared by address. */
struct resource {
    const char *name;
    bool is_cpu;      /* "cpu" itself: the one that kube-scheduler counts in thousandths */
    bool in_bytes;    /* memory, storage and huge pages, also behind "requests." or "limits." */
    bool is_extended; /* has a domain other than kubernetes.io, as devices do */
    bool is_gpu;      /* an extended resource that people count as GPUs */
    bool is_huge_pages;
    bool is_device_class; /* it counts the devices of a DeviceClass */
};

/* It is the calling thread's, and must not reach another. */
const struct resource *resource_named(const char *name);

/* As a ResourceQuota names it: "gpu.example.com.deviceclass.resource.k8s.io/devices". */
const struct resource *resource_of_device_class(const char *class_name);

/* For a thread that holds none any more, so that the names that users make up do not pile up. */
void resource_names_forget(void);

struct resource_amount {
    amount_t amount;
    const struct resource *resource;
};

/* Sorted by name; zeroed is empty. An entry of zero is kept: "0" and "not set" differ. */
struct resources {
    ARRAY_FIELDS(struct resource_amount);
};

static inline amount_t resources_get(const struct resources *resources,
                                     const struct resource *resource)
{
    ARRAY_EACH (entry, resources) {
        if (entry->resource == resource)
            return entry->amount;
    }
    return 0;
}

bool resources_has(const struct resources *resources, const struct resource *resource);
void resources_set(struct resources *resources, const struct resource *resource, amount_t amount);

/* total += more * times, where times may be negative. */
void resources_add(struct resources *total, const struct resources *more, int64_t times);

/* Each amount becomes the larger of the two. */
void resources_raise(struct resources *total, const struct resources *other);

/* Sets those that are not set. */
void resources_fill(struct resources *resources, const struct resources *defaults);

/* Rounds up to whole units, CPU aside, as kube-scheduler does for each pod and node. */
void resources_round_up(struct resources *resources);

/* A missing entry counts as zero, in these two. */
bool resources_exceed(const struct resources *some, const struct resources *other); /* in any */
bool resources_equal(const struct resources *a, const struct resources *b);

struct resources resources_copy(const struct resources *resources);
void resources_free(struct resources *resources);

/* For people, rounded: "8 GPUs", "1 CPU", "1.1Gi memory", "32 vpc.amazonaws.com/efa", "3 pods". */
void resource_describe(struct text *text, const struct resource *resource, amount_t amount);

/* The number alone, as above: "8", "0.5", "1.1Gi". */
struct quantity_text resource_format_rounded(const struct resource *resource, amount_t amount);

#endif
