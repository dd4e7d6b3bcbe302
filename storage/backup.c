#include "storage/backup.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "storage/database.h"
#include "storage/history.h"
#include "storage/schema.h"
#include "storage/sql.h"

/* A copy must not take the last room of a disk that musterd may be writing to. */
#define ROOM_TO_LEAVE (UINT64_C(16) << 20)

static bool has_room(sqlite3 *source, const char *path, struct error *error)
{
    char *size = sql_ask(
        source, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", error);
    if (!size)
        return false;
    uint64_t needed = strtoull(size, NULL, 10) + ROOM_TO_LEAVE;
    free(size);
    struct statvfs disk;
    return statvfs(path, &disk) != 0 || (uint64_t)disk.f_bavail * disk.f_frsize >= needed ||
           FAIL(error, "the disk of %s has less than %llu MiB free", path,
                (unsigned long long)(needed >> 20) + 1);
}

/* In one step, which reads one snapshot: with several, each commit would start it over. */
static bool copy_pages(sqlite3 *source, sqlite3 *copy, struct error *error)
{
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", source, "main");
    if (!backup)
        return sql_fail(copy, error);
    int status = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    return status == SQLITE_DONE || FAIL(error, "%s", sqlite3_errstr(status));
}

static bool write_copy(sqlite3 *source, const char *path, struct error *error)
{
    sqlite3 *copy;
    bool written = (sqlite3_open(path, &copy) == SQLITE_OK || sql_fail(copy, error)) &&
                   copy_pages(source, copy, error) && database_check(copy, error) &&
                   sql_run(copy, "PRAGMA journal_mode = DELETE", error) &&
                   schema_migrate(copy, error) &&
                   sql_run(copy, "UPDATE meta SET term = NULL", error);
    sqlite3_close(copy);
    return written;
}

/* The path of a new file whose name starts with the stem, or NULL. The caller frees it. */
static char *make_copy(const char *data_dir, const char *stem, struct error *error)
{
    char *original = xasprintf("%s/" STORE_FILE, data_dir);
    char *path = xasprintf("%s%s.partial-XXXXXX", *stem == '/' ? "" : "./", stem);
    sqlite3 *source = database_open_to_read(original, error);
    int file = source ? mkstemp(path) : -1;
    if (file >= 0)
        close(file);
    else if (source)
        error_format(error, "cannot write %s: %s", stem, strerror(errno));
    if (file < 0 || !has_room(source, path, error) || !write_copy(source, path, error)) {
        error_prefix(error, "cannot back up %s", original);
        if (file >= 0)
            unlink(path);
        replace_string(&path, NULL);
    }
    sqlite3_close(source);
    free(original);
    return path;
}

static bool is_same_file(const struct stat *file, const char *data_dir, const char *name)
{
    char *path = xasprintf("%s/%s", data_dir, name);
    struct stat other;
    bool same =
        stat(path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino;
    free(path);
    return same;
}

static bool may_replace(const char *data_dir, const char *path, struct error *error)
{
    struct stat file;
    if (lstat(path, &file) != 0)
        return true;
    if (!S_ISREG(file.st_mode))
        return FAIL(error, "%s is there, and is not a plain file", path);
    bool is_in_use = is_same_file(&file, data_dir, STORE_FILE) ||
                     is_same_file(&file, data_dir, STORE_FILE "-wal") ||
                     is_same_file(&file, data_dir, STORE_FILE "-shm");
    return !is_in_use || FAIL(error, "%s is part of the database itself", path);
}

bool backup_to_file(const char *data_dir, const char *path, struct error *error)
{
    char *copy = may_replace(data_dir, path, error) ? make_copy(data_dir, path, error) : NULL;
    if (!copy)
        return false;
    bool done =
        rename(copy, path) == 0 || FAIL(error, "cannot write %s: %s", path, strerror(errno));
    if (!done)
        unlink(copy);
    free(copy);
    return done;
}

static bool pour(FILE *in, FILE *out)
{
    char bytes[16384];
    while (!feof(in)) {
        size_t length = fread(bytes, 1, sizeof bytes, in);
        if (ferror(in) || fwrite(bytes, 1, length, out) != length)
            return false;
    }
    return fflush(out) == 0;
}

bool backup_to_stream(const char *data_dir, FILE *out, struct error *error)
{
    const char *scratch = getenv("TMPDIR");
    char *stem = xasprintf("%s/backup", scratch && *scratch ? scratch : data_dir);
    char *copy = make_copy(data_dir, stem, error);
    free(stem);
    if (!copy)
        return false;
    FILE *in = fopen(copy, "rbe");
    unlink(copy);
    bool done = (in && pour(in, out)) || FAIL(error, "cannot send the backup: %s", strerror(errno));
    if (in)
        fclose(in);
    free(copy);
    return done;
}
