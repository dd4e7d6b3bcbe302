/* A trace's jobs are in order and in range, and the same with Windows' line ends. */
#include "cli/simulation/trace.h"
#include "tests/fuzz/fuzz.h"

static void check_jobs(const struct trace *trace)
{
    HOLDS(trace->jobs.count > 0);
    instant_t previous = 1;
    ARRAY_EACH (job, &trace->jobs) {
        HOLDS(*job->name && job->ns < trace->namespaces.count && job->line > 0);
        HOLDS(job->submitted >= previous && job->duration >= 0 && job->declared >= 0);
        previous = job->submitted;
    }
}

static void check_other_line_ends(const char *bytes, size_t length, const struct trace *trace)
{
    struct text windows = {0};
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '\n')
            text_add(&windows, "\r");
        text_append(&windows, bytes + i, 1);
    }
    struct trace other;
    struct error error;
    HOLDS(trace_parse(windows.bytes, windows.length, &other, &error));
    HOLDS(other.jobs.count == trace->jobs.count);
    for (size_t i = 0; i < other.jobs.count; i++) {
        const struct trace_job *a = &trace->jobs.items[i];
        const struct trace_job *b = &other.jobs.items[i];
        HOLDS(text_equal(a->name, b->name) && a->line == b->line && a->gpus == b->gpus);
        HOLDS(a->submitted == b->submitted && a->duration == b->duration);
    }
    trace_free(&other);
    text_free(&windows);
}

int fuzz_one(const char *bytes, size_t length)
{
    struct trace trace;
    struct error error = {""};
    if (fuzz_explained(trace_parse(bytes, length, &trace, &error), &error)) {
        check_jobs(&trace);
        if (!memchr(bytes, '\r', length) && !memchr(bytes, '\0', length))
            check_other_line_ends(bytes, length, &trace);
    }
    trace_free(&trace);
    return 0;
}
