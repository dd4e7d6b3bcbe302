#include "tests/unit/scratch.h"

#include <ftw.h>
#include <stdio.h>

#include "storage/sql.h"

struct scratch scratch;

int scratch_set_up(void **state __attribute__((unused)))
{
    scratch.folder =
        xasprintf("%s/muster-store-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    assert_non_null(mkdtemp(scratch.folder));
    scratch.data_dir = xasprintf("%s/var/data", scratch.folder);
    scratch.file = xasprintf("%s/" STORE_FILE, scratch.data_dir);
    return 0;
}

static int remove_entry(const char *path, const struct stat *status __attribute__((unused)),
                        int type __attribute__((unused)), struct FTW *walk __attribute__((unused)))
{
    return remove(path);
}

int scratch_tear_down(void **state __attribute__((unused)))
{
    int result = nftw(scratch.folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(scratch.folder);
    free(scratch.data_dir);
    free(scratch.file);
    return result;
}

struct store *scratch_open(void)
{
    struct error error;
    enum store_fault fault;
    struct store *store = store_open(scratch.data_dir, &fault, &error);
    if (!store)
        fail_now("%s", error.text);
    return store;
}

void scratch_run_sql(const char *sql)
{
    sqlite3 *database;
    struct error error;
    assert_int_equal(sqlite3_open(scratch.file, &database), SQLITE_OK);
    if (!sql_run(database, sql, &error))
        fail_now("%s", error.text);
    sqlite3_close(database);
}

uint64_t file_checksum(const char *path)
{
    FILE *stream = fopen(path, "rb");
    require(stream);
    uint64_t sum = 0;
    for (int byte; (byte = getc(stream)) != EOF;)
        sum = sum * 31 + (unsigned)byte + 1;
    fclose(stream);
    return sum;
}

void scratch_scribble_at(long offset)
{
    FILE *stream = fopen(scratch.file, "r+b");
    require(stream && fseek(stream, offset, SEEK_SET) == 0);
    fputs("this was never part of a database", stream);
    fclose(stream);
}
