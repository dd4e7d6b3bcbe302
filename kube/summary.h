/*
 * The cluster summary, both ways: musterd writes it and any authenticated user reads it.
 *
 * It is a survey cut into QueueSummary objects, each of bounded size. The one named "totals" has
 * the GPU counts and the pools, and is small. The others have the teams and the nodes.
 */
#ifndef MUSTER_KUBE_SUMMARY_H
#define MUSTER_KUBE_SUMMARY_H

#include <jansson.h>

#include "queue/survey.h"

#define SUMMARY_PLURAL "queuesummaries"
#define SUMMARY_TOTALS "totals"

/* Zeroed is empty. */
struct summary {
    struct survey survey;
    instant_t published; /* the latest change; 0 if nothing has been published */
};

/* The API path of one part, such as SUMMARY_TOTALS, or for NULL of all. The caller frees it. */
char *summary_path(const char *part);

/*
 * Adds what one part, or a list of them, says. Never fails: what is unreadable is left out. Texts
 * are safe to show.
 */
void summary_decode(struct summary *summary, const json_t *json);
void summary_free(struct summary *summary);

/* The parts are numbered from 0, which is the totals. */
size_t summary_part_count(const struct survey *survey);

/* The caller frees it. */
char *summary_part_name(const struct survey *survey, size_t part);

/* A whole object. Its field `digest` changes with what it says, but not as GPU-hours accrue. */
json_t *summary_part_encode(const struct survey *survey, size_t part, instant_t now);

/* As they appear in the parts, and in the output of `queues` and `nodes`. */
const char *node_health_name(enum node_health health);

#endif
