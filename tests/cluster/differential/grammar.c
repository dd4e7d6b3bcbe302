#include "tests/cluster/differential/grammar.h"

#include "kube/yaml.h"
#include "tests/cluster/cluster.h"
#include "tests/unit/dice.h"

struct grammar grammar_read(const char *path)
{
    json_t *documents;
    MUST((documents = yaml_read_file(path, &error)));
    struct grammar grammar = {.rules = json_incref(json_array_get(documents, 0))};
    json_decref(documents);
    return grammar;
}

void grammar_free(struct grammar *grammar)
{
    json_decref(grammar->rules);
}

void grammar_set(struct grammar *grammar, const char *rule, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_object_set_new(grammar->rules, rule, json_vsprintf(format, arguments));
    va_end(arguments);
}

/* The | or > that ends the part which starts here. */
static const char *end_of_part(const char *part)
{
    int depth = 0;
    for (const char *at = part; *at; at++) {
        if (!depth && (*at == '|' || *at == '>'))
            return at;
        depth += (*at == '<') - (*at == '>');
    }
    fail_now("no > ends: %s", part);
}

static void expand(struct grammar *grammar, const char *at, const char *end, struct text *out);

/* These two start after the < or $, and return where the text goes on. */
static const char *expand_choice(struct grammar *grammar, const char *at, struct text *out)
{
    char *after_number;
    unsigned long percent = strtoul(at, &after_number, 10);
    bool weighted = *after_number == '?';
    const char *part = weighted ? after_number + 1 : at;
    size_t parts = 1;
    for (const char *end = end_of_part(part); *end == '|'; end = end_of_part(end + 1))
        parts++;
    uint32_t roll = dice_roll(&grammar->dice, weighted ? 100 : parts);
    size_t chosen = weighted ? roll >= percent : roll;
    for (size_t i = 0; i < parts; i++) {
        const char *end = end_of_part(part);
        if (i == chosen)
            expand(grammar, part, end, out);
        part = end + 1;
    }
    return part;
}

static const char *expand_rule(struct grammar *grammar, const char *name, struct text *out)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
    const char *rule = json_string_value(json_object_getn(grammar->rules, name, length));
    if (!rule)
        fail_now("there is no rule %.*s", (int)length, name);
    expand(grammar, rule, rule + strlen(rule), out);
    return name + length;
}

static void expand(struct grammar *grammar, const char *at, const char *end, struct text *out)
{
    while (at < end) {
        char next = *at++;
        if (next == '<')
            at = expand_choice(grammar, at, out);
        else if (next == '$')
            at = expand_rule(grammar, at, out);
        else
            text_append(out, next == '\n' ? " " : &next, 1);
    }
}

json_t *grammar_generate(struct grammar *grammar, const char *rule)
{
    struct text yaml = {0};
    expand_rule(grammar, rule, &yaml);
    json_t *value = manifest_parse(text_string(&yaml));
    text_free(&yaml);
    return value;
}
