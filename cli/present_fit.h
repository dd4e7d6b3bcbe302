/* The words and the JSON that `fit` and `capacity` share. */
#ifndef MUSTER_CLI_PRESENT_FIT_H
#define MUSTER_CLI_PRESENT_FIT_H

#include "cli/picture.h"
#include "queue/what_if.h"

/* "2 pods, 16 GPUs, 8 CPUs". The caller frees it. */
char *present_size(uint32_t members, const struct resources *resources);

/* One indented line: "  Quota   ok     fits every ResourceQuota". `mark` may be "". */
void present_fact(struct console *console, const char *label, const char *mark, const char *detail);

/* The Quota and Nodes lines. */
void present_checks(struct console *console, const struct obstacle *obstacle,
                    const struct picture *picture);

/* The Where line, which is cut short unless the output is wide. */
void present_places(struct console *console, const struct node_shares *nodes,
                    enum output_format format);

/* Adds reason, message, checks, nodes and unverified. */
void present_outcome_json(json_t *json, const struct obstacle *obstacle,
                          const struct node_shares *nodes, const char *unverified);

#endif
