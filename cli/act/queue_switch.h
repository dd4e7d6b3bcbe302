/* `muster pause` and `muster resume`. */
#ifndef MUSTER_CLI_ACT_QUEUE_SWITCH_H
#define MUSTER_CLI_ACT_QUEUE_SWITCH_H

#include "cli/act/act.h"

extern const struct flag namespace_selector_flag;

#define TAKES_QUEUES                                                                               \
    .section = SECTION_ADMINISTERING, .operands = "[NAMESPACE...]", .most_operands = SIZE_MAX,     \
    .completes = COMPLETE_NAMESPACES

enum exit_code queue_switch(bool paused, const struct arguments *arguments,
                            struct console *console);

#endif
