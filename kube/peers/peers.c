#include "kube/peers/peers.h"

#include "base/spelling.h"
#include "base/text.h"
#include "kube/peers/dialect.h"

enum {
    MAX_SHOWN_LENGTH = 40
};

const struct dialect *dialect_of(enum peer peer)
{
    static const struct dialect *const dialects[PEER_COUNT] = {
        [PEER_KUEUE] = &kueue_dialect,
        [PEER_COSCHEDULING] = &coscheduling_dialect,
        [PEER_VOLCANO] = &volcano_dialect,
    };
    return dialects[peer];
}

static bool enable(const char *name, struct peers *peers, struct error *error)
{
    struct spelling spelling = {.typed = name};
    for (enum peer peer = 0; peer < PEER_COUNT; peer++) {
        if (text_equal(dialect_of(peer)->name, name)) {
            peers->enabled[peer] = true;
            return true;
        }
        spelling_offer(&spelling, dialect_of(peer)->name);
    }
    char *shown = text_message(name, MAX_SHOWN_LENGTH);
    if (spelling.nearest)
        error_format(error, "\"%s\" is unknown. Did you mean %s?", shown, spelling.nearest);
    else
        error_format(error, "\"%s\" is unknown: use kueue, coscheduling or volcano", shown);
    free(shown);
    return false;
}

bool peers_parse(const char *list, struct peers *peers, struct error *error)
{
    bool valid = true;
    while (valid && *(list += strspn(list, ", "))) {
        char *name = xstrndup(list, strcspn(list, ", "));
        valid = enable(name, peers, error);
        list += strlen(name);
        free(name);
    }
    return valid;
}

struct peers peers_all(void)
{
    struct peers peers;
    for (enum peer peer = 0; peer < PEER_COUNT; peer++)
        peers.enabled[peer] = true;
    return peers;
}
