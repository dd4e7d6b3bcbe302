#include "kube/stamps.h"

#include "base/text.h"
#include "kube/annotations.h"
#include "kube/checks.h"
#include "kube/json.h"
#include "kube/rules/timing_stamps.h"

enum {
    MOST_DIGITS = 9
};

/* From "1,8". Empty unless all of it is such. */
static struct role_counts read_counts(const char *text)
{
    struct role_counts counts = {0};
    while (text && *text) {
        size_t digits = strspn(text, "0123456789");
        if (!digits || digits > MOST_DIGITS || (text[digits] && text[digits] != ',')) {
            ARRAY_FREE(&counts);
            break;
        }
        ARRAY_PUSH(&counts, (uint32_t)strtoul(text, NULL, 10));
        text += digits + (text[digits] == ',');
    }
    return counts;
}

void stamps_read(const json_t *object, struct workload *workload)
{
    instant_t created = field_instant(object, "metadata.creationTimestamp");
    workload->submitted = object_stamp(object, STAMP_SUBMITTED, created);
    workload->submitter = xstrdup(object_annotation(object, STAMP_SUBMITTER));
    workload->suspended_by = xstrdup(object_annotation(object, STAMP_SUSPENDED_BY));
    workload->admitted = object_stamp(object, STAMP_ADMITTED, 0);
    workload->met = annotation_items(object_annotation(object, STAMP_MET));
    workload->answers = decode_check_answers(object);
    workload->claimed = object_stamp(object, STAMP_CLAIMED, 0);
    workload->granted = read_counts(object_annotation(object, STAMP_GRANTED));
    workload->timing = timing_stamps_read(object);
    workload->is_guest = text_equal(object_annotation(object, STAMP_GUEST), "true");
    struct role_counts evictions = read_counts(object_annotation(object, STAMP_EVICTIONS));
    workload->evictions = evictions.count == 1 ? evictions.items[0] : 0;
    ARRAY_FREE(&evictions);
    if (!gang_state_parse(object_annotation(object, STAMP_STATE), &workload->stamped_state))
        workload->stamped_state = GANG_WAITING;
}

/* NULL or an empty text removes the stamp. */
static void set_stamp(json_t *stamps, const char *key, const char *text)
{
    json_object_set_new(stamps, key, text && *text ? json_string(text) : json_null());
}

static void set_instant(json_t *stamps, const char *key, instant_t instant)
{
    set_stamp(stamps, key, instant ? instant_format(instant).text : NULL);
}

static void set_counts(json_t *stamps, const char *key, const uint32_t *counts, size_t count)
{
    struct text text = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&text, "%s%u", i ? "," : "", counts[i]);
    set_stamp(stamps, key, text_string(&text));
    text_free(&text);
}

json_t *stamps_patch(const struct write *write)
{
    const struct memo *memo = &write->memo;
    json_t *stamps = json_pack("{ss*}", STAMP_MET, memo->met);
    set_instant(stamps, STAMP_CLAIMED, memo->claimed);
    set_counts(stamps, STAMP_GRANTED, memo->granted.items, memo->granted.count);
    timing_stamps_patch(stamps, &memo->timing);
    if (write->kind != WRITE_MEMO)
        set_stamp(stamps, STAMP_STATE,
                  write->state == GANG_WAITING ? NULL : gang_state_name(write->state));
    if (write->kind == WRITE_RESUME || write->kind == WRITE_SUSPEND) {
        set_instant(stamps, STAMP_ADMITTED, write->kind == WRITE_RESUME ? write->admitted : 0);
        set_counts(stamps, STAMP_EVICTIONS, &memo->evictions, memo->evictions > 0);
        set_stamp(stamps, STAMP_GUEST, memo->is_guest ? "true" : NULL);
    }
    return stamps;
}
