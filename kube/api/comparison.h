/*
 * Compares what a watch has heard with a fresh list of names and versions. The watch goes on
 * meanwhile, and is given time to catch up; an object that it mentions is not judged.
 */
#ifndef MUSTER_KUBE_API_COMPARISON_H
#define MUSTER_KUBE_API_COMPARISON_H

#include "kube/api/catalog.h"

struct comparison;

struct comparison_plan {
    struct kube_client *client;
    const char *path;
    const struct catalog *catalog; /* its listener hears of each difference */
    duration_t grace;
    /* `differences` is negative if the list failed. It may free the comparison. */
    void (*done)(int differences, void *context);
    void *context;
};

struct comparison *comparison_start(const struct comparison_plan *plan);

/* For each object of a watch event. */
void comparison_note_event(struct comparison *comparison, struct span object);

/* Without a call of `done`. Accepts NULL. */
void comparison_free(struct comparison *comparison);

#endif
