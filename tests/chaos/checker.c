#include "tests/chaos/checker.h"

#include "base/text.h"

enum {
    MOST_FAULTS = 20
};

struct job_state {
    ARRAY(struct sighting) pods; /* the latest of each that has not gone */
    uint64_t done;               /* indexes, a bit each */
    instant_t admitted;
    instant_t first_admitted;
    instant_t released_at; /* on this admission, as are the next three */
    instant_t partial_since;
    bool ran_well; /* it was whole within its deadline */
    bool lost_a_member;
    bool is_resumed;
    bool backed_off; /* before its first admission that was seen */
    bool complete;
};

struct review {
    const struct chronicle *chronicle;
    struct job_state *jobs;
    struct findings findings;
    int held;
};

struct headcount {
    int live; /* not ended, and not being deleted */
    int nominated;
    int released;
    int bound;
    int holding; /* bound and not ended, even if being deleted */
};

PRINTF_LIKE(3, 4) static void complain(struct review *review, size_t job, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_printf(&text, "j%zu ", job);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    if (!review->findings.faults.count)
        review->findings.first_at_fault = job;
    if (review->findings.faults.count < MOST_FAULTS)
        strings_add(&review->findings.faults, text_string(&text));
    text_free(&text);
}

/* Spans of one list do not overlap. */
static duration_t overlap(const struct spans *spans, instant_t from, instant_t to)
{
    duration_t total = 0;
    ARRAY_EACH (span, spans)
        total += MAX_OF(0, MIN_OF(to, span->to) - MAX_OF(from, span->from));
    return total;
}

static bool was_blind(const struct review *review, instant_t from, instant_t to)
{
    return overlap(&review->chronicle->blindness, from - 1, to + 1) > 0;
}

static struct headcount count_heads(const struct job_state *job)
{
    struct headcount heads = {0};
    ARRAY_EACH (pod, &job->pods) {
        bool has_ended = pod->succeeded || pod->failed;
        heads.holding += pod->bound && !has_ended;
        if (has_ended || pod->deleting)
            continue;
        heads.live++;
        heads.nominated += pod->nominated || pod->bound;
        heads.released += !pod->gated;
        heads.bound += pod->bound;
    }
    return heads;
}

static int members_left(const struct review *review, size_t number)
{
    return review->chronicle->jobs.items[number].members -
           __builtin_popcountll(review->jobs[number].done);
}

static void end_partial(struct review *review, size_t number, instant_t at)
{
    struct job_state *job = &review->jobs[number];
    const struct chronicle *chronicle = review->chronicle;
    if (!job->partial_since)
        return;
    duration_t length =
        at - job->partial_since - overlap(&chronicle->outages, job->partial_since, at);
    review->findings.longest_partial = MAX_OF(review->findings.longest_partial, length);
    if (length > chronicle->deadline + chronicle->slack)
        complain(review, number, "was partly bound for %d s", (int)(length / SECOND));
    job->partial_since = 0;
}

static void check_release(struct review *review, const struct sighting *pod, struct headcount heads)
{
    struct job_state *job = &review->jobs[pod->job];
    int needed = members_left(review, pod->job);
    bool is_blind = was_blind(review, pod->at, pod->at);
    if (!job->released_at && heads.released && job->is_resumed) {
        job->released_at = pod->at;
        if (heads.nominated < needed && !job->lost_a_member && !is_blind)
            complain(review, pod->job, "was released when %d of %d members had nodes",
                     heads.nominated, needed);
    }
    if (heads.released > needed && !is_blind)
        complain(review, pod->job, "had %d members released of %d", heads.released, needed);
    if (heads.bound && heads.bound < heads.live)
        job->partial_since = job->partial_since ? job->partial_since : pod->at;
    else
        end_partial(review, pod->job, pod->at);
    job->ran_well |= job->is_resumed && needed && heads.bound >= needed &&
                     pod->at - job->admitted < review->chronicle->deadline;
}

/* Replaces the pod's latest sighting, and returns the one before, or a zeroed one. */
static struct sighting remember(struct job_state *job, const struct sighting *pod)
{
    struct sighting before = {0};
    for (size_t i = 0; i < job->pods.count; i++) {
        if (job->pods.items[i].pod == pod->pod) {
            before = job->pods.items[i];
            ARRAY_REMOVE(&job->pods, i);
        }
    }
    if (!pod->is_gone)
        ARRAY_PUSH(&job->pods, *pod);
    return before;
}

static void see_pod(struct review *review, const struct sighting *pod)
{
    struct job_state *job = &review->jobs[pod->job];
    const struct submission *submission = &review->chronicle->jobs.items[pod->job];
    int holding = count_heads(job).holding;
    struct sighting before = remember(job, pod);
    bool was_live = before.pod && !before.deleting && !before.succeeded && !before.failed;
    /* The Job controller runs an index again if it has not counted its pod before it went. */
    if (pod->succeeded && !before.succeeded && !pod->deleting)
        job->done |= UINT64_C(1) << pod->index;
    else if (!before.pod && !pod->is_gone && !pod->succeeded)
        job->done &= ~(UINT64_C(1) << pod->index);
    job->lost_a_member |=
        job->is_resumed && was_live && (pod->is_gone || pod->deleting || pod->failed);
    struct headcount heads = count_heads(job);
    check_release(review, pod, heads);
    if (submission->team != TEAM_CAPPED)
        return;
    review->held += (heads.holding - holding) * submission->gpus;
    if (heads.holding <= holding || was_blind(review, pod->at, pod->at))
        return;
    review->findings.most_held = MAX_OF(review->findings.most_held, review->held);
    if (review->held > review->chronicle->limit)
        complain(review, pod->job, "took its team to %d GPUs, past its limit", review->held);
}

static void see_suspension(struct review *review, const struct sighting *seen)
{
    struct job_state *job = &review->jobs[seen->job];
    bool is_spot = review->chronicle->jobs.items[seen->job].team == TEAM_SPOT;
    if (job->ran_well && !job->lost_a_member && is_spot)
        review->findings.preemptions++;
    else if (job->ran_well && !job->lost_a_member && !was_blind(review, job->admitted, seen->at))
        complain(review, seen->job, "was stopped, to be started twice, though all of it ran");
    else
        review->findings.take_backs++;
    job->is_resumed = false;
}

/* A later stamp with no suspension between only renames an admission of which nothing has run. */
static void see_admission(struct review *review, const struct sighting *seen)
{
    struct job_state *job = &review->jobs[seen->job];
    if (job->is_resumed && job->released_at && !was_blind(review, job->admitted, seen->at))
        complain(review, seen->job, "was started twice");
    review->findings.admissions++;
    job->admitted = seen->admitted;
    if (!job->first_admitted) {
        job->first_admitted = seen->admitted;
        job->backed_off = seen->was_taken_back;
    }
    job->is_resumed = true;
    job->released_at = 0;
    job->ran_well = job->lost_a_member = false;
}

static void see_job(struct review *review, const struct sighting *seen)
{
    struct job_state *job = &review->jobs[seen->job];
    if (seen->is_gone)
        return;
    job->complete |= seen->complete;
    if (!seen->suspended && !seen->admitted)
        complain(review, seen->job, "ran without being admitted");
    else if (seen->suspended && job->is_resumed)
        see_suspension(review, seen);
    else if (!seen->suspended && (!job->is_resumed || seen->admitted != job->admitted))
        see_admission(review, seen);
}

/* A Job that could not be resumed in time is Held while it backs off, and so blocks nobody. */
static void check_order(struct review *review)
{
    const struct chronicle *chronicle = review->chronicle;
    size_t latest = 0;
    instant_t latest_admitted = 0;
    for (size_t i = 0; i < chronicle->jobs.count; i++) {
        instant_t admitted = review->jobs[i].first_admitted;
        if (chronicle->jobs.items[i].team != TEAM_STRICT || !admitted)
            continue;
        if (review->jobs[i].backed_off) {
            review->findings.excused_passes++;
        } else if (admitted >= latest_admitted) {
            latest = i;
            latest_admitted = admitted;
        } else {
            complain(review, i,
                     "passed j%zu in a Strict queue: admitted at %s, and that one %s later", latest,
                     instant_format(admitted).text,
                     duration_format(latest_admitted - admitted).text);
        }
    }
}

static int compare_sightings(const void *left, const void *right)
{
    const struct sighting *a = left;
    const struct sighting *b = right;
    if (a->revision != b->revision)
        return a->revision < b->revision ? -1 : 1;
    return (int)a->is_gone - (int)b->is_gone;
}

struct findings chronicle_check(struct chronicle *chronicle)
{
    struct review review = {.chronicle = chronicle,
                            .jobs = xcalloc(chronicle->jobs.count + 1, sizeof *review.jobs)};
    instant_t last = 0;
    ARRAY_SORT(&chronicle->sightings, compare_sightings);
    ARRAY_EACH (sighting, &chronicle->sightings) {
        if (sighting->pod)
            see_pod(&review, sighting);
        else
            see_job(&review, sighting);
        last = MAX_OF(last, sighting->at);
    }
    check_order(&review);
    for (size_t i = 0; i < chronicle->jobs.count; i++) {
        end_partial(&review, i, last);
        if (!review.jobs[i].complete)
            complain(&review, i, "was lost: it never completed");
        ARRAY_FREE(&review.jobs[i].pods);
    }
    free(review.jobs);
    return review.findings;
}

void chronicle_free(struct chronicle *chronicle)
{
    ARRAY_FREE(&chronicle->jobs);
    ARRAY_FREE(&chronicle->sightings);
    ARRAY_FREE(&chronicle->outages);
    ARRAY_FREE(&chronicle->blindness);
}
