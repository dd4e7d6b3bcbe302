/* Reading a survey. queue/survey/ takes one. */
#include "queue/survey.h"

/* Those of the vendors' feature discovery, of the large clouds, and the plain word. */
static const char *const model_labels[] = {
    "nvidia.com/gpu.product",
    "amd.com/gpu.product-name",
    "cloud.google.com/gke-accelerator",
    "eks.amazonaws.com/instance-gpu-name",
    "karpenter.k8s.aws/instance-gpu-name",
    "model",
};

const char *gpu_model_named_by(const struct labels *labels)
{
    for (size_t i = 0; i < COUNT_OF(model_labels); i++) {
        const char *model = labels_get(labels, model_labels[i]);
        if (model && *model)
            return model;
    }
    return NULL;
}

amount_t gpus_among(const struct resources *resources)
{
    amount_t gpus = 0;
    ARRAY_EACH (entry, resources)
        gpus += entry->resource->is_gpu ? entry->amount : 0;
    return gpus;
}

void gpu_counts_add(struct gpu_counts *sum, const struct gpu_counts *more)
{
    sum->total += more->total;
    sum->in_use += more->in_use;
    sum->reserved += more->reserved;
    sum->free += more->free;
    sum->down += more->down;
}

instant_t node_survey_empty_at(const struct node_survey *node)
{
    instant_t last = 0;
    ARRAY_EACH (holder, &node->holders) {
        if (!holder->until)
            return 0;
        last = MAX_OF(last, holder->until);
    }
    return last;
}

static int compare_nodes(const void *left, const void *right)
{
    const struct node_survey *a = left;
    const struct node_survey *b = right;
    return strcmp(a->name, b->name);
}

static int compare_teams(const void *left, const void *right)
{
    const struct team_survey *a = left;
    const struct team_survey *b = right;
    int order = strcmp(a->ns, b->ns);
    return order ? order : strcmp(a->pool ? a->pool : "", b->pool ? b->pool : "");
}

const struct node_survey *survey_find_node(const struct survey *survey, const char *name)
{
    struct node_survey wanted = {.name = (char *)name};
    if (!survey->nodes.count)
        return NULL;
    return bsearch(&wanted, survey->nodes.items, survey->nodes.count, sizeof wanted, compare_nodes);
}

const struct team_survey *survey_find_team(const struct survey *survey, const char *ns,
                                           const char *pool)
{
    ARRAY_EACH (team, &survey->teams) {
        if (text_equal(team->ns, ns) && text_equal(team->pool, pool))
            return team;
    }
    return NULL;
}

static void team_survey_free(struct team_survey *team)
{
    free(team->ns);
    free(team->pool);
}

static void node_survey_free(struct node_survey *node)
{
    free(node->name);
    free(node->model);
    strings_free(&node->pools);
    ARRAY_EACH (holder, &node->holders)
        free(holder->ns);
    ARRAY_FREE(&node->holders);
    free(node->reserved_for);
}

void survey_sort(struct survey *survey)
{
    ARRAY_SORT(&survey->teams, compare_teams);
    for (size_t i = survey->teams.count; i-- > 1;) {
        if (compare_teams(&survey->teams.items[i - 1], &survey->teams.items[i]) == 0) {
            team_survey_free(&survey->teams.items[i]);
            ARRAY_REMOVE(&survey->teams, i);
        }
    }
    ARRAY_SORT(&survey->nodes, compare_nodes);
    for (size_t i = survey->nodes.count; i-- > 1;) {
        if (compare_nodes(&survey->nodes.items[i - 1], &survey->nodes.items[i]) == 0) {
            node_survey_free(&survey->nodes.items[i]);
            ARRAY_REMOVE(&survey->nodes, i);
        }
    }
}

void survey_free(struct survey *survey)
{
    ARRAY_EACH (pool, &survey->pools)
        free(pool->name);
    ARRAY_FREE(&survey->pools);
    ARRAY_EACH (team, &survey->teams)
        team_survey_free(team);
    ARRAY_FREE(&survey->teams);
    ARRAY_EACH (node, &survey->nodes)
        node_survey_free(node);
    ARRAY_FREE(&survey->nodes);
}
