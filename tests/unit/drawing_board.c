#include "tests/unit/drawing_board.h"

#include "kube/decode/pod_spec.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/shorthand.h"
#include "tests/unit/unit.h"

static struct labels parse_labels(const char *text)
{
    struct labels labels = {0};
    char *copy = xstrdup(text ? text : "");
    char *rest;
    for (char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        const char *key = strsep(&word, "=");
        require(word);
        labels_set(&labels, key, word);
    }
    free(copy);
    return labels;
}

struct node_info board_node_info(const char *name, const char *resources, const char *labels)
{
    struct node_info info = {.name = xstrdup(name),
                             .labels = parse_labels(labels),
                             .allocatable = shorthand_resources(resources),
                             .ready = true};
    labels_set(&info.labels, HOSTNAME_LABEL, name);
    resources_set(&info.allocatable, resource_named("pods"), 110 * AMOUNT_UNIT);
    return info;
}

struct node *board_add_node(struct drawing_board *board, const char *name, const char *resources,
                            const char *labels)
{
    struct node_info info = board_node_info(name, resources, labels);
    return nodes_put(&board->cluster.nodes, &info);
}

struct pod_spec *board_spec(const char *requests, const char *more)
{
    struct labels amounts = parse_labels(requests);
    struct text members = {0};
    for (struct label amount = {0}; labels_next(&amounts, &amount);) {
        text_separate(&members, ",");
        text_printf(&members, "'%s':'%s'", amount.key, amount.value);
    }
    json_t *json = json_literal("{'containers':[{'name':'main','resources':{'requests':{%s}}}]}",
                                text_string(&members));
    json_object_update_new(json, json_literal("{%s}", more ? more : ""));
    struct error error;
    struct cursor root = cursor_root(json, &error);
    struct pod_spec *spec = decode_template_spec(&root);
    if (!cursor_ok(&root))
        fail_now("%s", error.text);
    json_decref(json);
    text_free(&members);
    labels_free(&amounts);
    return spec;
}

struct need board_need(struct drawing_board *board, uint32_t count, const char *requests,
                       const char *labels, const char *more)
{
    struct pod_spec *spec = board_spec(requests, more);
    struct shape *shape = shape_acquire(&board->cluster, "default", spec, SHAPE_OF_TEMPLATE, NULL);
    pod_spec_release(spec);
    struct labels *kept = NEW(struct labels);
    *kept = parse_labels(labels);
    ARRAY_PUSH(&board->shapes, shape);
    ARRAY_PUSH(&board->labels, kept);
    return (struct need){.shape = shape, .labels = kept, .count = count};
}

void board_put(struct drawing_board *board, const struct need *need, struct node *node)
{
    struct charge *charge = NEW(struct charge);
    ARRAY_PUSH(&board->charges, charge);
    ledger_set(&board->cluster.ledger, charge,
               &(struct charge_terms){.shape = need->shape, .labels = need->labels, .node = node});
}

void board_take_back_last(struct drawing_board *board)
{
    struct charge *charge = board->charges.items[--board->charges.count];
    ledger_clear(&board->cluster.ledger, charge);
    free(charge);
}

void board_put_all(struct drawing_board *board, const struct needs *needs,
                   const struct placement *placement)
{
    size_t member = 0;
    ARRAY_EACH (need, needs) {
        for (uint32_t i = 0; i < need->count; i++)
            board_put(board, need, placement->nodes.items[member++]);
    }
}

bool board_fits(struct drawing_board *board, const struct need *need, const struct node *node)
{
    return node_fits(&(struct fit_query){.cluster = &board->cluster,
                                         .shape = need->shape,
                                         .labels = need->labels},
                     node);
}

char *board_describe(const struct placement *placement)
{
    struct text text = {0};
    if (placement->result != SEARCH_FOUND)
        text_add(&text, placement->result == SEARCH_NO_FIT ? "no fit" : "gave up");
    if (placement->why)
        text_printf(&text, ": %s", placement->why);
    ARRAY_EACH (node, &placement->nodes) {
        text_separate(&text, " ");
        text_add(&text, (*node)->info.name);
    }
    return text_take(&text);
}

void board_free(struct drawing_board *board)
{
    while (board->charges.count)
        board_take_back_last(board);
    ARRAY_EACH (shape, &board->shapes)
        shape_release(&board->cluster, *shape);
    ARRAY_EACH (labels, &board->labels) {
        labels_free(*labels);
        free(*labels);
    }
    ARRAY_FREE(&board->charges);
    ARRAY_FREE(&board->shapes);
    ARRAY_FREE(&board->labels);
    cluster_free(&board->cluster);
    *board = (struct drawing_board){0};
}
