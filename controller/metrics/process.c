#include "controller/metrics/process.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static void add_memory(struct metrics_page *page)
{
    FILE *file = fopen("/proc/self/statm", "re");
    if (!file)
        return;
    char line[128];
    if (fgets(line, sizeof line, file)) {
        char *rest;
        double page_size = (double)sysconf(_SC_PAGESIZE);
        metric_gauge(page, "process_virtual_memory_bytes", "Address space in use.",
                     strtod(line, &rest) * page_size);
        metric_gauge(page, "process_resident_memory_bytes", "Memory in use.",
                     strtod(rest, NULL) * page_size);
    }
    fclose(file);
}

static void add_descriptors(struct metrics_page *page)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        metric_gauge(page, "process_max_fds", "File descriptors allowed.", (double)limit.rlim_cur);
    DIR *folder = opendir("/proc/self/fd");
    if (!folder)
        return;
    int count = -1; /* not the folder's own */
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    metric_gauge(page, "process_open_fds", "File descriptors in use.", count);
}

void metrics_add_process(struct metrics_page *page, instant_t started)
{
    metric_gauge(page, "process_start_time_seconds", "When it started, since the Unix epoch.",
                 in_seconds(started));
    metric_begin_counter(page, "process_cpu_seconds_total", "User and system time.");
    metric_sample(page, NULL, (double)clock() / CLOCKS_PER_SEC);
    add_memory(page);
    add_descriptors(page);
}
