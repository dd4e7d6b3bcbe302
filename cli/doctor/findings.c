#include "cli/doctor/findings.h"

enum {
    CHECK_WIDTH = 15,
    RESULT_WIDTH = 13,
};

static const struct {
    const char *shown;
    const char *in_json;
    enum style style;
} results[] = {
    [FINDING_OK] = {"ok", "OK", STYLE_GOOD},
    [FINDING_WARNING] = {"warning", "Warning", STYLE_WARNING},
    [FINDING_FAULT] = {"FAULT", "Fault", STYLE_BAD},
    [FINDING_NOT_CHECKED] = {"not checked", "NotChecked", STYLE_DIM},
};

void findings_add(struct findings *findings, enum finding_result result, const char *format, ...)
{
    struct text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    *ARRAY_ADD(findings) = (struct finding){findings->check, result, text_take(&message), NULL};
}

void findings_advise(struct findings *findings, const char *format, ...)
{
    struct text advice = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&advice, format, arguments);
    va_end(arguments);
    findings->items[findings->count - 1].advice = text_take(&advice);
}

size_t findings_count(const struct findings *findings, enum finding_result result)
{
    size_t count = 0;
    ARRAY_EACH (finding, findings)
        count += finding->result == result;
    return count;
}

static json_t *findings_json(const struct findings *findings)
{
    json_t *items = json_array();
    ARRAY_EACH (finding, findings)
        json_array_append_new(items, json_pack("{ss ss so so}", "check", finding->check, "result",
                                               results[finding->result].in_json, "message",
                                               console_string(finding->message), "advice",
                                               console_string(finding->advice)));
    return json_pack("{so}", "items", items);
}

static void print_summary(const struct findings *findings, struct console *console)
{
    size_t faults = findings_count(findings, FINDING_FAULT);
    size_t warnings = findings_count(findings, FINDING_WARNING);
    size_t unchecked = findings_count(findings, FINDING_NOT_CHECKED);
    struct text line = {0};
    if (faults)
        text_printf(&line, "%zu fault%s", faults, text_plural(faults));
    else
        text_add(&line, "No fault found");
    if (warnings)
        text_printf(&line, ", %zu warning%s", warnings, text_plural(warnings));
    if (unchecked)
        text_printf(&line, "; %zu check%s could not be made", unchecked, text_plural(unchecked));
    console_line(console, "%s.", text_string(&line));
    text_free(&line);
}

static void print_row(struct console *console, const char *check, enum style style,
                      const char *result, const char *text)
{
    console_span(console, STYLE_PLAIN, "%-*s", CHECK_WIDTH, check);
    console_span(console, style, "%-*s", RESULT_WIDTH, result);
    console_wrapped(console, CHECK_WIDTH + RESULT_WIDTH, text);
}

void findings_print(const struct findings *findings, enum output_format format,
                    struct console *console)
{
    if (output_is_data(format)) {
        console_data(console, format, findings_json(findings));
        return;
    }
    ARRAY_EACH (finding, findings) {
        print_row(console, finding->check, results[finding->result].style,
                  results[finding->result].shown, finding->message);
        if (finding->advice)
            print_row(console, "", STYLE_BOLD, "to mend", finding->advice);
    }
    console_blank_line(console);
    print_summary(findings, console);
}

void findings_free(struct findings *findings)
{
    ARRAY_EACH (finding, findings) {
        free(finding->message);
        free(finding->advice);
    }
    ARRAY_FREE(findings);
}
