/* An extender's reply is read or explained, and has a reason only if it refuses a node. */
#include "kube/extender/wire.h"
#include "tests/fuzz/fuzz.h"

static void read_both_ways(const struct text *reply, const char *object)
{
    struct node_opinion opinions[2] = {0};
    struct offered_node nodes[] = {{"a", object, opinions}, {"b", object, opinions + 1}};
    struct offer offer = {.items = nodes, .count = COUNT_OF(nodes)};
    struct error error = {""};
    char *refusal = NULL;
    if (fuzz_explained(extender_read_filtered(reply, &offer, &refusal, &error), &error))
        HOLDS(!refusal || opinions[0].ruling != NODE_ACCEPTED ||
              opinions[1].ruling != NODE_ACCEPTED);
    free(refusal);
    fuzz_explained(extender_read_priorities(reply, &offer, &error), &error);
}

int fuzz_one(const char *bytes, size_t length)
{
    struct text reply = {0};
    text_append(&reply, bytes, length);
    read_both_ways(&reply, NULL);
    read_both_ways(&reply, "{}");
    text_free(&reply);
    return 0;
}
