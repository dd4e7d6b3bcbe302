/*
 * Bare pods of one shape share a role; any other piece brings its own. Pieces are kept in order of
 * arrival. A name can be used again, so each piece that has ended is counted once, for the gang
 * that it ran with, and is spent from then on.
 */
#include "queue/objects/roster.h"

#include "queue/objects/checks.h"

char *roster_uid(const char *ns, const char *gang)
{
    return xasprintf("%s/gang:%s", ns, gang);
}

static struct piece *roster_find(const struct roster *roster, const char *uid)
{
    ARRAY_EACH (piece, &roster->pieces) {
        if (text_equal(piece->workload.uid, uid))
            return piece;
    }
    return NULL;
}

static int compare_arrival(const struct workload *a, const struct workload *b)
{
    return rank_compare(&(struct rank){0, a->submitted, a->name, a->uid},
                        &(struct rank){0, b->submitted, b->name, b->uid});
}

void roster_put(struct roster *roster, struct workload *workload)
{
    struct piece *known = roster_find(roster, workload->uid);
    if (known) {
        workload_free(&known->workload);
        known->workload = *workload;
        known->is_gone = false;
    } else {
        size_t place = roster->pieces.count;
        while (place && compare_arrival(&roster->pieces.items[place - 1].workload, workload) > 0)
            place--;
        ARRAY_INSERT(&roster->pieces, place, (struct piece){.workload = *workload});
    }
    *workload = (struct workload){0};
}

void roster_remove(struct roster *roster, const char *uid)
{
    struct piece *piece = roster_find(roster, uid);
    if (!piece)
        return;
    piece->is_gone = true;
    if (piece->workload.outcome == OUTCOME_NONE)
        piece->workload.outcome = OUTCOME_DELETED;
}

static bool is_living(const struct piece *piece)
{
    return piece->workload.outcome == OUTCOME_NONE;
}

static bool is_bare(const struct piece *piece)
{
    return piece->workload.restraint == RESTRAINT_BARE;
}

/* How many pods it counts for, however many of them are done. */
static uint32_t weight_of(const struct piece *piece)
{
    uint64_t pods = 0;
    ARRAY_EACH (role, &piece->workload.roles)
        pods += role_members(role, 0) - MIN_OF(role_members(role, 0), role->spare);
    return (uint32_t)MIN_OF(pods, INT32_MAX);
}

static uint32_t add_capped(uint32_t a, uint32_t b)
{
    return a + MIN_OF(b, UINT32_MAX - a);
}

/* The first living piece that states a size; if none lives, the latest that does. */
static const struct piece *find_size_giver(const struct roster *roster)
{
    const struct piece *latest = NULL;
    bool any_living = false;
    ARRAY_EACH (piece, &roster->pieces) {
        if (piece->workload.options.gang_size && is_living(piece))
            return piece;
        latest = piece->workload.options.gang_size ? piece : latest;
        any_living |= is_living(piece);
    }
    return any_living ? NULL : latest;
}

/* Pieces that were admitted before this time ran with an earlier gang of the same name. */
static instant_t find_beginning(const struct roster *roster)
{
    instant_t first_living = roster->began ? roster->began : INSTANT_NEVER;
    instant_t last_admitted = 0;
    ARRAY_EACH (piece, &roster->pieces) {
        const struct workload *workload = &piece->workload;
        last_admitted = MAX_OF(last_admitted, workload->admitted);
        if (is_living(piece))
            first_living = MIN_OF(first_living, workload->submitted);
        bool is_stopping = workload->outcome == OUTCOME_DELETED && !piece->is_gone;
        if ((is_living(piece) || is_stopping) && workload->admitted)
            first_living = MIN_OF(first_living, workload->admitted);
    }
    return first_living == INSTANT_NEVER ? last_admitted : first_living;
}

/* Those that ended unseen are told by their stamps. A whole set of them was an earlier gang. */
static void count_unseen_endings(struct roster *roster, bool any_living)
{
    instant_t beginning = find_beginning(roster);
    uint32_t succeeded = 0;
    bool failed = false;
    ARRAY_EACH (piece, &roster->pieces) {
        const struct workload *workload = &piece->workload;
        if (is_living(piece) || piece->membership != MEMBERSHIP_SURPLUS)
            continue;
        piece->membership = MEMBERSHIP_SPENT;
        if (!workload->admitted || workload->admitted < beginning)
            continue;
        succeeded =
            add_capped(succeeded, workload->outcome == OUTCOME_SUCCEEDED ? weight_of(piece) : 0);
        failed |= workload->outcome == OUTCOME_FAILED;
    }
    roster->follows_a_success = any_living && succeeded && succeeded >= roster->size;
    if (roster->follows_a_success)
        return;
    roster->succeeded = add_capped(roster->succeeded, succeeded);
    roster->any_failed |= failed;
}

/* A bare pod that did not succeed leaves a vacancy. Any other piece takes its roles with it. */
static void retire(struct roster *roster, struct piece *piece, struct workload *sum)
{
    bool succeeded = piece->workload.outcome == OUTCOME_SUCCEEDED;
    piece->membership = MEMBERSHIP_SPENT;
    roster->succeeded = add_capped(roster->succeeded, succeeded ? weight_of(piece) : 0);
    roster->any_failed |= piece->workload.outcome == OUTCOME_FAILED;
    for (size_t i = piece->role; i < MIN_OF(piece->role + piece->role_count, sum->roles.count);
         i++) {
        struct role_info *role = &sum->roles.items[i];
        role->counts_down = true;
        if (is_bare(piece))
            role->succeeded += succeeded;
        else
            role->completions = 0;
    }
}

static bool ask_the_same(const struct pod_spec *a, const struct pod_spec *b)
{
    struct resources of_a = pod_requests(&a->resources);
    struct resources of_b = pod_requests(&b->resources);
    bool same = resources_equal(&of_a, &of_b);
    resources_free(&of_a);
    resources_free(&of_b);
    return same;
}

/* One call of roster_add_up. */
struct adding {
    struct roster *roster;
    struct workload sum;
    ARRAY(uint32_t) filled; /* by role: its living bare pods */
    bool is_admitted;
    bool is_open; /* its size is only a minimum */
};

static bool has_vacancy(const struct adding *adding, size_t index)
{
    const struct role_info *role = &adding->sum.roles.items[index];
    return adding->filled.items[index] + role->succeeded < role->completions;
}

/* A pod that has been released may have been pinned, so then only its requests tell its role. */
static size_t find_bare_role(const struct adding *adding, const struct piece *piece)
{
    const struct pod_spec *spec = piece->workload.roles.items[0].spec;
    size_t best = adding->sum.roles.count;
    int best_match = 0;
    for (size_t i = 0; i < adding->sum.roles.count; i++) {
        const struct role_info *role = &adding->sum.roles.items[i];
        if (!role->is_bare)
            continue;
        bool is_vacant = has_vacancy(adding, i);
        int match = 0;
        if (text_equal(role->spec->key, spec->key))
            match = is_vacant ? 4 : 2;
        else if ((is_vacant || piece->workload.admitted) && ask_the_same(role->spec, spec))
            match = is_vacant ? 3 : 1;
        best = match > best_match ? i : best;
        best_match = MAX_OF(best_match, match);
    }
    return best;
}

static void close_a_vacancy(struct adding *adding)
{
    for (size_t i = 0; i < adding->sum.roles.count; i++) {
        struct role_info *role = &adding->sum.roles.items[i];
        if (role->is_bare && has_vacancy(adding, i)) {
            role->width = --role->completions;
            return;
        }
    }
}

/* A replacement of another shape widens its own role, for which it has yet to be given room. */
static void seat_bare_pod(struct adding *adding, struct piece *piece)
{
    size_t index = find_bare_role(adding, piece);
    if (index == adding->sum.roles.count) {
        const struct role_info *own = &piece->workload.roles.items[0];
        ARRAY_PUSH(&adding->sum.roles, {.spec = pod_spec_retain(own->spec),
                                        .labels = labels_copy(&own->labels),
                                        .annotations = labels_copy(&own->annotations),
                                        .counts_down = true,
                                        .is_bare = true});
        ARRAY_PUSH(&adding->filled, 0);
    }
    struct role_info *role = &adding->sum.roles.items[index];
    if (!has_vacancy(adding, index)) {
        if (adding->is_admitted && !adding->is_open)
            close_a_vacancy(adding);
        role->width = ++role->completions;
    }
    adding->filled.items[index]++;
    piece->role = index;
    piece->role_count = 1;
}

/* A workload that comes once the others have been resumed would have to be resumed alone. */
static bool seat(struct adding *adding, struct piece *piece)
{
    if (is_bare(piece) && piece->workload.roles.count) {
        seat_bare_pod(adding, piece);
        return true;
    }
    if (adding->is_admitted)
        return false;
    piece->role = adding->sum.roles.count;
    piece->role_count = piece->workload.roles.count;
    ARRAY_EACH (role, &piece->workload.roles) {
        ARRAY_PUSH(&adding->sum.roles, role_info_copy(role));
        ARRAY_PUSH(&adding->filled, 0);
    }
    return true;
}

static void keep_seat(struct adding *adding, const struct piece *piece)
{
    const struct workload *own = &piece->workload;
    if (is_bare(piece) && piece->role_count)
        adding->filled.items[piece->role]++;
    if (is_bare(piece) || own->problem || own->roles.count != piece->role_count)
        return;
    for (size_t i = 0; i < piece->role_count; i++) {
        role_info_free(&adding->sum.roles.items[piece->role + i]);
        adding->sum.roles.items[piece->role + i] = role_info_copy(&own->roles.items[i]);
    }
}

/* By the stamps alone: when those that still run were admitted, or 0. */
static instant_t find_admission(const struct roster *roster)
{
    instant_t latest = 0;
    ARRAY_EACH (piece, &roster->pieces) {
        const struct workload *own = &piece->workload;
        bool is_resumed = !own->suspended && (own->stamped_state == GANG_STARTING ||
                                              own->stamped_state == GANG_RUNNING);
        if (is_living(piece) && (is_bare(piece) || is_resumed))
            latest = MAX_OF(latest, own->admitted);
    }
    return latest;
}

/* The pods of workloads that have dropped out of that admission, and that nothing replaces. */
static uint32_t count_lost(const struct roster *roster, instant_t admitted)
{
    uint32_t lost = 0;
    ARRAY_EACH (piece, &roster->pieces) {
        const struct workload *own = &piece->workload;
        if (!is_living(piece) && !is_bare(piece) && own->outcome != OUTCOME_SUCCEEDED && admitted &&
            own->admitted == admitted)
            lost = add_capped(lost, weight_of(piece));
    }
    return lost;
}

/* A successor has no admitted sum, and must still keep out a workload that was no part of it. */
static bool has_place_for(const struct adding *adding, const struct piece *piece,
                          instant_t admitted, uint32_t lost)
{
    const struct roster *roster = adding->roster;
    if (is_bare(piece))
        return adding->is_open || roster->present < roster->size;
    if (admitted && piece->workload.submitted > admitted)
        return false;
    return adding->is_open || add_capped(roster->present, lost) < roster->size;
}

/* First those that were members or have been released, then the rest as they came. */
static void choose_members(struct adding *adding)
{
    struct roster *roster = adding->roster;
    roster->present = roster->succeeded;
    roster->surplus = 0;
    ARRAY_EACH (piece, &roster->pieces) {
        bool was_member = piece->membership == MEMBERSHIP_MEMBER;
        if (!is_living(piece) || !(was_member || piece->workload.admitted))
            continue;
        if (was_member && adding->is_admitted)
            keep_seat(adding, piece);
        else if (!seat(adding, piece))
            continue;
        piece->membership = MEMBERSHIP_MEMBER;
        roster->present = add_capped(roster->present, weight_of(piece));
    }
    instant_t admitted = find_admission(roster);
    uint32_t lost = count_lost(roster, admitted);
    ARRAY_EACH (piece, &roster->pieces) {
        if (!is_living(piece) || piece->membership == MEMBERSHIP_MEMBER)
            continue;
        if (has_place_for(adding, piece, admitted, lost) && seat(adding, piece)) {
            piece->membership = MEMBERSHIP_MEMBER;
            roster->present = add_capped(roster->present, weight_of(piece));
        } else {
            roster->surplus++;
        }
    }
}

/* Pods that are still to come are taken to be like most of those that are there. */
static void leave_vacancies(struct adding *adding)
{
    const struct roster *roster = adding->roster;
    struct role_info *widest = NULL;
    ARRAY_EACH (role, &adding->sum.roles) {
        if (role->is_bare && (!widest || role->width > widest->width))
            widest = role;
    }
    if (widest && roster->present < roster->size)
        widest->width = widest->completions += roster->size - roster->present;
}

static void add_missing(struct strings *all, const struct strings *more)
{
    ARRAY_EACH (name, more) {
        if (!strings_contain(all, *name))
            strings_add(all, *name);
    }
}

static void add_rare_options(struct rare_options *sum, const struct rare_options *own)
{
    if (!sum->topology.required)
        sum->topology.required = xstrdup(own->topology.required);
    gpu_wish_merge(&sum->gpus, &own->gpus);
    add_missing(&sum->after, &own->after);
    add_missing(&sum->checks, &own->checks);
}

static void add_options(struct queue_options *sum, const struct queue_options *own)
{
    sum->hold |= own->hold;
    sum->runtime = MAX_OF(sum->runtime, own->runtime);
    sum->start_timeout = MAX_OF(sum->start_timeout, own->start_timeout);
    if (!sum->priority_class)
        sum->priority_class = xstrdup(own->priority_class);
    if (own->rare)
        add_rare_options(rare_options_edit(sum), own->rare);
}

static void add_member(struct workload *sum, const struct workload *own)
{
    add_options(&sum->options, &own->options);
    add_missing(&sum->met, &own->met);
    check_answers_add(&sum->answers, &own->answers);
    if (own->problem && !sum->problem)
        sum->problem = xasprintf("%s: %s", own->name, own->problem);
    sum->admitted = MAX_OF(sum->admitted, own->admitted);
    sum->claimed = MAX_OF(sum->claimed, own->claimed);
    sum->evictions = MAX_OF(sum->evictions, own->evictions);
    sum->is_guest |= own->is_guest;
    if (own->restraint == RESTRAINT_BARE) {
        sum->restraint = RESTRAINT_BARE;
        return;
    }
    sum->generation += own->generation;
    sum->suspended |= own->suspended;
    if (!sum->suspended_by)
        sum->suspended_by = xstrdup(own->suspended_by);
    if (workload_is_suspended_by_user(own))
        sum->stamped_state = GANG_HELD;
    else if (sum->stamped_state != GANG_HELD)
        sum->stamped_state = own->stamped_state;
}

/* The first member speaks for the gang, where the members' options cannot be added up. */
static void name_after(struct workload *sum, const struct workload *first)
{
    sum->uid = roster_uid(first->ns, first->options.gang);
    sum->family = xstrdup(first->family);
    sum->ns = xstrdup(first->ns);
    sum->name = xstrdup(first->options.gang);
    sum->kind = first->kind;
    sum->api_version = first->api_version;
    sum->submitted = first->submitted;
    sum->submitter = xstrdup(first->submitter);
    sum->options = queue_options_copy(&first->options);
    sum->options.min_members = 0;
}

static bool add_members(struct adding *adding)
{
    struct workload *sum = &adding->sum;
    const struct roster *roster = adding->roster;
    ARRAY_EACH (piece, &roster->pieces) {
        if (piece->membership != MEMBERSHIP_MEMBER)
            continue;
        if (!sum->uid)
            name_after(sum, &piece->workload);
        add_member(sum, &piece->workload);
    }
    if (sum->suspended)
        sum->admitted = 0;
    if (sum->uid)
        return true;
    name_after(sum, &roster->pieces.items[roster->pieces.count - 1].workload);
    return false;
}

static void check_size(struct adding *adding, const struct piece *giver)
{
    const struct roster *roster = adding->roster;
    struct workload *sum = &adding->sum;
    ARRAY_EACH (piece, &roster->pieces) {
        uint32_t own = piece->workload.options.gang_size;
        if (giver && is_living(piece) && own && own != roster->size && !sum->problem)
            sum->problem =
                xasprintf("its members disagree on the gang's size: %s says %u, and %s says %u",
                          giver->workload.name, roster->size, piece->workload.name, own);
    }
    if (adding->is_open)
        sum->options.min_members = roster->size - MIN_OF(roster->size, roster->succeeded);
    if (adding->is_open && !sum->options.min_members)
        sum->options.min_members = 1;
    if (!roster->size)
        sum->incomplete = xstrdup(
            "its size is not known: no member states one, and there is no pod group of its name");
    else if (roster->present < roster->size)
        sum->incomplete = xasprintf("only %u of %u pods of the gang have been submitted",
                                    roster->present, roster->size);
}

static enum outcome close_gang(struct roster *roster, bool is_open)
{
    bool is_done =
        roster->succeeded && roster->succeeded >= roster->size && !(is_open && roster->any_failed);
    enum outcome otherwise = roster->any_failed ? OUTCOME_FAILED : OUTCOME_DELETED;
    roster->succeeded = 0;
    roster->any_failed = false;
    return is_done ? OUTCOME_SUCCEEDED : otherwise;
}

static void forget_the_gone(struct roster *roster)
{
    size_t kept = 0;
    ARRAY_EACH (piece, &roster->pieces) {
        if (piece->is_gone)
            workload_free(&piece->workload);
        else
            roster->pieces.items[kept++] = *piece;
    }
    roster->pieces.count = kept;
}

struct workload roster_add_up(struct roster *roster, const struct workload *admitted)
{
    const struct piece *giver = find_size_giver(roster);
    struct adding adding = {.roster = roster, .is_admitted = admitted != NULL, .is_open = !giver};
    roster->size = giver ? giver->workload.options.gang_size : roster->minimum;
    for (size_t i = 0; admitted && i < admitted->roles.count; i++) {
        ARRAY_PUSH(&adding.sum.roles, role_info_copy(&admitted->roles.items[i]));
        ARRAY_PUSH(&adding.filled, 0);
    }
    bool any_living = false;
    ARRAY_EACH (piece, &roster->pieces) {
        any_living |= is_living(piece);
        if (!is_living(piece) && piece->membership == MEMBERSHIP_MEMBER)
            retire(roster, piece, &adding.sum);
    }
    count_unseen_endings(roster, any_living);
    roster->began = 0;
    choose_members(&adding);
    if (!admitted)
        leave_vacancies(&adding);
    if (add_members(&adding))
        check_size(&adding, giver);
    else
        adding.sum.outcome = close_gang(roster, adding.is_open);
    forget_the_gone(roster);
    ARRAY_FREE(&adding.filled);
    return adding.sum;
}

void roster_free(struct roster *roster)
{
    ARRAY_EACH (piece, &roster->pieces)
        workload_free(&piece->workload);
    ARRAY_FREE(&roster->pieces);
    *roster = (struct roster){0};
}
