#include "storage/salvage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage/database.h"
#include "storage/history.h"

enum {
    ROOM_WANTED = 256 * 1024
};

static bool move_into(const char *data_dir, const char *folder, const char *name)
{
    char *from = xasprintf("%s/%s", data_dir, name);
    char *to = xasprintf("%s/%s", folder, name);
    bool is_gone = rename(from, to) == 0 || errno == ENOENT;
    free(from);
    free(to);
    return is_gone;
}

char *salvage_set_aside(const char *data_dir, instant_t now, struct error *error)
{
    /* The log goes first: SQLite deletes one that it finds beside a new file. */
    static const char *const names[] = {STORE_FILE "-wal", STORE_FILE "-shm", STORE_FILE};
    enum store_fault ignored;
    int lock = data_dir_lock(data_dir, &ignored, error);
    if (lock < 0)
        return NULL;
    char *folder = xasprintf("%s/damaged-%.10s-XXXXXX", data_dir, instant_format(now).text);
    bool moved = mkdtemp(folder) != NULL;
    for (size_t i = 0; moved && i < COUNT_OF(names); i++)
        moved = move_into(data_dir, folder, names[i]);
    if (!moved) {
        error_format(error, "cannot set the damaged database in %s aside: %s", data_dir,
                     strerror(errno));
        rmdir(folder);
        replace_string(&folder, NULL);
    }
    close(lock);
    return folder;
}

bool salvage_finds_room(const char *data_dir, struct error *error)
{
    char *path = xasprintf("%s/room-XXXXXX", data_dir);
    int file = mkostemp(path, O_CLOEXEC);
    int failure = file < 0 ? errno : 0;
    if (file >= 0) {
        unlink(path);
        failure = posix_fallocate(file, 0, ROOM_WANTED);
        close(file);
    }
    free(path);
    /* A directory that is missing is for store_open to make, or to explain. */
    return !failure || failure == ENOENT ||
           FAIL(error, "cannot write in %s: %s", data_dir, strerror(failure));
}
