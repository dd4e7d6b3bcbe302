#include "controller/disk.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"
#include "kube/timer.h"
#include "storage/salvage.h"

#define RETRY_PAUSE SECOND
/* A disk that fails again within this time is left alone for ever longer, up to this long. */
#define PROBATION MINUTE

enum {
    ENDINGS_RESTORED = 10000
};

struct disk {
    const char *data_dir;
    struct event *wake;
    struct event *retry;
    struct store *store;
    char *identity;
    struct error trouble;
    enum store_fault fault;
    duration_t pause;
    duration_t probation_until; /* monotonic */
};

static void name_replica(struct disk *disk)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    char *place = realpath(disk->data_dir, NULL);
    uint64_t hash = text_hash(TEXT_HASH_START, place ? place : disk->data_dir);
    free(place);
    free(disk->identity);
    disk->identity = xasprintf("%s_%016" PRIx64, host,
                               text_hash(hash, disk->store ? store_identity(disk->store) : ""));
}

static bool set_aside_if_damaged(struct disk *disk, struct error *error)
{
    if (disk->fault != STORE_DAMAGED)
        return true;
    char *folder = salvage_set_aside(disk->data_dir, clock_now(), error);
    if (!folder)
        return false;
    log_error("the damaged database is now in %s; the queue is rebuilt from the cluster", folder);
    free(folder);
    disk->fault = STORE_UNWRITABLE;
    return true;
}

static void drop_store(struct disk *disk)
{
    disk->fault = store_fault(disk->store);
    store_close(disk->store);
    disk->store = NULL;
}

/* Only a commit shows that it can be written. This one changes nothing. */
static bool open_store(struct disk *disk, struct error *error)
{
    enum store_fault fault = STORE_UNWRITABLE;
    disk->store = store_open(disk->data_dir, &fault, error);
    disk->fault = fault;
    if (disk->store && !store_commit(disk->store, store_last_alive(disk->store), error))
        drop_store(disk);
    if (disk->store)
        name_replica(disk);
    return disk->store != NULL;
}

static void report(struct disk *disk, const struct error *error, duration_t pause)
{
    if (!text_equal(disk->trouble.text, error->text))
        log_error("admitting nothing until the database works again: %s", error->text);
    disk->trouble = *error;
    timer_arm(disk->retry, pause);
    event_active(disk->wake, EV_TIMEOUT, 0);
}

static void on_retry(evutil_socket_t fd, short what, void *context)
{
    (void)fd, (void)what;
    struct disk *disk = context;
    struct error error;
    if (!set_aside_if_damaged(disk, &error) || !salvage_finds_room(disk->data_dir, &error)) {
        report(disk, &error, RETRY_PAUSE);
    } else if (!open_store(disk, &error)) {
        /* Opening reads the whole file. */
        disk->pause = MIN_OF(disk->pause + RETRY_PAUSE, 10 * RETRY_PAUSE);
        report(disk, &error, disk->pause);
    } else {
        log_info("the database works again");
        disk->trouble = (struct error){0};
        disk->probation_until = clock_monotonic() + PROBATION;
        event_active(disk->wake, EV_TIMEOUT, 0);
    }
}

void disk_give_up(struct disk *disk, const struct error *error)
{
    drop_store(disk);
    bool is_relapse = clock_monotonic() < disk->probation_until;
    disk->pause = is_relapse ? MIN_OF(2 * disk->pause, PROBATION) : RETRY_PAUSE;
    report(disk, error, disk->pause);
}

struct disk *disk_open(const char *data_dir, struct event *wake, struct error *error)
{
    struct disk *disk = NEW(struct disk);
    *disk = (struct disk){.data_dir = data_dir, .wake = wake, .pause = RETRY_PAUSE};
    disk->retry = evtimer_new(event_get_base(wake), on_retry, disk);
    name_replica(disk);
    if (!open_store(disk, error) && disk->fault == STORE_DAMAGED) {
        log_error("%s", error->text);
        if (set_aside_if_damaged(disk, error))
            open_store(disk, error);
    }
    if (disk->store)
        return disk;
    if (disk->fault == STORE_REFUSED) {
        disk_close(disk);
        return NULL;
    }
    report(disk, error, RETRY_PAUSE);
    return disk;
}

void disk_close(struct disk *disk)
{
    if (!disk)
        return;
    store_close(disk->store);
    event_free(disk->retry);
    free(disk->identity);
    free(disk);
}

struct store *disk_store(const struct disk *disk)
{
    return disk->store;
}

const char *disk_trouble(const struct disk *disk)
{
    return disk->store ? NULL : disk->trouble.text;
}

const char *disk_identity(const struct disk *disk)
{
    return disk->identity;
}

static bool restore_endings(struct store *store, struct engine *engine, struct error *error)
{
    struct gang_endings history = {0};
    bool ok = store_read_history(store, NULL, ENDINGS_RESTORED, &history, error);
    for (size_t i = history.count; ok && i-- > 0;)
        engine_restore_ending(engine, &history.items[i]);
    gang_endings_free(&history);
    return ok;
}

static bool restore(struct store *store, struct engine *engine, struct error *error)
{
    struct gang_records records;
    struct usage_records usages;
    if (!store_load(store, &records, error))
        return false;
    log_info("the database holds %zu gang%s", records.count, text_plural(records.count));
    engine_restore(engine, &records, store_last_alive(store));
    if (!store_load_usage(store, &usages, error))
        return false;
    engine_restore_usage(engine, &usages);
    return restore_endings(store, engine, error);
}

void disk_restore_engine(struct disk *disk, struct engine *engine)
{
    struct error error;
    if (disk->store && !restore(disk->store, engine, &error))
        disk_give_up(disk, &error);
}
