/* A device selector's error is a sentence, its size is bounded, and `!` turns yes and no round. */
#include "queue/cel/expression.h"
#include "tests/fuzz/fuzz.h"

static struct fact known[] = {
    {INT64_MIN, "d", "i", NULL, FACT_INT},        {1, "d", "b", NULL, FACT_BOOL},
    {0, "d", "s", "H\xc3\xa9", FACT_STRING},      {0, "d", "v", "1.2.3-rc.1", FACT_VERSION},
    {AMOUNT_UNIT, "d", "q", NULL, FACT_QUANTITY},
};

/* Unknown if there is any gap. */
static enum truth truth_of(const char *source)
{
    struct expression *expression = expression_compile(source);
    struct error error = {""};
    enum truth truth = expression_evaluate(
        expression, "d", &(struct facts){.items = known, .count = COUNT_OF(known)}, &error);
    fuzz_explained(truth != TRUTH_ERROR, &error);
    const char *gap = expression_gap(expression);
    if (gap) {
        error_format(&error, "%s", gap);
        HOLDS(*gap && text_equal(error.text, gap));
        truth = TRUTH_UNKNOWN;
    }
    HOLDS(expression_terms(expression) <= (gap ? 1024 : 512));
    expression_free(expression);
    return truth;
}

int fuzz_one(const char *bytes, size_t length)
{
    char *source = xstrndup(bytes, length);
    char *negated = xasprintf("!(%s\n)", source);
    enum truth truth = truth_of(source);
    enum truth opposite = truth_of(negated);
    if (truth != TRUTH_UNKNOWN && opposite != TRUTH_UNKNOWN)
        HOLDS(truth == TRUTH_ERROR ? opposite == TRUTH_ERROR : opposite == !truth);
    free(negated);
    free(source);
    return 0;
}
