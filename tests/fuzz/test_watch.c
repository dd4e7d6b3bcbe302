/* A watch or a list yields the same objects however it is cut, and spans agree with jansson. */
#include "kube/api/scan.h"
#include "kube/json.h"
#include "tests/fuzz/fuzz.h"

/* The API server neither repeats nor escapes a key, so such objects are only scanned. */
static void check_member(struct span object, const char *key)
{
    struct span member = span_member(object, key);
    char *text = span_member_text(object, key);
    json_t *whole = json_loadb(object.start, object.length, JSON_REJECT_DUPLICATES, NULL);
    if (whole && (member.length || !memmem(object.start, object.length, "\\u", 2))) {
        const json_t *expected = json_object_get(whole, key);
        json_t *found = json_loadb(member.start, member.length, JSON_DECODE_ANY, NULL);
        HOLDS(expected ? json_equal(found, expected) : !member.length);
        HOLDS(text_equal(text, json_is_string(expected) ? json_string_value(expected) : ""));
        json_decref(found);
    }
    json_decref(whole);
    free(text);
}

static bool note_frame(struct span object, void *context, struct error *error)
{
    (void)error;
    text_printf(context, "%zu:", object.length);
    text_append(context, object.start, object.length);
    return true;
}

static bool check_frame(struct span object, void *context, struct error *error)
{
    check_member(object, "type");
    check_member(object, "object");
    json_decref(json_read_served(object.start, object.length, NULL));
    return note_frame(object, context, error);
}

/* All that the framer's user can see, as one text. */
static struct text transcript(struct span input, size_t depth, size_t piece)
{
    struct text seen = {0};
    struct framer framer = {.frame_depth = depth,
                            .found = piece > input.length ? check_frame : note_frame,
                            .context = &seen};
    struct error error = {""};
    bool ok = true;
    for (size_t at = 0; ok && at < input.length; at += piece)
        ok = framer_feed(&framer, input.start + at, MIN_OF(piece, input.length - at), &error);
    text_printf(&seen, "%d %d ", fuzz_explained(ok, &error), framer.in_frame);
    text_append(&seen, text_string(&framer.envelope), framer.envelope.length);
    framer_reset(&framer);
    return seen;
}

int fuzz_one(const char *bytes, size_t length)
{
    const struct span input = {bytes, length};
    const size_t pieces[] = {1, 7, length / 2 + 1};
    for (size_t depth = 0; depth <= 2; depth += 2) {
        struct text whole = transcript(input, depth, length + 1);
        for (size_t i = 0; i < COUNT_OF(pieces); i++) {
            struct text cut = transcript(input, depth, pieces[i]);
            HOLDS(cut.length == whole.length && memcmp(cut.bytes, whole.bytes, cut.length) == 0);
            text_free(&cut);
        }
        text_free(&whole);
    }
    return 0;
}
