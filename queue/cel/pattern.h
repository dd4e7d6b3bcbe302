/*
 * Simple regular expressions, with RE2's meaning: ASCII letters, `.`, classes, \d \s \w, `^`, `$`,
 * `|`, groups, `?`, a leading (?i), and `*` and `+` after anything but a group. The time is linear
 * in the pattern, which cannot be said of the C library's, and tenants write these.
 */
#ifndef MUSTER_QUEUE_CEL_PATTERN_H
#define MUSTER_QUEUE_CEL_PATTERN_H

#include <stdbool.h>

/* Neither string may be longer than LONGEST_STRING. */
bool pattern_is_known(const char *pattern);

/* Whether a known pattern matches some part of the text. */
bool pattern_finds(const char *pattern, const char *text);

#endif
