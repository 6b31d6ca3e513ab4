/* cmocka, and the assertions and helpers that the unit tests share. */
#ifndef TESTS_UNIT_H
#define TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmocka.h>

#include "base/list.h"
#include "base/str.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Unlike assert_string_equal, these survive a NULL. A list is written with "|" between its items. */
#define assert_text(actual, expected) assert_string_equal(str_or(actual, "(null)"), expected)
#define assert_list(actual, expected) assert_text(strings_join(actual, "|"), expected)
#define assert_holds(actual, part) assert_text(narrow_to(actual, part), part)

static inline const char *narrow_to(const char *text, const char *part)
{
    return str_contains(text, part) ? part : text;
}

static inline const char *repeat(const char *piece, size_t times)
{
    struct text text = {0};
    while (times--)
        text_add(&text, piece);
    return text_string(&text);
}

/* The descriptor's position is at the end. */
static inline int file_holding(const void *bytes, size_t size)
{
    const int fd = memfd_create("test", MFD_CLOEXEC);
    assert_int_equal(write(fd, bytes, size), size);
    return fd;
}

#endif
