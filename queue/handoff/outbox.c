#include "queue/handoff/outbox.h"

#define WATCH_GRACE (2 * SECOND)
#define SLOWEST_WATCH (30 * SECOND) /* after which the write is taken to have changed nothing */
#define FIRST_RETRY (100 * MILLISECOND)
enum {
    MOST_DOUBLINGS = 6
};

uint64_t outbox_subject(enum write_kind kind, const char *node)
{
    return text_hash(TEXT_HASH_START + (uint64_t)kind * 0x10000, node ? node : "");
}

uint64_t outbox_version_subject(const char *version)
{
    return text_hash(TEXT_HASH_START, version ? version : "");
}

instant_t outbox_wait(const struct outbox *outbox, uint64_t subject, instant_t now)
{
    if (outbox->in_flight)
        return INSTANT_NEVER;
    instant_t repeat_at = outbox->repeat_at;
    if (outbox->was_applied && outbox->awaits_watch)
        repeat_at = MAX_OF(repeat_at, outbox->sent_at + SLOWEST_WATCH);
    return subject == outbox->subject && now < repeat_at ? repeat_at : 0;
}

void outbox_sent(struct outbox *outbox, uint64_t subject, instant_t now)
{
    if (subject != outbox->subject) {
        outbox->failures = 0;
        outbox->may_have_applied = false;
    }
    outbox->subject = subject;
    outbox->sent_at = now;
    outbox->in_flight = true;
    outbox->was_applied = outbox->awaits_watch = false;
    replace_string(&outbox->refusal, NULL);
}

void outbox_finished(struct outbox *outbox, enum write_result result, const char *message)
{
    outbox->in_flight = false;
    outbox->was_applied = result == WRITE_DONE;
    outbox->may_have_applied |= result == WRITE_DONE || result == WRITE_FAILED;
    duration_t pause = result == WRITE_FAILED ? FIRST_RETRY : WATCH_GRACE;
    outbox->repeat_at = outbox->sent_at + (pause << outbox->failures);
    if (result != WRITE_DONE && outbox->failures < MOST_DOUBLINGS)
        outbox->failures++;
    if (result == WRITE_REFUSED)
        replace_string(&outbox->refusal, message ? message : "no reason was given");
}

void outbox_await_watch(struct outbox *outbox)
{
    outbox->awaits_watch = true;
}

void outbox_note_change(struct outbox *outbox)
{
    outbox->awaits_watch = false;
}

bool outbox_last_sent(const struct outbox *outbox, enum write_kind kind, const char *node)
{
    return outbox->subject == outbox_subject(kind, node);
}

bool outbox_is_unsettled(const struct outbox *outbox, const char *version)
{
    return outbox->subject == outbox_version_subject(version) &&
           (outbox->in_flight || outbox->may_have_applied);
}

void outbox_free(struct outbox *outbox)
{
    free(outbox->refusal);
}
