/* The command line, in kubectl's spellings. Flags may stand anywhere. */
#ifndef MUSTER_CLI_ARGUMENTS_H
#define MUSTER_CLI_ARGUMENTS_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

enum output_format {
    OUTPUT_TEXT,
    OUTPUT_WIDE,
    OUTPUT_JSON,
    OUTPUT_YAML,
};

static inline bool output_is_data(enum output_format format)
{
    return format == OUTPUT_JSON || format == OUTPUT_YAML;
}

/* To add a flag for one command: a name here, a row in arguments.c, and its bit in the command. */
enum flag_id {
    FLAG_NAMESPACE,
    FLAG_ALL_NAMESPACES,
    FLAG_OUTPUT,
    FLAG_KUBECONFIG,
    FLAG_CONTEXT,
    FLAG_HELP,
    FLAG_VERSION,
    /* Every command takes those above, and only those below that it lists. */
    FLAG_FILENAME,
    FLAG_SNAPSHOT,
    FLAG_SCHEDULER_CONFIG,
    FLAG_MEMBERS,
    FLAG_GPUS,
    FLAG_CPU,
    FLAG_MEMORY,
    FLAG_RESOURCE,
    FLAG_SELECTOR,
    FLAG_TOLERATE,
    FLAG_TRACE,
    FLAG_NODES,
    FLAG_GPUS_PER_NODE,
    FLAG_RUNTIMES,
    FLAG_ORDERING,
    FLAG_HALF_LIFE,
    FLAG_MIN_RUN_TIME,
    FLAG_WIDEN_AFTER,
    FLAG_DEFRAGMENT,
    FLAG_ESTIMATES,
    FLAG_REPORT,
};

#define FLAG_BIT(id) (UINT64_C(1) << (id))
#define COMMON_FLAGS (FLAG_BIT(FLAG_VERSION + 1) - 1)

struct flag {
    enum flag_id id;
    char letter; /* 0 if it has none */
    const char *name;
    const char *value; /* what help calls its value: "FILE", "FILE..." for several, NULL for none */
    const char *summary;
};

/* Ends with a NULL name. */
extern const struct flag flags[];

/* One use of a command's own flag. A switch is listed only if it is on, with the value "true". */
struct option_given {
    const struct flag *flag;
    const char *value;
};

/* The strings are borrowed from the command line, and NULL if not given. */
struct arguments {
    const char *command;
    ARRAY(const char *) operands;
    const char *kubeconfig;
    const char *context;
    const char *ns;
    bool all_namespaces;
    enum output_format output;
    bool help;
    bool version;
    ARRAY(struct option_given) options; /* in the order given, repeats included */
};

/* The last value given to one of the command's own flags, or NULL. */
const char *arguments_value(const struct arguments *arguments, enum flag_id id);

/* `words` ends with NULL, and lacks the program's name. Free the arguments either way. */
bool arguments_parse(const char *const *words, struct arguments *arguments, struct error *error);
void arguments_free(struct arguments *arguments);

#endif
