#include "controller/executor.h"

#include "base/clock.h"
#include "base/log.h"
#include "kube/writes.h"

/* Arrivals and endings lead to no write, and can be seen again after a crash, so they are batched.
 */
#define LAZY_COMMIT SECOND

/* While a deadline runs, the database is told this often that we are alive, to measure downtime. */
#define ALIVE_INTERVAL (5 * SECOND)

static const char *const write_verbs[] = {
    [WRITE_RESUME] = "resume",
    [WRITE_SUSPEND] = "suspend",
    [WRITE_STATE] = "stamp",
    [WRITE_NOMINATE] = "nominate",
    [WRITE_UNGATE] = "ungate",
    [WRITE_EVICT] = "evict",
    [WRITE_INQUIRE] = "ask about",
    [WRITE_MEMO] = "stamp",
    [WRITE_ASK_FOR_NODES] = "create ProvisioningRequest",
    [WRITE_WITHDRAW_REQUEST] = "delete ProvisioningRequest",
};

static void on_write_done(const struct write *write, enum write_result result, const char *message,
                          void *context)
{
    struct executor *executor = context;
    executor->writes[result]++;
    if (result != WRITE_DONE)
        log_at(result == WRITE_OUTDATED ? LOG_LEVEL_DEBUG : LOG_LEVEL_WARN, "cannot %s %s/%s: %s",
               write_verbs[write->kind], write->ns, write->name, message ? message : "");
    engine_write_finished(executor->engine, write, result, message);
    event_active(executor->wake, EV_TIMEOUT, 0);
}

struct effects executor_step(struct executor *executor, instant_t now)
{
    duration_t began = clock_monotonic();
    struct effects effects = engine_step(executor->engine, now);
    decisions_time_step(&executor->decisions, clock_monotonic() - began);
    return effects;
}

static bool commit_if_due(struct executor *executor, const struct effects *effects, instant_t now,
                          struct error *error)
{
    bool staged = store_has_staged(executor->store);
    bool is_due = executor->commit_at && now >= executor->commit_at;
    if (is_due || (staged && effects->writes.count)) {
        executor->commit_at = 0;
        executor->commits++;
        if (!store_commit(executor->store, now, error))
            return false;
        staged = false;
    }
    if (staged)
        executor->commit_at =
            MIN_OF(executor->commit_at ? executor->commit_at : INSTANT_NEVER, now + LAZY_COMMIT);
    else if (!executor->commit_at && engine_has_deadlines(executor->engine))
        executor->commit_at = now + ALIVE_INTERVAL;
    return true;
}

static void send_all(struct executor *executor, struct effects *effects, instant_t now)
{
    ARRAY_EACH (write, &effects->writes) {
        log_debug("%s %s/%s %s", write_verbs[write->kind], write->ns, write->name,
                  write->node ? write->node : "");
        write_send(executor->client, write, on_write_done, executor);
    }
    ARRAY_EACH (notice, &effects->notices)
        notice_post(executor->client, notice, now);
    decisions_record(&executor->decisions, effects);
}

bool executor_run(struct executor *executor, struct effects *effects, instant_t now,
                  struct error *error)
{
    bool stored = executor->store && store_stage(executor->store, effects, error) &&
                  commit_if_due(executor, effects, now, error);
    if (stored) {
        send_all(executor, effects, now);
    } else {
        executor->commit_at = 0;
        ARRAY_EACH (write, &effects->writes)
            engine_write_finished(executor->engine, write, WRITE_FAILED, "the database failed");
    }
    effects_free(effects);
    return stored || !executor->store;
}
