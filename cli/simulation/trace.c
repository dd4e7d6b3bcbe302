#include "cli/simulation/trace.h"

#include <ctype.h>
#include <iconv.h>
#include <strings.h>

#include "cli/simulation/formats.h"
#include "kube/file.h"

/* Namespaces are lower-case. Another odd name is likely a slip, which would split a team in two. */
static size_t obtain_namespace(struct trace *trace, const char *name, size_t line)
{
    for (size_t i = 0; i < trace->namespaces.count; i++) {
        if (strcasecmp(trace->namespaces.items[i], name) == 0)
            return i;
    }
    char *lower = xstrdup(name);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    if (lower[strspn(lower, "abcdefghijklmnopqrstuvwxyz0123456789-")])
        ARRAY_PUSH(
            &trace->warnings,
            xasprintf(
                "line %zu: \"%.63s\" is not a valid namespace; it counts as a team of its own",
                line, name));
    ARRAY_PUSH(&trace->namespaces, lower);
    return trace->namespaces.count - 1;
}

void trace_add_job(struct trace *trace, struct trace_job job, const char *ns)
{
    if (!job.name)
        job.name = xasprintf("line-%zu", job.line);
    job.ns = obtain_namespace(trace, ns ? ns : "default", job.line);
    ARRAY_PUSH(&trace->jobs, job);
}

/* What spreadsheets call Unicode text. The caller frees the result; NULL if it is damaged. */
static char *from_utf16(const char *bytes, size_t *length)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return NULL;
    size_t room = 2 * *length;
    char *converted = xcalloc(room, 1);
    char *in = (char *)bytes;
    char *out = converted;
    bool ok = iconv(converter, &in, length, &out, &room) != (size_t)-1;
    iconv_close(converter);
    *length = (size_t)(out - converted);
    if (ok)
        return converted;
    free(converted);
    return NULL;
}

static bool starts_with_mark(const char *bytes, size_t length, const char *mark)
{
    return length >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

/* Without a byte order mark, and with a bare line feed after every line. The caller frees it. */
static char *plain_lines(const char *bytes, size_t length)
{
    char *lines = xcalloc(length + 2, 1);
    char *out = lines;
    for (size_t i = starts_with_mark(bytes, length, "\xef\xbb\xbf") ? 3 : 0; i < length; i++) {
        if (bytes[i] != '\r')
            *out++ = bytes[i];
        else if (i + 1 == length || bytes[i + 1] != '\n')
            *out++ = '\n';
    }
    *out = '\n';
    return lines;
}

static bool read_jobs(const char *bytes, size_t length, struct trace *trace, struct error *error)
{
    if (memchr(bytes, '\0', length))
        return FAIL(error, "this is not text; unpack it, or save it as CSV");
    char *text = plain_lines(bytes, length);
    bool ok;
    if (csv_is_trace(text))
        ok = csv_read_trace(text, trace, error);
    else if (swf_is_trace(text))
        ok = swf_read_trace(text, trace, error);
    else
        ok = FAIL(error, "found neither a CSV header with the columns submit, duration and gpus, "
                         "nor rows in the Standard Workload Format");
    free(text);
    return ok;
}

static int compare_submissions(const void *left, const void *right)
{
    const struct trace_job *a = left;
    const struct trace_job *b = right;
    if (a->submitted != b->submitted)
        return a->submitted < b->submitted ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

bool trace_parse(const char *bytes, size_t length, struct trace *trace, struct error *error)
{
    *trace = (struct trace){0};
    char *converted = NULL;
    if (starts_with_mark(bytes, length, "\xff\xfe") ||
        starts_with_mark(bytes, length, "\xfe\xff")) {
        converted = from_utf16(bytes, &length);
        if (!converted)
            return FAIL(error, "this is damaged UTF-16; save it as CSV in UTF-8");
    }
    bool ok = read_jobs(converted ? converted : bytes, length, trace, error);
    free(converted);
    ARRAY_SORT(&trace->jobs, compare_submissions);
    return ok && (trace->jobs.count || FAIL(error, "there is no job in it"));
}

bool trace_read_file(const char *path, struct trace *trace, struct error *error)
{
    *trace = (struct trace){0};
    bool piped = text_equal(path, "-");
    const char *name = piped ? "standard input" : path;
    struct text content = {0};
    if (!(piped ? kube_read_stream(stdin, name, &content, error)
                : kube_read_file(path, &content, error)))
        return false;
    bool ok = trace_parse(text_string(&content), content.length, trace, error);
    text_free(&content);
    return ok || FAIL_IN(error, "%s", name);
}

void trace_free(struct trace *trace)
{
    ARRAY_EACH (job, &trace->jobs)
        free(job->name);
    ARRAY_FREE(&trace->jobs);
    strings_free(&trace->namespaces);
    strings_free(&trace->warnings);
}
