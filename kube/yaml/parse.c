/*
 * Builds values from libyaml's events. An alias is a copy, so that callers may edit what they get;
 * the copies of one text share a budget, since a few lines can otherwise expand to gigabytes.
 */
#include "kube/yaml/parse.h"

#include <yaml.h>

#include "base/text.h"
#include "kube/yaml/scalar.h"

enum {
    DEEPEST = 200,
    ALIAS_BUDGET_MIB = 64,
    COST_OF_A_VALUE = 200, /* roughly, in bytes of memory */
};

struct parser {
    yaml_parser_t yaml;
    yaml_event_t event; /* the current one */
    const char *text;
    json_t *anchors;
    size_t alias_cost;
    struct error *error;
};

void yaml_locate_error(const char *text, size_t offset, struct error *error)
{
    size_t line = 1;
    size_t column = 1;
    for (size_t i = 0; i < offset; i++) {
        line += text[i] == '\n';
        column = text[i] == '\n' ? 1 : column + 1;
    }
    error_prefix(error, "line %zu, column %zu", line, column);
}

static bool fail_at(struct parser *parser, yaml_mark_t mark)
{
    return FAIL_IN(parser->error, "line %zu, column %zu", mark.line + 1, mark.column + 1);
}

static bool fail_here(struct parser *parser, const char *problem)
{
    error_format(parser->error, "%s", problem);
    return fail_at(parser, parser->event.start_mark);
}

bool yaml_check_depth(size_t depth, struct error *error)
{
    return depth <= DEEPEST ||
           FAIL(error, "nested too deeply; the limit is %d levels of maps and lists", DEEPEST);
}

static bool may_open_collection(struct parser *parser, int depth)
{
    return yaml_check_depth((size_t)depth + 1, parser->error) ||
           fail_at(parser, parser->event.start_mark);
}

static bool advance(struct parser *parser)
{
    const yaml_parser_t *yaml = &parser->yaml;
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event))
        return true;
    const char *problem = yaml->problem ? yaml->problem : "not valid YAML";
    if (yaml->error == YAML_SCANNER_ERROR && *yaml->buffer.pointer == '\t')
        error_format(parser->error, "a tab cannot stand here; YAML is indented with spaces");
    else if (yaml->context)
        error_format(parser->error, "%s %s from line %zu", problem, yaml->context,
                     yaml->context_mark.line + 1);
    else
        error_format(parser->error, "%s", problem);
    if (yaml->error != YAML_READER_ERROR)
        return fail_at(parser, yaml->problem_mark);
    yaml_locate_error(parser->text, yaml->problem_offset, parser->error);
    return false;
}

static bool charge_for_copy(struct parser *parser, json_t *value, int depth)
{
    parser->alias_cost += COST_OF_A_VALUE + json_string_length(value);
    if (parser->alias_cost > (size_t)ALIAS_BUDGET_MIB << 20) {
        error_format(parser->error, "the aliases expand to too much; the limit is %d MiB",
                     ALIAS_BUDGET_MIB);
        return fail_at(parser, parser->event.start_mark);
    }
    if ((json_is_array(value) || json_is_object(value)) && !may_open_collection(parser, depth))
        return false;
    size_t index;
    const char *key;
    json_t *child;
    json_array_foreach (value, index, child) {
        if (!charge_for_copy(parser, child, depth + 1))
            return false;
    }
    json_object_foreach (value, key, child) {
        parser->alias_cost += strlen(key);
        if (!charge_for_copy(parser, child, depth + 1))
            return false;
    }
    return true;
}

static json_t *parse_alias(struct parser *parser, int depth)
{
    const char *name = (const char *)parser->event.data.alias.anchor;
    json_t *value = json_object_get(parser->anchors, name);
    if (!value) {
        error_format(parser->error, "*%s refers to no complete anchor before it", name);
        fail_at(parser, parser->event.start_mark);
        return NULL;
    }
    return charge_for_copy(parser, value, depth) ? json_deep_copy(value) : NULL;
}

static bool is_typed_by_content(const yaml_event_t *event)
{
    const char *tag = (const char *)event->data.scalar.tag;
    if (!tag)
        return event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return text_equal(tag, YAML_INT_TAG) || text_equal(tag, YAML_FLOAT_TAG) ||
           text_equal(tag, YAML_BOOL_TAG) || text_equal(tag, YAML_NULL_TAG);
}

static json_t *parse_scalar(struct parser *parser)
{
    const char *text = (const char *)parser->event.data.scalar.value;
    if (text_equal((const char *)parser->event.data.scalar.tag, "tag:yaml.org,2002:binary")) {
        fail_here(parser, "!!binary is not supported; write the text itself");
        return NULL;
    }
    if (!is_typed_by_content(&parser->event))
        return json_stringn_nocheck(text, parser->event.data.scalar.length);
    json_t *value = yaml_plain_scalar(text, parser->error);
    if (!value)
        fail_at(parser, parser->event.start_mark);
    return value;
}

static json_t *parse_value(struct parser *parser, int depth);

static bool parse_item(struct parser *parser, json_t *array, int depth)
{
    json_t *item = parse_value(parser, depth);
    return item && json_array_append_new(array, item) == 0;
}

/* As in kubectl, a merge overrides the keys above it, and the first map of a list wins. */
static bool merge(json_t *object, json_t *source)
{
    if (!json_is_array(source))
        return json_object_update(object, source) == 0;
    for (size_t i = json_array_size(source); i-- > 0;) {
        if (json_object_update(object, json_array_get(source, i)) != 0)
            return false;
    }
    return true;
}

static char *parse_key(struct parser *parser, int depth)
{
    yaml_mark_t mark = parser->event.start_mark;
    json_t *value = parse_value(parser, depth);
    if (!value)
        return NULL;
    char *key = NULL;
    if (json_is_number(value) || json_is_boolean(value))
        key = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    else if (json_is_string(value) && strlen(json_string_value(value)) == json_string_length(value))
        key = xstrdup(json_string_value(value));
    json_decref(value);
    if (!key) {
        error_format(parser->error, "a key must be text; is this an unfilled {{template}}?");
        fail_at(parser, mark);
    }
    return key;
}

static bool parse_member(struct parser *parser, json_t *object, int depth)
{
    yaml_mark_t mark = parser->event.start_mark;
    bool plain =
        parser->event.type == YAML_SCALAR_EVENT && parser->event.data.scalar.plain_implicit;
    char *key = parse_key(parser, depth);
    json_t *value = key && advance(parser) ? parse_value(parser, depth) : NULL;
    bool ok = value != NULL;
    if (ok && !(plain && text_equal(key, "<<"))) {
        json_object_set_nocheck(object, key, value);
    } else if (ok && !merge(object, value)) {
        error_format(parser->error, "<< needs a map or a list of maps");
        ok = fail_at(parser, mark);
    }
    json_decref(value);
    free(key);
    return ok;
}

static json_t *parse_collection(struct parser *parser, int depth)
{
    bool is_map = parser->event.type == YAML_MAPPING_START_EVENT;
    json_t *collection = is_map ? json_object() : json_array();
    bool ok = may_open_collection(parser, depth);
    while (ok && advance(parser)) {
        if (parser->event.type == (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT))
            return collection;
        ok = (is_map ? parse_member : parse_item)(parser, collection, depth + 1);
    }
    json_decref(collection);
    return NULL;
}

static const char *anchor_of(const yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    if (event->type == YAML_MAPPING_START_EVENT)
        return (const char *)event->data.mapping_start.anchor;
    return (const char *)event->data.sequence_start.anchor;
}

/* From the value's first event to its last. */
static json_t *parse_value(struct parser *parser, int depth)
{
    if (parser->event.type == YAML_ALIAS_EVENT)
        return parse_alias(parser, depth);
    char *anchor = xstrdup(anchor_of(&parser->event));
    json_t *value = parser->event.type == YAML_SCALAR_EVENT ? parse_scalar(parser)
                                                            : parse_collection(parser, depth);
    if (value && anchor)
        json_object_set_nocheck(parser->anchors, anchor, value);
    free(anchor);
    return value;
}

static bool parse_stream(struct parser *parser, json_t *documents)
{
    while (advance(parser)) {
        if (parser->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (parser->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        json_object_clear(parser->anchors);
        json_t *document = advance(parser) ? parse_value(parser, 0) : NULL;
        if (!document)
            return false;
        if (!json_is_null(document))
            json_array_append_new(documents, document);
    }
    return false;
}

json_t *yaml_parse_documents(const char *text, size_t length, struct error *error)
{
    struct parser parser = {.text = text, .error = error};
    if (!yaml_parser_initialize(&parser.yaml))
        abort();
    yaml_parser_set_input_string(&parser.yaml, (const unsigned char *)text, length);
    parser.anchors = json_object();
    json_t *documents = json_array();
    if (!parse_stream(&parser, documents)) {
        json_decref(documents);
        documents = NULL;
    }
    json_decref(parser.anchors);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.yaml);
    return documents;
}
