/* Immutable strings in the arena, and a buffer to build them in. Predicates accept NULL. */
#ifndef BASE_STR_H
#define BASE_STR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"

struct text {
    char *bytes;
    size_t length;
    size_t capacity;
};

const char *str_copy(const char *text);
const char *str_slice(const char *text, size_t length) __attribute__((returns_nonnull));
const char *str_format(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
const char *str_vformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
const char *str_concat(const char *first, const char *second);
const char *str_trim(const char *text);
const char *str_lower(const char *text);
const char *str_replace(const char *text, const char *old, const char *replacement);
/* The text up to the first of the characters, or all of it. */
const char *str_until(const char *text, const char *characters);
/* What follows the prefix, or NULL when the text does not start with it. */
const char *str_after(const char *text, const char *prefix);
const char *str_or(const char *text, const char *fallback);
const char *str_plural(size_t count);

bool str_equal(const char *a, const char *b);
bool str_empty(const char *text);
bool str_starts(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);
bool str_contains(const char *text, const char *part);
/* Whether the whole text is one integer in that base (0 takes C prefixes). */
bool str_to_long(const char *text, int base, long *value);
/* The decimal number that the text starts with, or 0. */
int str_leading_int(const char *text);

void text_add(struct text *text, const char *more);
void text_add_bytes(struct text *text, const char *bytes, size_t length);
void text_add_char(struct text *text, char character);
const char *text_string(const struct text *text) __attribute__((returns_nonnull));

#endif
