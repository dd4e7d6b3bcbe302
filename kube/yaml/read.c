#include <iconv.h>
#include <string.h>

#include "kube/api/scan.h"
#include "kube/file.h"
#include "kube/yaml.h"
#include "kube/yaml/parse.h"

static size_t skip_space(const char *text, size_t at, size_t length)
{
    while (at < length && text[at] && strchr(" \t\r\n", text[at]))
        at++;
    return at;
}

/* libyaml refuses some JSON: surrogate pairs, and one value after another. */
static json_t *parse_json_documents(const char *text, size_t length, struct error *error)
{
    if (!yaml_check_depth(span_measure((struct span){text, length}).depth, error))
        return NULL;
    json_t *documents = json_array();
    for (size_t at = 0; (at = skip_space(text, at, length)) < length;) {
        json_error_t problem;
        json_t *document =
            json_loadb(text + at, length - at, JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &problem);
        at += (size_t)problem.position;
        if (!document) {
            /* What follows " near " quotes the input, which may be a credential. */
            const char *quote = strstr(problem.text, " near '");
            error_format(error, "%.*s",
                         quote ? (int)(quote - problem.text) : JSON_ERROR_TEXT_LENGTH,
                         problem.text);
            yaml_locate_error(text, at ? at - 1 : 0, error);
            json_decref(documents);
            return NULL;
        }
        json_array_append_new(documents, document);
    }
    return documents;
}

static json_t *read_utf8(const char *text, size_t length, struct error *error)
{
    size_t first = skip_space(text, 0, length);
    if (first == length || (text[first] != '{' && text[first] != '['))
        return yaml_parse_documents(text, length, error);
    json_t *documents = parse_json_documents(text, length, error);
    struct error as_yaml;
    return documents ? documents : yaml_parse_documents(text, length, &as_yaml);
}

static json_t *read_utf16(const char *text, size_t length, struct error *error)
{
    size_t capacity = length * 2;
    size_t room = capacity;
    char *utf8 = xcalloc(capacity, 1);
    char *in = (char *)text;
    char *out = utf8;
    json_t *documents = NULL;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    bool opened = (intptr_t)converter != -1;
    if (opened && iconv(converter, &in, &length, &out, &room) != (size_t)-1) {
        documents = read_utf8(utf8, capacity - room, error);
    } else {
        error_format(error, "cannot be read as UTF-16; save it as UTF-8");
        yaml_locate_error(utf8, capacity - room, error);
    }
    if (opened)
        iconv_close(converter);
    free(utf8);
    return documents;
}

json_t *yaml_read_text(const char *text, size_t length, struct error *error)
{
    if (length >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0))
        return read_utf16(text, length, error);
    size_t mark = length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return read_utf8(length ? text + mark : "", length - mark, error);
}

json_t *yaml_read_file(const char *path, struct error *error)
{
    bool is_stdin = text_equal(path, "-");
    const char *name = is_stdin ? "standard input" : path;
    struct text content = {0};
    if (!(is_stdin ? kube_read_stream(stdin, name, &content, error)
                   : kube_read_file(path, &content, error)))
        return NULL;
    json_t *documents = yaml_read_text(text_string(&content), content.length, error);
    if (!documents)
        error_prefix(error, "%s", name);
    text_free(&content);
    return documents;
}
