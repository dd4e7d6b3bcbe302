/* Stands in for musterd: it steps the engine, keeps its records, sends its writes, and crashes. */
#ifndef MUSTER_TESTS_SCENARIOS_WORLD_DAEMON_H
#define MUSTER_TESTS_SCENARIOS_WORLD_DAEMON_H

#include "queue/engine.h"
#include "tests/scenarios/world/store.h"

struct world;

enum mishap {
    MISHAP_NONE,
    MISHAP_REFUSE,
    MISHAP_FAIL,
    MISHAP_LOSE_REPLY, /* applied, and reported as failed */
    MISHAP_STALL,      /* stays on its way for as long as the fault lasts */
    MISHAP_CRASH_BEFORE,
    MISHAP_CRASH_AFTER,
    MISHAP_COUNT,
};

extern const char *const mishap_names[MISHAP_COUNT];
extern const char *const write_kind_names[WRITE_WITHDRAW_REQUEST + 1];

struct write_fault {
    enum write_kind kind;
    char *name; /* of the Job or pod; NULL for any */
    enum mishap mishap;
    int64_t times;
};

struct sent_write {
    struct write write;
    instant_t since; /* it was sent, or answered */
    bool answered;
    enum write_result result;
};

struct muster_daemon {
    struct engine_config config;
    struct engine *engine; /* NULL while it is down */
    bool deciding;         /* the engine is not paused */
    bool disconnected;
    struct gang_records records; /* the database */
    struct usage_records usages;
    ARRAY(struct gang_ending) history;
    int steps_in_a_row; /* after which it was at once due again */
    instant_t last_alive;
    ARRAY(struct sent_write) sent;

    duration_t write_lag, reply_lag;
    ARRAY(struct write_fault) faults;
    /* There is a crash point before and after each commit and write. At 0 none is taken. */
    int64_t crash_countdown;
    bool crash_loses_records;
};

void muster_start(struct world *world);
void muster_stop(struct world *world);
void muster_lose_records(struct world *world);
void muster_clear_faults(struct world *world);
void muster_free(struct world *world);

/* It finds that another replica has led, and then leads again. Writes on their way still land. */
void muster_stand_by(struct world *world);

/* Its watches go stale, or it lists everything again. */
void muster_disconnect(struct world *world);
void muster_reconnect(struct world *world);

/* One turn of its loop. */
void muster_turn(struct world *world);

/* Deciding, with no event or write on its way. */
bool muster_is_up_to_date(const struct world *world);

struct gang_record muster_copy_record(const struct gang_record *record);

/* NULL if there is none. */
struct gang_record *muster_record(const struct world *world, const char *uid);

/* Lists every gang. The caller frees it. */
struct queue_report muster_report(struct world *world, const char *ns);

/* Brings the estimates in the reports up to date, in a forked child as musterd does. */
void muster_forecast(struct world *world);

enum object_kind write_target_kind(const struct write *write);

#endif
