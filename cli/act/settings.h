/* The flags that stand for annotations. */
#ifndef MUSTER_CLI_ACT_SETTINGS_H
#define MUSTER_CLI_ACT_SETTINGS_H

#include <jansson.h>

#include "cli/arguments.h"
#include "kube/names.h"

#define ANNOTATION_HOLD MUSTER_PREFIX "hold"

extern const struct flag priority_class_flag;
extern const struct flag runtime_flag;
extern const struct flag after_flag;
extern const struct flag hold_flag;

/*
 * The annotations that the flags ask for, with null for an empty value. NULL if the annotations'
 * own reader refuses one, or if any word of the command line is not UTF-8. The caller owns it.
 */
json_t *settings_read(const struct arguments *arguments, struct error *error);

#endif
