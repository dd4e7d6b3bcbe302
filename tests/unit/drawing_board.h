/* A cluster without an engine, for trying placements on. A zeroed one is empty. */
#ifndef MUSTER_TESTS_UNIT_DRAWING_BOARD_H
#define MUSTER_TESTS_UNIT_DRAWING_BOARD_H

#include "queue/placement/search.h"

/* Parts of a spec, for `more` below. The pod rules select pods by their label `app`. */
#define POD_TERM(key, app)                                                                         \
    "{'topologyKey':'" key "','labelSelector':{'matchLabels':{'app':'" app "'}}}"
#define NEAR(key, app)                                                                             \
    "'podAffinity':{'requiredDuringSchedulingIgnoredDuringExecution':[" POD_TERM(key, app) "]}"
#define APART(key, app)                                                                            \
    "'podAntiAffinity':{'requiredDuringSchedulingIgnoredDuringExecution':[" POD_TERM(key, app) "]" \
                                                                                               "}"
#define AFFINITY(parts) "'affinity':{" parts "}"
#define SKEW(key, most, app)                                                                       \
    "{'topologyKey':'" key "','maxSkew':" #most                                                    \
    ",'whenUnsatisfiable':'DoNotSchedule','labelSelector':{'matchLabels':{'app':'" app "'}}}"
#define SPREAD(skews) "'topologySpreadConstraints':[" skews "]"
#define HOST_PORT                                                                                  \
    "'initContainers':[{'name':'port','restartPolicy':'Always','ports':[{'containerPort':80,'"     \
    "hostPort':80}]}]"

struct drawing_board {
    struct cluster cluster;
    ARRAY(struct shape *) shapes;
    ARRAY(struct labels *) labels;
    ARRAY(struct charge *) charges;
};

/* Resources and labels are written "cpu=4 memory=1Gi". The node is ready, and holds 110 pods. */
struct node_info board_node_info(const char *name, const char *resources, const char *labels);
struct node *board_add_node(struct drawing_board *board, const char *name, const char *resources,
                            const char *labels);

/* `more` is NULL, or further members of a pod's spec in JSON with ' for ". */
struct pod_spec *board_spec(const char *requests, const char *more);

/* What the need points to lasts as long as the board. */
struct need board_need(struct drawing_board *board, uint32_t count, const char *requests,
                       const char *labels, const char *more);

/* Charges one such pod to the node, whether or not it fits. */
void board_put(struct drawing_board *board, const struct need *need, struct node *node);
void board_take_back_last(struct drawing_board *board);

/* Charges every member of a placement that was found. */
void board_put_all(struct drawing_board *board, const struct needs *needs,
                   const struct placement *placement);

bool board_fits(struct drawing_board *board, const struct need *need, const struct node *node);

/* The nodes' names with spaces between, else "no fit" or "gave up", with ": " and any `why`. */
char *board_describe(const struct placement *placement);

void board_free(struct drawing_board *board);

#endif
