/* The replicas' memory and open files, from /proc. */
#include <dirent.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "tests/chaos/chaos.h"

#define BETWEEN_SAMPLES (5 * SECOND)

enum {
    SLACK_KIB = 1024,
    SLACK_DESCRIPTORS = 10,
};

static long resident_kib(pid_t pid)
{
    char *path = xasprintf("/proc/%d/status", (int)pid);
    char *status = file_contents(path);
    const char *line = strstr(status, "VmRSS:");
    long kib = line ? strtol(line + strlen("VmRSS:"), NULL, 10) : 0;
    free(status);
    free(path);
    return kib;
}

static long count_descriptors(pid_t pid)
{
    char *path = xasprintf("/proc/%d/fd", (int)pid);
    DIR *folder = opendir(path);
    long count = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    if (folder)
        closedir(folder);
    free(path);
    return count;
}

void vitals_take(struct chaos *chaos)
{
    instant_t now = clock_now();
    if (now < chaos->next_vitals)
        return;
    chaos->next_vitals = now + BETWEEN_SAMPLES;
    for (int i = 0; i < CHAOS_REPLICAS; i++) {
        pid_t pid = replica_process(chaos->bed, i)->pid;
        if (pid)
            ARRAY_PUSH(&chaos->vitals[i], {now, pid, resident_kib(pid), count_descriptors(pid)});
    }
}

static struct vitals mean_of(const struct vitals *samples, size_t count)
{
    struct vitals sum = {0};
    for (size_t i = 0; i < count; i++) {
        sum.resident_kib += samples[i].resident_kib;
        sum.descriptors += samples[i].descriptors;
    }
    return (struct vitals){.resident_kib = sum.resident_kib / (long)count,
                           .descriptors = sum.descriptors / (long)count};
}

/* The second quarter of the time against the last: the first is for warming up. */
void vitals_check(const struct chaos *chaos, instant_t since)
{
    for (int i = 0; i < CHAOS_REPLICAS; i++) {
        const struct vitals *first = chaos->vitals[i].items;
        const struct vitals *end = first + chaos->vitals[i].count;
        while (first < end && first->at < since)
            first++;
        size_t quarter = (size_t)(end - first) / 4;
        require(quarter > 0 && first->pid == end[-1].pid);
        struct vitals early = mean_of(first + quarter, quarter);
        struct vitals late = mean_of(end - quarter, quarter);
        printf("replica %d: %ld to %ld KiB, %ld to %ld open files\n", i, early.resident_kib,
               late.resident_kib, early.descriptors, late.descriptors);
        assert_true(late.resident_kib <= early.resident_kib * 11 / 10 + SLACK_KIB);
        assert_true(late.descriptors <= early.descriptors + SLACK_DESCRIPTORS);
    }
}
