/* The command line, in kubectl's spellings. Flags may stand anywhere before `--`. */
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
    OUTPUT_OWN, /* one that the command adds, such as csv */
};

static inline bool output_is_data(enum output_format format)
{
    return format == OUTPUT_JSON || format == OUTPUT_YAML;
}

/* What a shell offers for a flag's value or an operand. */
enum completion {
    COMPLETE_NOTHING,
    COMPLETE_FILES,
    COMPLETE_JOBS,
    COMPLETE_NAMESPACES,
    COMPLETE_CONTEXTS,
    COMPLETE_PRIORITY_CLASSES,
    COMPLETE_COMMANDS,
    COMPLETE_FORMATS,
};

/* A list that ends with NULL, for an initializer. */
#define FLAGS(...) ((const struct flag *const[]){__VA_ARGS__, NULL})
#define CHOICES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* A command defines its flags in its own file, and knows each by its address. */
struct flag {
    const char *name;
    const char *value; /* what help calls its value: "FILE", "FILE..." for several, NULL for none */
    const char *summary;
    char letter; /* 0 if it has none */
    enum completion completes;
    const char *const *choices; /* words that a shell offers; the command checks the value */
    const char *implied; /* if set, the bare flag has this value, and another comes only after = */
};

/* Those that every command takes. Ends with NULL. */
extern const struct flag *const common_flags[];

/* For the commands that list them. */
extern const struct flag filename_flag;          /* -f FILE... */
extern const struct flag workload_selector_flag; /* -l SELECTOR */

/* What one command adds to the common syntax. Each list ends with NULL, and may be NULL. */
struct syntax {
    const struct flag *const *flags;
    const char *const *formats;
};

/* One use of a command's own flag. A switch is listed only if it is on, with the value "true". */
struct option_given {
    const struct flag *flag;
    const char *value;
};

/* The strings are borrowed from the command line, and NULL if not given. */
struct arguments {
    const char *command;
    ARRAY(const char *) operands;
    size_t after_dashes; /* how many of the operands, the last ones, follow `--` */
    const char *kubeconfig;
    const char *context;
    const char *ns;
    bool all_namespaces;
    enum output_format output;
    const char *own_format; /* with OUTPUT_OWN */
    bool help;
    bool version;
    ARRAY(struct option_given) options; /* in the order given, repeats included */
};

/* The last value given to one of the command's own flags, or NULL. */
const char *arguments_value(const struct arguments *arguments, const struct flag *flag);

/*
 * `words` ends with NULL, and lacks the program's name. On failure the arguments hold what stood
 * before the mistake. Free them either way.
 */
bool arguments_parse(const char *const *words, const struct syntax *syntax,
                     struct arguments *arguments, struct error *error);
void arguments_free(struct arguments *arguments);

/* The flag that "--name", "--name=value" or "-n" stands for, or NULL. */
const struct flag *syntax_find_flag(const struct syntax *syntax, const char *word);

/* Every format that -o takes. Free the strings. */
struct strings syntax_formats(const struct syntax *syntax);

#endif
