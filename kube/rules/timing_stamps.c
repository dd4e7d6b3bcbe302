#include "kube/rules/timing_stamps.h"

#include <inttypes.h>

#include "kube/json.h"

static duration_t read_stamp(const json_t *object, const char *key)
{
    const char *text = object_annotation(object, key);
    duration_t duration;
    struct error ignored;
    return text && duration_parse(text, &duration, &ignored) ? duration : 0;
}

struct timing timing_stamps_read(const json_t *object)
{
    return (struct timing){read_stamp(object, STAMP_GRANTED_TIME),
                           read_stamp(object, STAMP_OVERRAN)};
}

static void set_stamp(json_t *annotations, const char *key, duration_t duration)
{
    json_object_set_new(annotations, key,
                        duration ? json_sprintf("%" PRId64 "s", duration / SECOND) : json_null());
}

void timing_stamps_patch(json_t *annotations, const struct timing_change *change)
{
    if (change->of_granted)
        set_stamp(annotations, STAMP_GRANTED_TIME, change->to.granted);
    if (change->of_overran)
        set_stamp(annotations, STAMP_OVERRAN, change->to.overran);
    if (change->of_overran && change->to.overran)
        json_object_set_new(annotations, MUSTER_PREFIX "hold", json_string("true"));
}
