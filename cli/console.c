#include "cli/console.h"

#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "kube/yaml.h"

#define ERASE_SCREEN "\033[H\033[J"

enum {
    LONGEST_LINE = 16 * 1024,
    USUAL_WIDTH = 80,
    USUAL_HEIGHT = 24,
    WIDEST_PROSE = 100,
};

static bool locale_is_unicode(void)
{
    locale_t locale = newlocale(LC_CTYPE_MASK, "", (locale_t)0);
    if (!locale)
        return false;
    bool unicode = text_equal(nl_langinfo_l(CODESET, locale), "UTF-8");
    freelocale(locale);
    return unicode;
}

struct console console_open(const char *program)
{
    struct console console = {.program = program, .unicode = locale_is_unicode(), .live = true};
    if (!isatty(STDOUT_FILENO))
        return console;
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    console.width = size.ws_col ? size.ws_col : USUAL_WIDTH;
    console.height = size.ws_row ? size.ws_row : USUAL_HEIGHT;
    const char *terminal = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    console.redraws = terminal && *terminal && !text_equal(terminal, "dumb");
    console.colour = console.redraws && !(no_colour && *no_colour);
    return console;
}

PRINTF_LIKE(2, 0)
static void add_safely(struct text *stream, const char *format, va_list arguments)
{
    struct text raw = {0};
    text_vprintf(&raw, format, arguments);
    char *safe = text_message(text_string(&raw), LONGEST_LINE);
    text_add(stream, safe);
    free(safe);
    text_free(&raw);
}

PRINTF_LIKE(2, 0)
static void add_line(struct text *stream, const char *format, va_list arguments)
{
    add_safely(stream, format, arguments);
    text_add(stream, "\n");
}

void console_span(struct console *console, enum style style, const char *format, ...)
{
    static const int codes[] = {[STYLE_BOLD] = 1,     [STYLE_DIM] = 2,  [STYLE_GOOD] = 32,
                                [STYLE_WARNING] = 33, [STYLE_BAD] = 31, [STYLE_ACCENT] = 36};
    bool styled = console->colour && style != STYLE_PLAIN;
    if (styled)
        text_printf(&console->out, "\033[%dm", codes[style]);
    va_list arguments;
    va_start(arguments, format);
    add_safely(&console->out, format, arguments);
    va_end(arguments);
    if (styled)
        text_add(&console->out, "\033[0m");
}

void console_end_line(struct console *console)
{
    text_add(&console->out, "\n");
}

/* How much of the text goes on a line with this much room. A word is never split. */
static size_t line_length(const char *text, size_t room)
{
    size_t length = strlen(text);
    if (length <= room)
        return length;
    const char *space = memrchr(text, ' ', room + 1);
    return space ? (size_t)(space - text) : strcspn(text, " ");
}

void console_wrapped(struct console *console, size_t indent, const char *text)
{
    size_t width = console->width ? MIN_OF(console->width, WIDEST_PROSE) : USUAL_WIDTH;
    size_t room = MAX_OF(width, indent + USUAL_WIDTH / 4) - indent;
    for (;;) {
        size_t length = line_length(text, room);
        console_line(console, "%.*s", (int)length, text);
        text += length + strspn(text + length, " ");
        if (!*text)
            return;
        text_printf(&console->out, "%*s", (int)indent, "");
    }
}

void console_prose(struct console *console, size_t indent, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    add_safely(&text, format, arguments);
    va_end(arguments);
    if (console->width)
        console_wrapped(console, indent, text_string(&text));
    else
        console_line(console, "%s", text_string(&text));
    text_free(&text);
}

char *console_bar(const struct console *console, int64_t part, int64_t whole, size_t width)
{
    size_t filled = part > 0 ? width : 0;
    /* A little never looks like nothing, nor nearly all like all. */
    if (part > 0 && part < whole && width > 1) {
        size_t rounded = (size_t)((double)part / (double)whole * (double)width + 0.5);
        filled = MIN_OF(MAX_OF(rounded, 1), width - 1);
    }
    const char *full = console->unicode ? "\u2588" : "#";
    const char *empty = console->unicode ? "\u2591" : ".";
    struct text bar = {0};
    for (size_t i = 0; i < width; i++)
        text_add(&bar, i < filled ? full : empty);
    return text_take(&bar);
}

void console_line(struct console *console, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(&console->out, format, arguments);
    va_end(arguments);
}

void console_blank_line(struct console *console)
{
    console_end_line(console);
}

void console_warn(struct console *console, const char *format, ...)
{
    text_printf(&console->err, "%s: ", console->program);
    va_list arguments;
    va_start(arguments, format);
    add_line(&console->err, format, arguments);
    va_end(arguments);
}

void console_data(struct console *console, enum output_format format, json_t *value)
{
    char *text = format == OUTPUT_YAML
                     ? yaml_write(value)
                     : json_dumps(value, JSON_INDENT(4) | JSON_REAL_PRECISION(15));
    text_add(&console->out, text);
    if (format != OUTPUT_YAML)
        console_blank_line(console);
    free(text);
    json_decref(value);
}

json_t *console_string(const char *text)
{
    if (!text)
        return json_null();
    char *safe = text_message(text, LONGEST_LINE);
    json_t *json = json_string(safe);
    free(safe);
    return json;
}

/* To a terminal that is not UTF-8, the later bytes of a character may be control codes. */
static void reduce_to_ascii(struct text *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->length; i++) {
        unsigned char byte = (unsigned char)text->bytes[i];
        if (byte < 0x80)
            text->bytes[kept++] = (char)byte;
        else if (byte >= 0xc0)
            text->bytes[kept++] = '?';
    }
    text->length = kept;
}

static bool write_out(const struct console *console, struct text *text, FILE *stream)
{
    if (!console->unicode && isatty(fileno(stream)))
        reduce_to_ascii(text);
    bool ok =
        fwrite(text_string(text), 1, text->length, stream) == text->length && fflush(stream) != EOF;
    int cause = errno;
    text_free(text);
    errno = cause;
    return ok;
}

void console_clear_screen(struct console *console)
{
    if (console->redraws)
        text_add(&console->out, ERASE_SCREEN);
}

bool console_show(struct console *console)
{
    if (console->live)
        console_flush(console);
    return !console->abandoned;
}

bool console_pause(struct console *console, duration_t duration)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (console_show(console) && poll(&output, 1, (int)(duration / MILLISECOND)) > 0)
        console->abandoned = true;
    return !console->abandoned;
}

bool console_flush(struct console *console)
{
    if (!console->abandoned && !write_out(console, &console->out, stdout)) {
        console->abandoned = true;
        console->failed = errno != EPIPE;
        if (console->failed)
            console_warn(console, "cannot write the output: %s", strerror(errno));
    }
    text_free(&console->out);
    write_out(console, &console->err, stderr);
    return !console->failed;
}
