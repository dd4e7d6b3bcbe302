/* Recursive descent. After a failure the input is at its end, so that every loop stops by itself.
 */
#include "base/text.h"
#include "queue/cel/pattern.h"
#include "queue/cel/syntax.h"

enum {
    LONGEST_SOURCE = 10240, /* as for the API server */
    MOST_TERMS = 512,
    DEEPEST_NESTING = 32,
};

struct binding {
    const char *name;
    const struct binding *outer;
};

struct parser {
    struct expression *expression;
    const char *at;
    struct token token;
    const struct binding *bindings;
    size_t nesting;
    size_t loose_lists; /* those that have not followed an `in` */
    const char *failure;
};

static void give_up(struct parser *parser, const char *why)
{
    if (!parser->failure)
        parser->failure = why;
    parser->at = "";
    parser->token = (struct token){.kind = TOKEN_END};
}

static void give_up_on_syntax(struct parser *parser)
{
    give_up(parser, "syntax that Muster does not know");
}

static struct token take(struct parser *parser)
{
    struct token taken = parser->token;
    parser->token = token_next(&parser->at);
    return taken;
}

static bool accept(struct parser *parser, const char *word)
{
    const struct token *token = &parser->token;
    if ((token->kind != TOKEN_SYMBOL && token->kind != TOKEN_NAME) ||
        !text_equal(token->text, word))
        return false;
    take(parser);
    return true;
}

static void expect(struct parser *parser, const char *word)
{
    if (!accept(parser, word))
        give_up_on_syntax(parser);
}

static struct token take_name(struct parser *parser)
{
    if (parser->token.kind != TOKEN_NAME)
        give_up_on_syntax(parser);
    return take(parser);
}

/* Either operand may be NULL. */
static struct term *make(struct parser *parser, enum term_kind kind, struct term *first,
                         struct term *second)
{
    struct term *term = NEW(struct term);
    term->kind = kind;
    term->first = first;
    if (first)
        first->next = second;
    ARRAY_PUSH(&parser->expression->terms, term);
    if (parser->expression->terms.count > MOST_TERMS)
        give_up(parser, "more than 512 terms");
    return term;
}

static struct term *make_number(struct parser *parser, enum term_kind kind, amount_t number)
{
    struct term *term = make(parser, kind, NULL, NULL);
    term->number = number;
    return term;
}

static struct term *make_string(struct parser *parser, const char *text)
{
    struct term *term = make(parser, TERM_STRING, NULL, NULL);
    term->text = xstrdup(text);
    return term;
}

static void note_gap(struct parser *parser, const char *what, const char *name)
{
    if (!parser->expression->gap)
        parser->expression->gap = xasprintf("%s%s", what, name);
}

static struct term *make_gap(struct parser *parser, const char *what, const char *name)
{
    note_gap(parser, what, name);
    return make(parser, TERM_GAP, NULL, NULL);
}

static struct term *parse_expression(struct parser *parser);

/* The first of them, or NULL. */
static struct term *parse_items(struct parser *parser, const char *closer)
{
    struct term *first = NULL;
    for (struct term **last = &first; !accept(parser, closer); last = &(*last)->next) {
        *last = parse_expression(parser);
        if (!accept(parser, ",")) {
            expect(parser, closer);
            break;
        }
    }
    return first;
}

static struct term *parse_bind(struct parser *parser)
{
    expect(parser, ".");
    expect(parser, "bind");
    expect(parser, "(");
    struct token name = take_name(parser);
    expect(parser, ",");
    struct term *value = parse_expression(parser);
    expect(parser, ",");
    struct binding binding = {name.text, parser->bindings};
    parser->bindings = &binding;
    struct term *body = parse_expression(parser);
    parser->bindings = binding.outer;
    expect(parser, ")");
    return make(parser, TERM_BIND, value, body);
}

static struct term *parse_function(struct parser *parser, const char *name)
{
    struct term *argument = parse_items(parser, ")");
    amount_t amount;
    struct error ignored;
    if (!argument || argument->next)
        return make_gap(parser, "the function ", name);
    if (text_equal(name, "has") && argument->kind == TERM_INDEX)
        return make(parser, TERM_HAS, argument->first, argument->first->next);
    if (text_equal(name, "semver"))
        return make(parser, TERM_SEMVER, argument, NULL);
    if (!text_equal(name, "quantity"))
        return make_gap(parser, "the function ", name);
    if (argument->kind == TERM_STRING && quantity_parse(argument->text, &amount, &ignored))
        return make_number(parser, TERM_QUANTITY, amount);
    return make_gap(parser, "a quantity that is computed, negative or misspelt", "");
}

static struct term *parse_named(struct parser *parser, const char *name)
{
    if (accept(parser, "("))
        return parse_function(parser, name);
    amount_t distance = 0;
    for (const struct binding *each = parser->bindings; each; each = each->outer, distance++) {
        if (text_equal(each->name, name))
            return make_number(parser, TERM_VARIABLE, distance);
    }
    if (text_equal(name, "true") || text_equal(name, "false"))
        return make_number(parser, TERM_BOOL, *name == 't');
    if (text_equal(name, "device"))
        return make(parser, TERM_DEVICE, NULL, NULL);
    return text_equal(name, "cel") ? parse_bind(parser) : make_gap(parser, "the name ", name);
}

static struct term *parse_primary(struct parser *parser)
{
    if (accept(parser, "(")) {
        struct term *inner = parse_expression(parser);
        expect(parser, ")");
        return inner;
    }
    if (accept(parser, "[")) {
        struct term *first = parse_items(parser, "]");
        parser->loose_lists++;
        return make(parser, TERM_LIST, first, first ? first->next : NULL);
    }
    struct token token = take(parser);
    if (token.kind == TOKEN_NAME)
        return parse_named(parser, token.text);
    if (token.kind == TOKEN_INT)
        return make_number(parser, TERM_INT, token.number);
    if (token.kind == TOKEN_STRING)
        return make_string(parser, token.text);
    if (token.kind == TOKEN_OTHER_LITERAL)
        return make_gap(parser, token.text, "");
    give_up_on_syntax(parser);
    return make(parser, TERM_GAP, NULL, NULL);
}

static const struct method {
    const char *name;
    enum term_kind kind;
    bool has_argument;
} methods[] = {
    {"compareTo", TERM_COMPARE_TO, true},
    {"isGreaterThan", TERM_IS_GREATER_THAN, true},
    {"isLessThan", TERM_IS_LESS_THAN, true},
    {"major", TERM_MAJOR, false},
    {"minor", TERM_MINOR, false},
    {"patch", TERM_PATCH, false},
    {"startsWith", TERM_STARTS_WITH, true},
    {"endsWith", TERM_ENDS_WITH, true},
    {"contains", TERM_CONTAINS, true},
    {"matches", TERM_MATCHES, true},
    {"lowerAscii", TERM_LOWER_ASCII, false},
    {"upperAscii", TERM_UPPER_ASCII, false},
};

static struct term *parse_method(struct parser *parser, struct term *receiver, const char *name)
{
    const struct method *method = NULL;
    for (size_t i = 0; i < COUNT_OF(methods); i++)
        method = text_equal(methods[i].name, name) ? &methods[i] : method;
    /* Before its arguments, which for a macro hold names of their own. */
    if (!method)
        note_gap(parser, "the function ", name);
    struct term *argument = parse_items(parser, ")");
    if (!method || method->has_argument != (argument != NULL) || (argument && argument->next))
        return make_gap(parser, "the function ", name);
    if (argument && method->kind == TERM_MATCHES &&
        (argument->kind != TERM_STRING || !pattern_is_known(argument->text)))
        return make_gap(parser, "a regular expression that is not a simple one", "");
    return make(parser, method->kind, receiver, argument);
}

static bool is_field_of_device(const char *name)
{
    return text_equal(name, "driver") || text_equal(name, "attributes") ||
           text_equal(name, "capacity");
}

static struct term *parse_member(struct parser *parser)
{
    for (struct term *term = parse_primary(parser);;) {
        if (accept(parser, ".")) {
            struct token name = take_name(parser);
            if (term->kind == TERM_DEVICE && !is_field_of_device(name.text))
                note_gap(parser, "device.", name.text);
            term = accept(parser, "(")
                       ? parse_method(parser, term, name.text)
                       : make(parser, TERM_INDEX, term, make_string(parser, name.text));
        } else if (accept(parser, "[")) {
            term = make(parser, TERM_INDEX, term, parse_expression(parser));
            expect(parser, "]");
        } else if (accept(parser, ".?")) {
            take_name(parser);
            term = make_gap(parser, "an optional value", "");
        } else if (accept(parser, "[?")) {
            parse_items(parser, "]");
            term = make_gap(parser, "an optional value", "");
        } else {
            return term;
        }
    }
}

static struct term *parse_unary(struct parser *parser)
{
    size_t nots = 0;
    while (accept(parser, "!"))
        nots++;
    bool is_negative = !nots && accept(parser, "-");
    struct term *term = parse_member(parser);
    if (is_negative && term->kind == TERM_INT)
        return make_number(parser, TERM_INT, -term->number);
    if (is_negative)
        return make_gap(parser, "arithmetic without a plain number", "");
    return nots % 2 ? make(parser, TERM_NOT, term, NULL) : term;
}

enum precedence {
    BINDS_AS_OR,
    BINDS_AS_AND,
    BINDS_AS_RELATION,
    BINDS_AS_SUM,
    BINDS_AS_PRODUCT,
    BINDS_TIGHTEST,
};

static const struct infix {
    const char *word;
    enum precedence precedence;
    enum term_kind kind;
} infixes[] = {
    {"||", BINDS_AS_OR, TERM_OR},           {"&&", BINDS_AS_AND, TERM_AND},
    {"==", BINDS_AS_RELATION, TERM_EQUAL},  {"!=", BINDS_AS_RELATION, TERM_UNEQUAL},
    {"<", BINDS_AS_RELATION, TERM_LESS},    {"<=", BINDS_AS_RELATION, TERM_AT_MOST},
    {">", BINDS_AS_RELATION, TERM_GREATER}, {">=", BINDS_AS_RELATION, TERM_AT_LEAST},
    {"in", BINDS_AS_RELATION, TERM_IN},     {"+", BINDS_AS_SUM, TERM_ADD},
    {"-", BINDS_AS_SUM, TERM_SUBTRACT},     {"*", BINDS_AS_PRODUCT, TERM_MULTIPLY},
    {"/", BINDS_AS_PRODUCT, TERM_DIVIDE},   {"%", BINDS_AS_PRODUCT, TERM_REMAINDER},
};

static const struct infix *accept_infix(struct parser *parser, enum precedence precedence)
{
    for (size_t i = 0; i < COUNT_OF(infixes); i++) {
        if (infixes[i].precedence == precedence && accept(parser, infixes[i].word))
            return &infixes[i];
    }
    return NULL;
}

static struct term *join(struct parser *parser, const struct infix *infix, struct term *left,
                         struct term *right)
{
    /* Only then is it sure to be about whole numbers, and not strings or lists. */
    if (infix->precedence >= BINDS_AS_SUM && left->kind != TERM_INT && right->kind != TERM_INT)
        return make_gap(parser, "arithmetic without a plain number", "");
    bool lists = infix->kind == TERM_IN && right->kind == TERM_LIST;
    parser->loose_lists -= lists;
    return make(parser, lists ? TERM_IN_LIST : infix->kind, left, right);
}

static struct term *parse_infix(struct parser *parser, enum precedence precedence)
{
    if (precedence == BINDS_TIGHTEST)
        return parse_unary(parser);
    struct term *left = parse_infix(parser, precedence + 1);
    for (const struct infix *infix; (infix = accept_infix(parser, precedence));)
        left = join(parser, infix, left, parse_infix(parser, precedence + 1));
    return left;
}

static struct term *parse_expression(struct parser *parser)
{
    if (++parser->nesting > DEEPEST_NESTING)
        give_up(parser, "more than 32 levels of nesting");
    struct term *term = parse_infix(parser, BINDS_AS_OR);
    if (accept(parser, "?")) {
        struct term *if_true = parse_infix(parser, BINDS_AS_OR);
        expect(parser, ":");
        if_true->next = parse_expression(parser);
        term = make(parser, TERM_CHOICE, term, if_true);
    }
    parser->nesting--;
    return term;
}

struct expression *expression_compile(const char *source)
{
    struct expression *expression = NEW(struct expression);
    struct parser parser = {.expression = expression, .at = source};
    if (strlen(source) > LONGEST_SOURCE)
        give_up(&parser, "more than 10240 bytes");
    take(&parser);
    expression->root = parse_expression(&parser);
    if (parser.token.kind != TOKEN_END)
        give_up_on_syntax(&parser);
    if (parser.loose_lists)
        note_gap(&parser, "a list that does not follow `in`", "");
    if (parser.failure) {
        replace_string(&expression->gap, parser.failure);
        expression->root = make(&parser, TERM_GAP, NULL, NULL);
    }
    return expression;
}

void expression_free(struct expression *expression)
{
    ARRAY_EACH (term, &expression->terms) {
        free((*term)->text);
        free(*term);
    }
    ARRAY_FREE(&expression->terms);
    free(expression->gap);
    free(expression);
}

const char *expression_gap(const struct expression *expression)
{
    return expression->gap;
}

size_t expression_terms(const struct expression *expression)
{
    return expression->terms.count;
}
