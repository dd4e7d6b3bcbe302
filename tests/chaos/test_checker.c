/* The checker passes a sound history, and finds each fault that is planted in it. */
#include "base/text.h"
#include "tests/chaos/checker.h"
#include "tests/unit/unit.h"

/*
 * One word an event, a second apart: the Job's number, then for the Job a(dmitted), s(uspended),
 * u(nsuspended without a stamp), t (admitted after a take-back) or c(omplete), and for a pod its
 * index and g(ated), n(ominated), r(eleased), b(ound), d(one) or x (gone). "-" is a minute's pause.
 */
#define STARTS(job) job "a " job "0g " job "1g " job "0n " job "1n " job "0r " job "1r "
#define RUNS(job) STARTS(job) job "0b " job "1b "
#define ENDS(job) job "0d " job "1d " job "c "

static struct sighting read_word(const char *word, instant_t at, instant_t *admitted)
{
    struct sighting seen = {.revision = at, .at = at, .job = (size_t)(word[0] - '0')};
    if (word[1] >= 'a') {
        seen.was_taken_back = word[1] == 't';
        admitted[seen.job] = word[1] == 'a' || word[1] == 't' ? at
                             : word[1] == 'c'                 ? admitted[seen.job]
                                                              : 0;
        seen.admitted = admitted[seen.job];
        seen.suspended = word[1] == 's';
        seen.complete = word[1] == 'c';
        return seen;
    }
    seen.index = word[1] - '0';
    seen.pod = (int)seen.job * 10 + seen.index + 1;
    seen.gated = word[2] == 'g' || word[2] == 'n';
    seen.nominated = word[2] != 'g';
    seen.bound = word[2] == 'b' || word[2] == 'd';
    seen.succeeded = word[2] == 'd';
    seen.is_gone = word[2] == 'x';
    return seen;
}

static struct findings check(enum team team, const char *history)
{
    struct chronicle chronicle = {.limit = 4, .deadline = 20 * SECOND, .slack = 10 * SECOND};
    instant_t admitted[2] = {0};
    instant_t at = DAY;
    for (size_t job = 0; job < COUNT_OF(admitted); job++)
        ARRAY_PUSH(&chronicle.jobs, {team, 2, 2});
    for (const char *word = history; *word; word += strcspn(word, " ") + 1) {
        at += *word == '-' ? MINUTE : SECOND;
        if (*word != '-')
            ARRAY_PUSH(&chronicle.sightings, read_word(word, at, admitted));
    }
    struct findings findings = chronicle_check(&chronicle);
    chronicle_free(&chronicle);
    return findings;
}

TEST(each_planted_fault_is_found_and_nothing_else)
{
    static const struct {
        enum team team;
        const char *history;
        const char *fault; /* NULL for none */
    } rows[] = {
        {TEAM_STRICT, RUNS("0") ENDS("0") RUNS("1") ENDS("1"), NULL},
        {TEAM_OPEN, RUNS("0") ENDS("0"), "j1 was lost"},
        {TEAM_STRICT, RUNS("1") ENDS("1") RUNS("0") ENDS("0"), "j1 passed j0"},
        {TEAM_STRICT, RUNS("1") ENDS("1") "0t " ENDS("0"), NULL},
        {TEAM_OPEN, RUNS("0") "0a " ENDS("0") RUNS("1") ENDS("1"), "j0 was started twice"},
        {TEAM_OPEN, RUNS("0") "0s 00x 01x " RUNS("0") ENDS("0") RUNS("1") ENDS("1"),
         "j0 was stopped"},
        {TEAM_SPOT, RUNS("0") "0s 00x 01x " RUNS("0") ENDS("0") RUNS("1") ENDS("1"), NULL},
        {TEAM_OPEN, RUNS("0") "01x 0s 00x " RUNS("0") ENDS("0") RUNS("1") ENDS("1"), NULL},
        {TEAM_OPEN, "0u " RUNS("0") ENDS("0") RUNS("1") ENDS("1"), "j0 ran without"},
        {TEAM_OPEN, "0a 00g 01g 00n 00r " ENDS("0") RUNS("1") ENDS("1"), "j0 was released when 1"},
        {TEAM_OPEN, STARTS("0") "00b - " ENDS("0") RUNS("1") ENDS("1"), "j0 was partly bound"},
        {TEAM_CAPPED, RUNS("0") STARTS("1") "10b " ENDS("0") ENDS("1"), "j1 took its team to 6"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct findings findings = check(rows[i].team, rows[i].history);
        const char *first = findings.faults.count ? findings.faults.items[0] : "nothing";
        if (findings.faults.count != (rows[i].fault != NULL) ||
            (rows[i].fault && !text_starts_with(first, rows[i].fault)))
            fail_now("in \"%s\" it found %zu faults, first %s", rows[i].history,
                     findings.faults.count, first);
        strings_free(&findings.faults);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_planted_fault_is_found_and_nothing_else)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
