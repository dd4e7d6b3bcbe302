/* A temporary folder that is removed however the program ends, and the files in it. */
#ifndef MUSTER_TESTS_TESTBED_FOLDER_H
#define MUSTER_TESTS_TESTBED_FOLDER_H

#include <jansson.h>

#include "base/error.h"

struct folder;

enum folder_place {
    FOLDER_ON_DISK,
    FOLDER_IN_MEMORY, /* if there is room; programs often may not be run from there */
};

/* With TESTBED_KEEP in the environment, it is never removed. */
struct folder *folder_create(enum folder_place place, struct error *error);

/* Every child started since folder_create must have ended, or this waits for it. */
void folder_destroy(struct folder *folder);

/* The path of a file in the folder. It lasts as long as the folder. */
const char *folder_path(struct folder *folder, const char *format, ...) PRINTF_LIKE(2, 3);

/* Empty if it cannot be read. The caller frees it. */
__attribute__((returns_nonnull)) char *file_contents(const char *path);

/* Ends the program if it cannot. The second takes the value. */
void file_store(const char *path, const char *contents);
void file_store_json(const char *path, json_t *value);

/* Prints the last lines on standard error, under the file's name. */
void file_show_tail(const char *path, size_t lines);

/* A file, or a folder with all that it holds. */
void file_remove(const char *path);

#endif
