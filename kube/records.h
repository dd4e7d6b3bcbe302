/*
 * A namespace's QueueUsage and QueueHistory, both ways: musterd writes them and its tenants read
 * them. Decoding never fails: NULL is empty, what is unreadable is left out, and texts are safe.
 */
#ifndef MUSTER_KUBE_RECORDS_H
#define MUSTER_KUBE_RECORDS_H

#include <jansson.h>

#include "queue/endings.h"
#include "queue/usage_report.h"

#define USAGE_PLURAL "queueusages"
#define HISTORY_PLURAL "queuehistories"

/* Readers carry steady use forward by themselves, so it is written only this often. */
#define STEADY_USE_PAUSE HOUR

enum {
    PUBLISHED_DAYS = 125, /* a quarter, and a month in which to report on it */
    PUBLISHED_ENDINGS = 500,
};

/*
 * Both return a whole object, named like the JobQueue, and first drop from their argument what is
 * too old or would make it too large. Usage gives up its oldest days by submitter before any other.
 */
json_t *queue_usage_encode(const char *ns, struct usage_report *report);
json_t *queue_history_encode(const char *ns, struct gang_endings *endings, bool truncated);

struct usage_report queue_usage_decode(const json_t *json);

/* Adds to `endings`. True if older ones have been left out. */
bool queue_history_decode(const json_t *json, struct gang_endings *endings);

/* Days since the Unix epoch, as 2026-01-31. */
struct time_text day_format(int32_t day);
bool day_parse(const char *text, int32_t *day);

#endif
