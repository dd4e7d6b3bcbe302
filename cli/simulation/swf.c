/*
 * The Standard Workload Format of the Parallel Workloads Archive: 18 numbers a line, -1 for what is
 * not known, and comments after a semicolon. A processor counts as a GPU.
 */
#include "base/text.h"
#include "cli/simulation/formats.h"
#include "cli/simulation/values.h"

#define BLANKS " \t"

/* Numbered from 1, as in the format's definition. */
enum field {
    JOB_NUMBER = 1,
    SUBMIT_TIME = 2,
    RUN_TIME = 4,
    ALLOCATED_PROCESSORS = 5,
    REQUESTED_PROCESSORS = 8,
    REQUESTED_TIME = 9,
    FIELD_COUNT = 18,
};

enum {
    MOST_PROCESSORS = 100000000
};

/* Replaces `fields` with those of the line at *next, and moves on to the line after. */
static void split_line(const char **next, struct strings *fields)
{
    strings_free(fields);
    const char *at = *next + strspn(*next, BLANKS);
    while (*at != '\n' && *at != ';') {
        size_t length = strcspn(at, BLANKS ";\n");
        ARRAY_PUSH(fields, xstrndup(at, length));
        at += length + strspn(at + length, BLANKS);
    }
    *next = at + strcspn(at, "\n") + 1;
}

static bool is_job_row(const struct strings *fields)
{
    double number;
    struct error ignored;
    return fields->count >= REQUESTED_TIME && value_number(fields->items[0], &number, &ignored);
}

bool swf_is_trace(const char *text)
{
    struct strings fields = {0};
    bool found = false;
    while (*text && !found) {
        split_line(&text, &fields);
        found = is_job_row(&fields);
    }
    strings_free(&fields);
    return found;
}

static bool is_unknown(const char *text)
{
    double number;
    struct error ignored;
    return value_number(text, &number, &ignored) && number == -1;
}

/* What was requested comes later in the row, and so replaces what was allocated. */
static bool read_field(enum field field, const char *text, struct trace_job *job,
                       struct error *error)
{
    if (is_unknown(text))
        return true;
    if (field == SUBMIT_TIME)
        return value_instant(text, &job->submitted, error);
    if (field == RUN_TIME || field == REQUESTED_TIME)
        return value_duration(text, field == RUN_TIME ? &job->duration : &job->declared, error);
    int64_t processors;
    if (!value_whole(text, 0, MOST_PROCESSORS, &processors, error))
        return false;
    if (processors)
        job->gpus = (uint32_t)processors;
    return true;
}

static bool read_row(const struct strings *fields, size_t line, struct trace *trace,
                     struct error *error)
{
    static const struct {
        enum field field;
        const char *name;
    } used[] = {
        {SUBMIT_TIME, "submit time"},
        {RUN_TIME, "run time"},
        {ALLOCATED_PROCESSORS, "allocated processors"},
        {REQUESTED_PROCESSORS, "requested processors"},
        {REQUESTED_TIME, "requested time"},
    };
    if (fields->count != FIELD_COUNT)
        return FAIL(error,
                    "line %zu: a row of the Standard Workload Format has %d columns, not %zu", line,
                    FIELD_COUNT, fields->count);
    struct trace_job job = {.line = line};
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        if (!read_field(used[i].field, fields->items[used[i].field - 1], &job, error))
            return FAIL_IN(error, "line %zu, column %u (%s)", line, used[i].field, used[i].name);
    }
    if (job.submitted && job.duration && job.gpus) {
        job.name = xasprintf("job-%s", fields->items[JOB_NUMBER - 1]);
        trace_add_job(trace, job, NULL);
    } else {
        trace->skipped_rows++;
    }
    return true;
}

bool swf_read_trace(const char *text, struct trace *trace, struct error *error)
{
    struct strings fields = {0};
    bool ok = true;
    for (size_t line = 1; ok && *text; line++) {
        split_line(&text, &fields);
        ok = !fields.count || read_row(&fields, line, trace, error);
    }
    strings_free(&fields);
    if (trace->skipped_rows)
        ARRAY_PUSH(&trace->warnings,
                   xasprintf("left out %zu row%s with no submit time, run time or processors",
                             trace->skipped_rows, text_plural(trace->skipped_rows)));
    return ok;
}
