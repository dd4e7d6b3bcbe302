/* cmocka, with the headers that it needs before it. */
#ifndef MUSTER_TESTS_UNIT_H
#define MUSTER_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Declares a test that takes no fixture. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Like fail_msg, and the compiler knows that it does not return. */
#define fail_now(...)                                                                              \
    do {                                                                                           \
        fail_msg(__VA_ARGS__);                                                                     \
        abort();                                                                                   \
    } while (0)

/* An assertion that the static analyser can follow. */
#define require(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_now("%s", #condition);                                                            \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *text_ = (text);                                                                \
        if (!text_ || !strstr(text_, part))                                                        \
            fail_now("\"%s\" does not contain \"%s\"", text_ ? text_ : "(null)", part);            \
    } while (0)

#endif
