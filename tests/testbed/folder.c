/*
 * A janitor process removes the folder when a pipe closes. We and all our children hold the other
 * end, so that happens after the last of us has gone, even if that was by kill -9.
 */
#include "tests/testbed/folder.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "base/text.h"
#include "kube/file.h"

/* A container's /dev/shm is often smaller than etcd's first log file. */
#define MEMORY_NEEDED (UINT64_C(2) << 30)

enum {
    MOST_LOOKS = 2000,
    MICROSECONDS_BETWEEN_LOOKS = 5000
};

struct folder {
    char *root;
    struct strings paths;
    pid_t janitor;
    int lifeline;
};

static const char *choose_parent(enum folder_place place)
{
    struct statvfs memory;
    if (place == FOLDER_IN_MEMORY && access("/dev/shm", W_OK) == 0 &&
        statvfs("/dev/shm", &memory) == 0 &&
        (uint64_t)memory.f_bavail * memory.f_frsize >= MEMORY_NEEDED)
        return "/dev/shm";
    const char *temporary = getenv("TMPDIR");
    return temporary && *temporary ? temporary : "/tmp";
}

static _Noreturn void run_janitor(const char *root, int lifeline)
{
    char nothing;
    while (read(lifeline, &nothing, 1) < 0 && errno == EINTR)
        continue;
    if (getenv("TESTBED_KEEP"))
        fprintf(stderr, "The test bed's files are kept in %s\n", root);
    else
        file_remove(root);
    _exit(EXIT_SUCCESS);
}

static bool start_janitor(struct folder *folder)
{
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    folder->janitor = fork();
    if (folder->janitor == 0) {
        close(ends[1]);
        run_janitor(folder->root, ends[0]);
    }
    /* Out of reach of Ctrl-C, and of whatever else kills our whole group. */
    if (folder->janitor > 0)
        setpgid(folder->janitor, 0);
    close(ends[0]);
    folder->lifeline = ends[1];
    return folder->janitor > 0;
}

struct folder *folder_create(enum folder_place place, struct error *error)
{
    struct folder *folder = NEW(struct folder);
    folder->lifeline = -1;
    folder->root = xasprintf("%s/muster-testbed-XXXXXX", choose_parent(place));
    if (mkdtemp(folder->root) && start_janitor(folder))
        return folder;
    error_format(error, "cannot set up %s: %s", folder->root, strerror(errno));
    folder_destroy(folder);
    return NULL;
}

/* A failed test may have left a child that ends only with us. The janitor then outlasts us. */
static void await_janitor(pid_t janitor)
{
    for (int looks = 0; looks < MOST_LOOKS && waitpid(janitor, NULL, WNOHANG) == 0; looks++)
        usleep(MICROSECONDS_BETWEEN_LOOKS);
}

void folder_destroy(struct folder *folder)
{
    if (!folder)
        return;
    if (folder->lifeline >= 0)
        close(folder->lifeline);
    if (folder->janitor > 0)
        await_janitor(folder->janitor);
    strings_free(&folder->paths);
    free(folder->root);
    free(folder);
}

const char *folder_path(struct folder *folder, const char *format, ...)
{
    struct text path = {0};
    text_printf(&path, "%s/", folder->root);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&path, format, arguments);
    va_end(arguments);
    char *kept = text_take(&path);
    ARRAY_PUSH(&folder->paths, kept);
    return kept;
}

char *file_contents(const char *path)
{
    struct text contents = {0};
    struct error ignored;
    kube_read_file(path, &contents, &ignored);
    return text_take(&contents);
}

void file_store(const char *path, const char *contents)
{
    FILE *file = fopen(path, "we");
    if (!file || fputs(contents, file) == EOF || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
}

void file_store_json(const char *path, json_t *value)
{
    char *contents = json_dumps(value, JSON_INDENT(2));
    file_store(path, contents);
    free(contents);
    json_decref(value);
}

void file_show_tail(const char *path, size_t lines)
{
    char *contents = file_contents(path);
    const char *start = contents + strlen(contents);
    for (size_t seen = 0; start > contents; start--)
        if (start[-1] == '\n' && seen++ == lines)
            break;
    if (*start)
        fprintf(stderr, "--- the end of %s\n%s", basename(path), start);
    free(contents);
}

static int remove_entry(const char *path, const struct stat *status __attribute__((unused)),
                        int type __attribute__((unused)), struct FTW *place __attribute__((unused)))
{
    remove(path);
    return 0;
}

void file_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
