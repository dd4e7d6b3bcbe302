/* Finds where a field was written, through libyaml's own tree, which keeps positions. */
#include <string.h>
#include <yaml.h>

#include "base/text.h"
#include "kube/yaml.h"

/* A step along the path: the node reached, where it is named, and how much of the path it used. */
struct step {
    yaml_node_t *node;
    size_t line;
    size_t length;
};

static bool key_starts(const char *path, const yaml_node_t *key)
{
    size_t length = key->data.scalar.length;
    return length && strlen(path) >= length && memcmp(path, key->data.scalar.value, length) == 0 &&
           strchr(".[: ", path[length]);
}

/* Keys may hold dots, so the longest that starts the path is meant; of equals, the last. */
static void find_member(yaml_document_t *tree, const yaml_node_t *map, const char *path,
                        struct step *best)
{
    if (map->type == YAML_SEQUENCE_NODE) {
        for (yaml_node_item_t *item = map->data.sequence.items.top;
             item-- > map->data.sequence.items.start;)
            find_member(tree, yaml_document_get_node(tree, *item), path, best);
    }
    if (map->type != YAML_MAPPING_NODE)
        return;
    for (yaml_node_pair_t *pair = map->data.mapping.pairs.start; pair < map->data.mapping.pairs.top;
         pair++) {
        const yaml_node_t *key = yaml_document_get_node(tree, pair->key);
        yaml_node_t *value = yaml_document_get_node(tree, pair->value);
        if (key->type != YAML_SCALAR_NODE)
            continue;
        if (text_equal((const char *)key->data.scalar.value, "<<"))
            find_member(tree, value, path, best);
        else if (key_starts(path, key) && key->data.scalar.length >= best->length)
            *best = (struct step){value, key->start_mark.line, key->data.scalar.length};
    }
}

static struct step find_item(yaml_document_t *tree, const yaml_node_t *list, const char *path)
{
    char *end = NULL;
    size_t index = *path == '[' ? strtoul(path + 1, &end, 10) : 0;
    const yaml_node_item_t *items = list->data.sequence.items.start;
    if (!end || *end != ']' || index >= (size_t)(list->data.sequence.items.top - items))
        return (struct step){0};
    yaml_node_t *item = yaml_document_get_node(tree, items[index]);
    return (struct step){item, item->start_mark.line, (size_t)(end + 1 - path)};
}

static size_t follow(yaml_document_t *tree, yaml_node_t *root, const char *path)
{
    struct step at = {root, root->start_mark.line, 0};
    for (;;) {
        struct step next = {0};
        if (at.node->type == YAML_SEQUENCE_NODE)
            next = find_item(tree, at.node, path);
        else
            find_member(tree, at.node, path, &next);
        if (!next.node)
            return at.line + 1;
        at = next;
        path += at.length + (path[at.length] == '.');
    }
}

static bool is_empty(const yaml_node_t *root)
{
    static const char *const nulls[] = {"", "~", "null", "Null", "NULL"};
    if (root->type != YAML_SCALAR_NODE || root->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return false;
    for (size_t i = 0; i < COUNT_OF(nulls); i++) {
        if (text_equal((const char *)root->data.scalar.value, nulls[i]))
            return true;
    }
    return false;
}

static size_t find_in_stream(const char *text, size_t length, size_t document, const char *path)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        abort();
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    size_t line = 0;
    yaml_document_t tree;
    for (bool more = true; more && !line && yaml_parser_load(&parser, &tree);) {
        yaml_node_t *root = yaml_document_get_root_node(&tree);
        more = root != NULL;
        if (root && !is_empty(root) && document-- == 0)
            line = follow(&tree, root, path);
        yaml_document_delete(&tree);
    }
    yaml_parser_delete(&parser);
    return line;
}

/* Where JSON values follow one another with no "---", libyaml must be shown one alone. */
static size_t find_in_json_sequence(const char *text, size_t length, size_t document,
                                    const char *path)
{
    size_t start = 0;
    size_t end = text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    for (size_t i = 0; i <= document; i++) {
        json_error_t reached;
        start = end;
        json_t *value = json_loadb(text + start, length - start,
                                   JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &reached);
        if (!value)
            return 0;
        json_decref(value);
        end += (size_t)reached.position;
    }
    size_t line = find_in_stream(text + start, end - start, 0, path);
    for (size_t i = 0; line && i < start; i++)
        line += text[i] == '\n';
    return line;
}

size_t yaml_find_line(const char *text, size_t length, size_t document, const char *path)
{
    size_t line = find_in_stream(text, length, document, path);
    return line ? line : find_in_json_sequence(text, length, document, path);
}
