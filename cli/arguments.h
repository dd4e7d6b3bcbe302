/* The command line, in kubectl's spellings. Flags may stand anywhere. */
#ifndef MUSTER_CLI_ARGUMENTS_H
#define MUSTER_CLI_ARGUMENTS_H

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
};

enum flag_id {
    FLAG_NAMESPACE,
    FLAG_ALL_NAMESPACES,
    FLAG_OUTPUT,
    FLAG_KUBECONFIG,
    FLAG_CONTEXT,
    FLAG_HELP,
    FLAG_VERSION,
};

struct flag {
    enum flag_id id;
    char letter; /* 0 if it has none */
    const char *name;
    const char *value; /* what help calls its value; NULL for a switch */
    const char *summary;
};

/* Ends with a NULL name. */
extern const struct flag flags[];

/* `words` ends with NULL, and lacks the program's name. Free the arguments either way. */
bool arguments_parse(const char *const *words, struct arguments *arguments, struct error *error);
void arguments_free(struct arguments *arguments);

#endif
