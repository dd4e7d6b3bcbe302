/* Keeps the gang of each roster in step with its pieces. */
#ifndef MUSTER_QUEUE_INTAKE_ASSEMBLY_H
#define MUSTER_QUEUE_INTAKE_ASSEMBLY_H

#include "queue/gang.h"
#include "queue/objects/roster.h"

struct assembly {
    char *uid; /* of its gang */
    struct roster roster;
    struct gang *gang; /* NULL while no piece lives */
    bool is_stale;
    struct assembly *prev_stale, *next_stale;
    UT_hash_handle hh;
};

/* What the engine keeps for one piece, by the piece's UID. */
struct part {
    char *uid;
    struct assembly *assembly;
    struct outbox outbox;
    bool is_bare;
    bool is_member;
    size_t role; /* of a bare pod that is a member */
    UT_hash_handle hh;
};

struct part *part_find(const struct engine *engine, const char *uid);

/* Takes the contents of a workload that names a `gang`. */
void assembly_put(struct engine *engine, struct workload *workload);
void assembly_remove(struct engine *engine, const char *uid);

/* Has the next assemblies_add_up look at it, as when its gang has ended or lost its room. */
void assembly_mark_stale(struct engine *engine, struct assembly *assembly);

/* Only when the picture is complete, since the first sum fixes the gang's place in line. */
void assemblies_add_up(struct engine *engine);

/* Members that were chosen while another replica decided are only a guess. */
void assemblies_forget_members(struct engine *engine);

void assemblies_free(struct engine *engine);

#endif
