#include "cli/target.h"

#include <fnmatch.h>
#include <strings.h>

#include "base/spelling.h"

const struct workload_kind *target_kind_in(const char *operand)
{
    char *word = xstrndup(operand, strcspn(operand, "./"));
    const struct workload_kind *found = NULL;
    for (size_t i = 0; i < workload_kind_count() && !found; i++) {
        const struct workload_kind *kind = workload_kind_at(i);
        if (!strcasecmp(word, kind->name) || !strcasecmp(word, kind->plural))
            found = kind;
    }
    free(word);
    return found;
}

const char *target_name_in(const char *operand)
{
    const char *slash = strchr(operand, '/');
    return slash ? slash + 1 : operand;
}

bool target_parse(const char *operand, struct target *target, struct console *console)
{
    const char *slash = strchr(operand, '/');
    *target = (struct target){slash ? target_kind_in(operand) : NULL, target_name_in(operand)};
    if (*target->name && (!slash || target->kind))
        return true;
    console_warn(console, "\"%s\" is not NAME or KIND/NAME; a namespace goes after -n", operand);
    return false;
}

bool targets_parse(const struct arguments *arguments, struct targets *targets,
                   struct console *console)
{
    *targets = (struct targets){0};
    ARRAY_EACH (operand, &arguments->operands) {
        if (!target_parse(*operand, ARRAY_ADD(targets), console))
            return false;
    }
    return true;
}

bool is_pattern(const char *name)
{
    return strpbrk(name, "*?[") != NULL;
}

bool target_matches(const struct target *target, const char *kind, const char *name)
{
    return name && fnmatch(target->name, name, 0) == 0 &&
           (!target->kind || text_equal(target->kind->name, kind));
}

bool target_matches_row(const struct target *target, const struct row *row)
{
    if (target_matches(target, row->gang.kind, row->gang.name) ||
        target_matches(target, row->gang.kind, row->replica_of))
        return true;
    for (size_t i = 0; row->roster && i < row->roster->pieces.count; i++) {
        const struct workload *member = &row->roster->pieces.items[i].workload;
        if (!member->outcome && target_matches(target, member->kind, member->name))
            return true;
    }
    return false;
}

const struct bystander *target_bystander(const struct target *target, const struct view *view)
{
    ARRAY_EACH (bystander, &view->bystanders) {
        if (target_matches(target, bystander->kind, bystander->name))
            return bystander;
    }
    return NULL;
}

void target_warn_missing(const struct target *target, const struct view *view,
                         struct console *console)
{
    struct spelling spelling = {.typed = target->name};
    ARRAY_EACH (row, &view->rows)
        spelling_offer(&spelling, row->gang.name);
    ARRAY_EACH (bystander, &view->bystanders)
        spelling_offer(&spelling, bystander->name);

    struct text line = {0};
    text_printf(&line, "no %s named \"%s\" in ",
                view->refused_kinds.count ? "visible workload" : "workload", target->name);
    if (view->ns)
        text_printf(&line, "namespace %s", view->ns);
    else
        text_add(&line, "any namespace");
    if (spelling.nearest)
        text_printf(&line, "; did you mean %s?", spelling.nearest);
    console_warn(console, "%s", text_string(&line));
    text_free(&line);
}
