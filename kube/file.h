/* Reading the small files that configure a client or describe objects. */
#ifndef MUSTER_KUBE_FILE_H
#define MUSTER_KUBE_FILE_H

#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

/* Replaces `content`, unless it fails. The error names the file. */
bool kube_read_file(const char *path, struct text *content, struct error *error);

/* The same for the rest of an open file, which errors call `name`. */
bool kube_read_stream(FILE *file, const char *name, struct text *content, struct error *error);

/* A file that holds one word, without the white space around it. The caller frees it. */
char *kube_read_word(const char *path, struct error *error);

#endif
