#include "base/str.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *str_copy(const char *text)
{
    return text ? str_slice(text, strlen(text)) : NULL;
}

const char *str_slice(const char *text, size_t length)
{
    char *copy = arena_alloc(length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

const char *str_vformat(const char *format, va_list arguments)
{
    char short_text[256];
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(short_text, sizeof short_text, format, again);
    va_end(again);
    if (length < 0)
        out_of_memory();
    if ((size_t)length < sizeof short_text)
        return str_slice(short_text, (size_t)length);
    char *text = arena_alloc((size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

const char *str_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = str_vformat(format, arguments);
    va_end(arguments);
    return text;
}

const char *str_concat(const char *first, const char *second)
{
    char *joined = arena_alloc(strlen(first) + strlen(second) + 1);
    memcpy(stpcpy(joined, first), second, strlen(second) + 1);
    return joined;
}

const char *str_trim(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return text[length] ? str_slice(text, length) : text;
}

const char *str_lower(const char *text)
{
    char *lower = arena_copy(text, strlen(text) + 1);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

const char *str_replace(const char *text, const char *old, const char *replacement)
{
    struct text result = {0};
    for (const char *hit; *old && (hit = strstr(text, old)); text = hit + strlen(old)) {
        text_add_bytes(&result, text, (size_t)(hit - text));
        text_add(&result, replacement);
    }
    text_add(&result, text);
    return text_string(&result);
}

const char *str_until(const char *text, const char *characters)
{
    return str_slice(text, strcspn(text, characters));
}

const char *str_after(const char *text, const char *prefix)
{
    if (!text || (*prefix && *prefix != *text))
        return NULL;
    const size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *str_or(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

const char *str_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

bool str_equal(const char *a, const char *b)
{
    return a == b || (a && b && *a == *b && strcmp(a, b) == 0);
}

bool str_empty(const char *text)
{
    return !text || !*text;
}

bool str_starts(const char *text, const char *prefix)
{
    return str_after(text, prefix) != NULL;
}

bool str_ends(const char *text, const char *suffix)
{
    return text && strlen(text) >= strlen(suffix) &&
           strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

bool str_contains(const char *text, const char *part)
{
    return text && strstr(text, part);
}

bool str_to_long(const char *text, int base, long *value)
{
    if (!text || !isdigit((unsigned char)text[*text == '-']))
        return false;
    char *end = NULL;
    errno = 0;
    *value = strtol(text, &end, base);
    return errno == 0 && *end == '\0';
}

int str_leading_int(const char *text)
{
    if (!text || !isdigit((unsigned char)*text))
        return 0;
    const long value = strtol(text, NULL, 10);
    return value > INT_MAX ? INT_MAX : (int)value;
}

void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
    if (!text->bytes || text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 32;
        char *grown = arena_alloc(text->capacity);
        text->bytes = text->bytes ? memcpy(grown, text->bytes, text->length) : grown;
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(struct text *text, const char *more)
{
    text_add_bytes(text, more, strlen(more));
}

void text_add_char(struct text *text, char character)
{
    text_add_bytes(text, &character, 1);
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}
