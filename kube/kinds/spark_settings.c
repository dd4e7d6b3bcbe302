#include "kube/kinds/spark_settings.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "kube/json.h"

#define JVM_OVERHEAD_FACTOR 0.1
#define OTHER_OVERHEAD_FACTOR 0.4 /* Python and R keep their data outside the heap */

enum {
    MEBIBYTE_BITS = 20,
    DEFAULT_HEAP = 1024,
    LEAST_OVERHEAD = 384,
    MOST_OVERHEAD_FACTOR = 1000,
};

struct cursor spark_property(const struct spark_side *side, const char *prefix, const char *suffix)
{
    char *name = suffix ? xasprintf("%s.%s.%s", prefix, side->role, suffix) : xstrdup(prefix);
    struct cursor property = {0};
    bool found = false;
    while (!found && cursor_next_member(side->conf, &property))
        found = text_equal(property.key, name);
    free(name);
    return found ? property : (struct cursor){.error = side->conf->error};
}

struct cursor spark_setting(const struct cursor *parent, const char *path, struct cursor property)
{
    struct cursor own = cursor_at(parent, path);
    return own.value ? own : property;
}

/* Returns what follows the digits, or NULL if there are none. Too large a number is the largest. */
static const char *read_digits(const char *text, int64_t *number)
{
    text += strspn(text, " ");
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end;
    *number = strtoll(text, &end, 10);
    return end;
}

int64_t spark_count(struct cursor setting, int64_t fallback)
{
    if (!json_is_string(setting.value))
        return cursor_integer(&setting, "", 0, INT32_MAX, fallback);
    int64_t count;
    const char *rest = read_digits(json_string_value(setting.value), &count);
    if (rest && !rest[strspn(rest, " ")] && count <= INT32_MAX)
        return count;
    cursor_complain(&setting, "must be a whole number from 0 to %d", INT32_MAX);
    return fallback;
}

bool spark_flag(struct cursor property)
{
    const char *text = cursor_text(&property, "", "false");
    if (strcasecmp(text, "true") != 0 && strcasecmp(text, "false") != 0)
        cursor_complain(&property, "must be \"true\" or \"false\"");
    return strcasecmp(text, "true") == 0;
}

/* The unit as a power of two, or -1. All are binary, however they are spelled. */
static int unit_bits(const char *unit)
{
    static const char letters[] = "bkmgtp";
    const char *letter = strchr(letters, tolower((unsigned char)*unit++));
    if (!letter)
        return -1;
    if (letter != letters) {
        unit += tolower((unsigned char)*unit) == 'i';
        unit += tolower((unsigned char)*unit) == 'b';
    }
    return unit[strspn(unit, " ")] ? -1 : 10 * (int)(letter - letters);
}

static int64_t read_size(struct cursor setting, int plain_bits, int64_t fallback)
{
    const char *text = cursor_text(&setting, "", NULL);
    if (!text)
        return fallback;
    int64_t number = 0;
    const char *unit = read_digits(text, &number);
    int bits = -1;
    if (unit)
        bits = unit[strspn(unit, " ")] ? unit_bits(unit) : plain_bits;
    if (bits >= 0 && number < INT64_MAX >> bits)
        return (number << bits) >> MEBIBYTE_BITS;
    cursor_complain(&setting, "\"%.40s\" is not a size that Spark reads, such as 512m or 4g", text);
    return fallback;
}

int64_t spark_mebibytes(struct cursor setting, int64_t fallback)
{
    return read_size(setting, MEBIBYTE_BITS, fallback);
}

static double read_factor(struct cursor setting, double fallback)
{
    const char *text = cursor_text(&setting, "", NULL);
    if (!text)
        return fallback;
    char *end;
    double factor = strtod(text, &end);
    if (!*end && factor >= 0 && factor <= MOST_OVERHEAD_FACTOR)
        return factor;
    cursor_complain(&setting, "\"%.40s\" is not a fraction such as 0.2", text);
    return fallback;
}

/* spark-submit goes by the file's name. The type stands in if there is no file. */
static bool is_written_in(const struct spark_side *side, const char *type, const char *extension)
{
    const char *file = cursor_text(side->spec, "mainApplicationFile", NULL);
    return file ? text_equal(strrchr(file, '.'), extension)
                : field_is(side->spec->value, "type", type);
}

static double overhead_factor(const struct spark_side *side)
{
    bool is_jvm = !is_written_in(side, "Python", ".py") && !is_written_in(side, "R", ".R") &&
                  !is_written_in(side, "R", ".r");
    /* The one field that is passed before spec.sparkConf, and so gives way to it. */
    double factor = read_factor(cursor_at(side->spec, "memoryOverheadFactor"),
                                is_jvm ? JVM_OVERHEAD_FACTOR : OTHER_OVERHEAD_FACTOR);
    factor =
        read_factor(spark_property(side, "spark.kubernetes.memoryOverheadFactor", NULL), factor);
    return read_factor(spark_property(side, "spark", "memoryOverheadFactor"), factor);
}

static int64_t executor_extras(const struct spark_side *side)
{
    int64_t extras = 0;
    if (spark_flag(spark_property(side, "spark.memory.offHeap.enabled", NULL)))
        extras += read_size(spark_property(side, "spark.memory.offHeap.size", NULL), 0, 0);
    if (is_written_in(side, "Python", ".py"))
        extras += spark_mebibytes(spark_property(side, "spark", "pyspark.memory"), 0);
    return extras;
}

int64_t spark_pod_memory(const struct spark_side *side)
{
    int64_t heap = spark_mebibytes(
        spark_setting(side->own, "memory", spark_property(side, "spark", "memory")), DEFAULT_HEAP);
    int64_t least =
        spark_mebibytes(spark_property(side, "spark", "minMemoryOverhead"), LEAST_OVERHEAD);
    int64_t share = (int64_t)(overhead_factor(side) * (double)heap);
    int64_t overhead = spark_mebibytes(
        spark_setting(side->own, "memoryOverhead", spark_property(side, "spark", "memoryOverhead")),
        MAX_OF(share, least));
    return heap + overhead + (text_equal(side->role, "executor") ? executor_extras(side) : 0);
}
