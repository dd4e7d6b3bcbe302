#include "kube/file.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum {
    LARGEST_FILE_MIB = 256
};

static bool read_all(FILE *file, const char *name, struct text *content, struct error *error)
{
    char block[16384];
    size_t length;
    while ((length = fread(block, 1, sizeof block, file)) > 0) {
        if (content->length + length > (size_t)LARGEST_FILE_MIB << 20)
            return FAIL(error, "%s is larger than %d MiB", name, LARGEST_FILE_MIB);
        text_append(content, block, length);
    }
    return !ferror(file) || FAIL(error, "cannot read %s: %s", name, strerror(errno));
}

bool kube_read_stream(FILE *file, const char *name, struct text *content, struct error *error)
{
    struct text fresh = {0};
    if (!read_all(file, name, &fresh, error)) {
        text_free(&fresh);
        return false;
    }
    text_free(content);
    *content = fresh;
    return true;
}

bool kube_read_file(const char *path, struct text *content, struct error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL(error, "cannot read %s: %s", path, strerror(errno));
    bool ok = kube_read_stream(file, path, content, error);
    fclose(file);
    return ok;
}

char *kube_read_word(const char *path, struct error *error)
{
    struct text content = {0};
    if (!kube_read_file(path, &content, error))
        return NULL;
    const char *start = text_string(&content);
    start += strspn(start, " \t\r\n");
    size_t length = strlen(start);
    while (length && isspace((unsigned char)start[length - 1]))
        length--;
    char *word = length ? xstrndup(start, length) : NULL;
    if (!word)
        error_format(error, "%s is empty", path);
    text_free(&content);
    return word;
}
