/* The names of C, CMake and the shell: ASCII letters, digits and underscores. Inline, for the lexers. */
#ifndef BASE_IDENTIFIER_H
#define BASE_IDENTIFIER_H

#include <stdbool.h>
#include <stddef.h>

static inline bool is_identifier_character(char character)
{
    return (unsigned)((character | 0x20) - 'a') < 26 || (unsigned)(character - '0') < 10 || character == '_';
}

static inline size_t identifier_length(const char *text)
{
    size_t length = 0;
    while (is_identifier_character(text[length]))
        length++;
    return length;
}

#endif
