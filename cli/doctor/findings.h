/* What `muster doctor` has found, and how it is shown. */
#ifndef MUSTER_CLI_DOCTOR_FINDINGS_H
#define MUSTER_CLI_DOCTOR_FINDINGS_H

#include "cli/console.h"

enum finding_result {
    FINDING_OK,
    FINDING_WARNING,
    FINDING_FAULT,
    FINDING_NOT_CHECKED,
};

struct finding {
    const char *check; /* static; the names are part of the JSON output */
    enum finding_result result;
    char *message;
    char *advice; /* how to mend it; may be NULL */
};

struct findings {
    ARRAY_FIELDS(struct finding);
    const char *check; /* of those that are added next */
};

void findings_add(struct findings *findings, enum finding_result result, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* For the one that was added last. */
void findings_advise(struct findings *findings, const char *format, ...) PRINTF_LIKE(2, 3);

size_t findings_count(const struct findings *findings, enum finding_result result);
void findings_print(const struct findings *findings, enum output_format format,
                    struct console *console);
void findings_free(struct findings *findings);

#endif
