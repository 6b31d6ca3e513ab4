/* Makes bytes from the inspected system safe to show. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>

/* The length of the character at the start of the text, or 0 when it is not UTF-8. */
size_t utf8_length(const char *text);
/* The same, but also 0 for a character that steers a terminal or reorders text. */
size_t utf8_printable_length(const char *text);
/* The text without the byte order mark that it may start with. Accepts NULL. */
const char *utf8_skip_mark(const char *text);
bool utf8_valid(const char *text);
bool utf8_printable(const char *text);
/* Replaces each byte that is not UTF-8 with U+FFFD. */
const char *utf8_repair(const char *text);
/* Writes each byte that is not printable as \xNN. */
const char *utf8_escape(const char *text);

#endif
