#include "base/text.h"
#include "queue/cel/value.h"

const struct fact *facts_find(const struct facts *facts, const char *domain, const char *name,
                              bool is_capacity)
{
    ARRAY_EACH (fact, facts) {
        if ((fact->type == FACT_QUANTITY) == is_capacity &&
            (!name || text_equal(fact->name, name)) && text_equal(fact->domain, domain))
            return fact;
    }
    return NULL;
}

void facts_free(struct facts *facts)
{
    ARRAY_EACH (fact, facts) {
        free(fact->domain);
        free(fact->name);
        free(fact->text);
    }
    ARRAY_FREE(facts);
}

struct scope {
    const char *driver;
    const struct facts *facts;
    const struct value *bound; /* these two are NULL outside cel.bind */
    const struct scope *outer;
};

static struct value evaluate(const struct scope *scope, const struct term *term);

static struct value look_up_in_device(const struct scope *scope, const char *key)
{
    if (text_equal(key, "driver"))
        return value_of(VALUE_STRING, 0, scope->driver);
    if (text_equal(key, "attributes") || text_equal(key, "capacity"))
        return value_of(VALUE_DOMAINS, text_equal(key, "capacity"), NULL);
    return (struct value){.type = VALUE_UNKNOWN};
}

/* A domain that the device lacks is empty, but a name that it lacks is an error. */
static struct value look_up(const struct scope *scope, const struct value *map, const char *key)
{
    static const enum value_type types[] = {[FACT_BOOL] = VALUE_BOOL,
                                            [FACT_INT] = VALUE_INT,
                                            [FACT_STRING] = VALUE_STRING,
                                            [FACT_VERSION] = VALUE_VERSION,
                                            [FACT_QUANTITY] = VALUE_QUANTITY};
    if (map->type == VALUE_DEVICE)
        return look_up_in_device(scope, key);
    if (map->type == VALUE_DOMAINS)
        return value_of(VALUE_DOMAIN, map->number, key);
    const struct fact *fact = facts_find(scope->facts, map->text, key, map->number);
    return fact ? value_of(types[fact->type], fact->number, fact->text)
                : value_error("no such key: %.64s", key);
}

static struct value consult(const struct scope *scope, enum term_kind kind, const struct value *map,
                            const struct value *key)
{
    if (map->type < VALUE_DEVICE)
        return value_mismatch();
    if (key->type != VALUE_STRING)
        return kind == TERM_IN ? value_of_bool(false) : value_mismatch();
    if (kind == TERM_IN && map->type == VALUE_DOMAINS)
        return value_of_bool(facts_find(scope->facts, key->text, NULL, map->number) != NULL);
    struct value found = look_up(scope, map, key->text);
    return kind == TERM_INDEX || found.type == VALUE_UNKNOWN
               ? found
               : value_of_bool(found.type != VALUE_ERROR);
}

static bool has_failed(const struct value *value)
{
    return value->type <= VALUE_ERROR;
}

/* Of two values of which one has failed. What is unknown might have absorbed the error. */
static struct value failure_of(const struct value *a, const struct value *b)
{
    return a->type <= b->type ? *a : *b;
}

static struct value evaluate_strict(const struct scope *scope, const struct term *term)
{
    struct value a = evaluate(scope, term->first);
    struct value b = term->first->next ? evaluate(scope, term->first->next) : a;
    if (has_failed(&a) || has_failed(&b))
        return failure_of(&a, &b);
    if (term->kind == TERM_INDEX || term->kind == TERM_HAS)
        return consult(scope, term->kind, &a, &b);
    return term->kind == TERM_IN ? consult(scope, TERM_IN, &b, &a)
                                 : value_operate(term->kind, &a, &b);
}

static struct value evaluate_truth(const struct scope *scope, const struct term *term)
{
    struct value value = evaluate(scope, term);
    return has_failed(&value) || value.type == VALUE_BOOL ? value : value_mismatch();
}

/* Either side can decide, whatever became of the other. */
static struct value evaluate_junction(const struct scope *scope, const struct term *term)
{
    bool decisive = term->kind == TERM_OR;
    struct value a = evaluate_truth(scope, term->first);
    if (a.type == VALUE_BOOL && a.number == decisive)
        return a;
    struct value b = evaluate_truth(scope, term->first->next);
    return b.type == VALUE_BOOL && b.number == decisive ? b : failure_of(&a, &b);
}

static struct value evaluate_in_list(const struct scope *scope, const struct term *term)
{
    struct value wanted = evaluate(scope, term->first);
    bool found = false;
    for (const struct term *each = term->first->next->first; each; each = each->next) {
        struct value item = evaluate(scope, each);
        if (has_failed(&wanted) || has_failed(&item))
            wanted = failure_of(&wanted, &item);
        else
            found |= value_operate(TERM_EQUAL, &wanted, &item).number != 0;
    }
    return has_failed(&wanted) ? wanted : value_of_bool(found);
}

static struct value evaluate_choice(const struct scope *scope, const struct term *term)
{
    struct value condition = evaluate_truth(scope, term->first);
    const struct term *if_true = term->first->next;
    return has_failed(&condition) ? condition
                                  : evaluate(scope, condition.number ? if_true : if_true->next);
}

static struct value evaluate_bind(const struct scope *scope, const struct term *term)
{
    struct value bound = evaluate(scope, term->first);
    return evaluate(&(struct scope){scope->driver, scope->facts, &bound, scope}, term->first->next);
}

static struct value variable(const struct scope *scope, amount_t distance)
{
    while (scope && distance--)
        scope = scope->outer;
    return scope && scope->bound ? *scope->bound : value_mismatch();
}

static struct value evaluate(const struct scope *scope, const struct term *term)
{
    static const enum value_type plain[] = {
        [TERM_GAP] = VALUE_UNKNOWN,       [TERM_BOOL] = VALUE_BOOL,
        [TERM_INT] = VALUE_INT,           [TERM_STRING] = VALUE_STRING,
        [TERM_QUANTITY] = VALUE_QUANTITY, [TERM_DEVICE] = VALUE_DEVICE,
        [TERM_LIST] = VALUE_UNKNOWN,
    };
    switch (term->kind) {
    case TERM_VARIABLE:
        return variable(scope, term->number);
    case TERM_BIND:
        return evaluate_bind(scope, term);
    case TERM_CHOICE:
        return evaluate_choice(scope, term);
    case TERM_OR:
    case TERM_AND:
        return evaluate_junction(scope, term);
    case TERM_IN_LIST:
        return evaluate_in_list(scope, term);
    default:
        return term->kind < COUNT_OF(plain) ? value_of(plain[term->kind], term->number, term->text)
                                            : evaluate_strict(scope, term);
    }
}

enum truth expression_evaluate(const struct expression *expression, const char *driver,
                               const struct facts *facts, struct error *error)
{
    struct value value =
        evaluate_truth(&(struct scope){.driver = driver, .facts = facts}, expression->root);
    if (value.type == VALUE_BOOL)
        return value.number ? TRUTH_YES : TRUTH_NO;
    if (value.type == VALUE_UNKNOWN)
        return TRUTH_UNKNOWN;
    char *message = text_message(value.text, sizeof value.text);
    error_format(error, "%s", message);
    free(message);
    return TRUTH_ERROR;
}
