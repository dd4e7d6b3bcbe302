/* What the fuzz targets share. None may run a program, connect, or read a file for its input. */
#ifndef MUSTER_TESTS_FUZZ_FUZZ_H
#define MUSTER_TESTS_FUZZ_FUZZ_H

#include <jansson.h>

#include "base/error.h"
#include "base/text.h"
#include "kube/kinds/kind.h"

/* libFuzzer's entry, under the name and with the byte type that suit us. */
int fuzz_one(const char *bytes, size_t length) __asm__("LLVMFuzzerTestOneInput");

_Noreturn void fuzz_fail(const char *file, int line, const char *property);

#define HOLDS(property) ((property) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #property))

/* Yields `ok`. A refusal must be a sentence that JSON can carry. */
bool fuzz_explained(bool ok, const struct error *error);

/* Sizes the object as this kind. True if it has no problem, and then no part of it is missing. */
bool fuzz_size(const struct workload_kind *kind, const json_t *object);

#endif
