/* The words and the JSON that several commands use for the same thing. */
#ifndef MUSTER_CLI_PRESENT_H
#define MUSTER_CLI_PRESENT_H

#include "cli/console.h"
#include "cli/view.h"

/* One item of `muster status -o json`. Every key is always there. */
json_t *present_row_json(const struct row *row);

/* The same keys for a workload that is in no queue; its state is null. */
json_t *present_bystander_json(const struct bystander *bystander);

/* What follows its name: "is not queued", "has finished: it succeeded". */
const char *present_bystander(const struct bystander *bystander);

/* To the second below a minute, then to the minute: 45s, 12m, 3h20m. */
struct time_text present_age(instant_t since, instant_t now);

/* In the local time zone, with as much of the date as `now` leaves open: 13:30, Tue 09:00. */
struct time_text present_time(instant_t instant, instant_t now);

/* The string, or null for 0. */
json_t *instant_or_null(instant_t instant);

/* An array of strings that are safe to show. */
json_t *present_names_json(const struct strings *names);

/* Null if the check was not made. */
json_t *present_check_json(const struct check *check);

/* The first few names, and how many more: "a, b, c and 12 more". The caller frees it. */
char *present_names(const struct strings *names);

/* "data 2s old", or "" if nothing was ever published. While musterd is up, silence is news too. */
struct time_text present_data_age(const struct view *view);

/* The part of a GPU's model that people say: H100 for NVIDIA-H100-80GB-HBM3. The caller frees it.
 */
char *present_gpu_model(const char *model);

/* The model that its pods ask for, shortened likewise; NULL if they name none, or several. */
char *present_row_model(const struct row *row);

enum style present_state_style(enum gang_state state);

/* Whether musterd is down, and what the data lacks: as lines of text, or as warnings beside JSON or
 * YAML. */
void present_freshness(const struct view *view, enum output_format format, struct console *console);

/* Whether musterd is down, and the warnings: as text below a table, else on standard error. */
void present_caveats(const struct view *view, enum output_format format, struct console *console);

/* The same, and below a table also how old the data is, given its last change. */
void present_age_of_data(const struct view *view, instant_t changed, enum output_format format,
                         struct console *console);

#endif
