/* Input at each limit works. Past it, it is refused by name, in a process of bounded size. */
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kube/api/scan.h"
#include "kube/file.h"
#include "kube/json.h"
#include "kube/yaml.h"
#include "tests/unit/admission.h"
#include "tests/unit/json_literal.h"
#include "tests/unit/unit.h"

#define MIB ((size_t)1 << 20)

/* ASan keeps what was freed, and its realloc always copies. */
#ifdef __SANITIZE_ADDRESS__
#define OVERHEAD 4
#else
#define OVERHEAD 1
#endif

static void repeat(struct text *text, const char *part, size_t times)
{
    while (times--)
        text_add(text, part);
}

static bool read_and_free(struct text *text, struct error *error)
{
    json_t *documents = yaml_read_text(text->bytes, text->length, error);
    bool ok = documents != NULL;
    json_decref(documents);
    text_free(text);
    return ok;
}

static bool nest(const char *start, size_t levels, struct error *error)
{
    struct text text = {0};
    text_add(&text, start);
    repeat(&text, "[", levels);
    repeat(&text, "]", levels);
    return read_and_free(&text, error);
}

static bool nest_json(size_t levels, struct error *error)
{
    return nest("", levels, error);
}

static bool nest_yaml(size_t levels, struct error *error)
{
    return nest("- ", levels - 1, error);
}

static bool nest_aliases(size_t levels, struct error *error)
{
    struct text text = {0};
    text_add(&text, "- &2 []\n");
    for (size_t level = 3; level <= levels; level++)
        text_printf(&text, "- &%zu [*%zu]\n", level, level - 1);
    return read_and_free(&text, error);
}

static bool copy_mebibytes(size_t copies, struct error *error)
{
    struct text text = {0};
    text_printf(&text, "- &a \"%*s\"\n", (int)MIB - 1000, "");
    repeat(&text, "- *a\n", copies);
    return read_and_free(&text, error);
}

static bool multiply_tenfold(size_t times, struct error *error)
{
    struct text text = {0};
    text_add(&text, "- &0 {}\n");
    for (size_t i = 0; i < times; i++) {
        text_printf(&text, "- &%zu [", i + 1);
        for (int copy = 0; copy < 10; copy++)
            text_printf(&text, "*%zu, ", i);
        text_add(&text, "]\n");
    }
    return read_and_free(&text, error);
}

static ssize_t supply(void *context, char *bytes, size_t length)
{
    size_t *left = context;
    length = MIN_OF(length, *left);
    *left -= length;
    memset(bytes, ' ', length);
    return (ssize_t)length;
}

static bool read_file(size_t size, struct error *error)
{
    FILE *file = fopencookie(&size, "r", (cookie_io_functions_t){.read = supply});
    struct text content = {0};
    bool ok = kube_read_stream(file, "input", &content, error);
    text_free(&content);
    fclose(file);
    return ok;
}

static bool accept_event(struct span object, void *context, struct error *error)
{
    (void)object;
    (void)context;
    (void)error;
    return true;
}

static bool watch_event(size_t size, struct error *error)
{
    struct framer framer = {.found = accept_event};
    char piece[16384];
    bool ok = framer_feed(&framer, "{", 1, error);
    for (size_t left = size - 2; ok && left;)
        ok = framer_feed(&framer, piece, (size_t)supply(&left, piece, sizeof piece), error);
    ok = ok && framer_feed(&framer, "}", 1, error);
    framer_reset(&framer);
    return ok;
}

static json_t *job_set(size_t roles)
{
    json_t *object = json_literal("{'kind':'JobSet','apiVersion':'jobset.x-k8s.io/v1alpha2',"
                                  "'spec':{'replicatedJobs':[]}}");
    for (size_t i = 0; i < roles; i++)
        json_array_append_new(field(object, "spec.replicatedJobs"),
                              json_pack("{so s{s{s{s{}}}}}", "name", json_sprintf("role-%zu", i),
                                        "template", "spec", "template", "spec"));
    return object;
}

/* Takes both objects. */
static bool submit(json_t *object, json_t *old, struct error *error)
{
    json_t *answer = ask_webhook(&(struct review_terms){.queues_all = true}, "ml", object, old);
    bool allowed = field_true(answer, "response.allowed") ||
                   FAIL(error, "%s", field_text(answer, "response.status.message"));
    json_decref(answer);
    json_decref(object);
    json_decref(old);
    return allowed;
}

static bool create_roles(size_t roles, struct error *error)
{
    return submit(job_set(roles), NULL, error);
}

static bool add_roles(size_t roles, struct error *error)
{
    json_t *old = job_set(1000);
    object_annotate(old, "muster.dev/submitted", "2026-01-01T00:00:00Z");
    return submit(job_set(roles), old, error);
}

static const struct limit {
    const char *name;
    bool (*try)(size_t size, struct error *error);
    size_t most;
    size_t too_much;
    const char *refusal;
    size_t peak_mib;
} limits[] = {
    {"nested JSON", nest_json, 200, 201, "the limit is 200 levels", 16},
    {"nested YAML", nest_yaml, 200, 201, "the limit is 200 levels", 16},
    {"endless nesting", nest_json, 1, 1000000, "the limit is 200 levels", 24},
    {"nested aliases", nest_aliases, 200, 201, "the limit is 200 levels", 24},
    {"long aliases", copy_mebibytes, 64, 65, "the limit is 64 MiB", 96},
    {"aliases of aliases", multiply_tenfold, 4, 30, "the limit is 64 MiB", 96},
    {"a file", read_file, 256 * MIB, SIZE_MAX, "input is larger than 256 MiB", 300},
    {"a watch event", watch_event, 32 * MIB, SIZE_MAX, "larger than 32 MiB", 80},
    {"roles at creation", create_roles, 1000, 1001, "may have at most 1000", 32},
    {"roles in an update", add_roles, 1000, 1001, "may have at most 1000", 32},
};

static bool holds(const struct limit *limit)
{
    struct error error = {"one too large was accepted"};
    if (limit->try(limit->most, &error) && !limit->try(limit->too_much, &error) &&
        strstr(error.text, limit->refusal))
        return true;
    print_error("%s\n", error.text);
    return false;
}

TEST(each_limit_is_named_and_keeps_memory_and_work_bounded)
{
    for (const struct limit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
        pid_t child = fork();
        if (child == 0) {
            setrlimit(RLIMIT_CPU, &(struct rlimit){20, 20});
            _exit(holds(limit) ? 0 : 1);
        }
        int status;
        struct rusage usage;
        require(wait4(child, &status, 0, &usage) == child);
        if (status != 0 || (size_t)usage.ru_maxrss / 1024 > limit->peak_mib * OVERHEAD)
            fail_now("%s: status %d, peak %ld MiB", limit->name, status, usage.ru_maxrss / 1024);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_is_named_and_keeps_memory_and_work_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
