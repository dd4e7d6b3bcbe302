/*
 * A prospect is a node that an autoscaler may add. Each group has as many as it lacks of its
 * maximum, among the real nodes, so that quotas, pools, DaemonSets and placement treat them alike.
 * Their names, such as "h100+3", are ones that no node can have. No pod is ever nominated to one.
 */
#ifndef MUSTER_QUEUE_GROWTH_PROSPECTS_H
#define MUSTER_QUEUE_GROWTH_PROSPECTS_H

#include "queue/gang.h"

/* Call it before the terms are refreshed. It removes none that has a slot while its group lasts. */
void prospects_refresh(struct engine *engine);
void prospects_free(struct engine *engine);
size_t prospects_count(const struct engine *engine);

/* NULL for a real node, and for NULL. */
const struct node_group *prospect_group(const struct engine *engine, const struct node *node);
/* Worse than any real node's, and better for the groups that are listed first. */
static inline int64_t prospect_tier(const struct node *node)
{
    return node->is_prospect ? INT32_MAX + (int64_t)node->group : 0;
}

/* Whether one gang can wait for nodes of both. */
bool node_groups_go_together(const struct node_group *a, const struct node_group *b);
/* The group of its first slot that is on a prospect, or NULL. */
const struct node_group *prospects_way_of(const struct engine *engine, const struct gang *gang);

/* The nodes that this gang waited for did not come, so for a while no gang is booked on their like.
 */
void prospects_rest(struct engine *engine, const struct gang *gang);
bool prospect_is_resting(const struct engine *engine, const struct node *node);
/* When a rest next ends, or INSTANT_NEVER. */
instant_t prospects_next_change(const struct engine *engine);

#endif
