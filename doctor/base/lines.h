/* Counting the lines of a large text. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include <stddef.h>

size_t count_line_feeds(const char *start, const char *end);

#endif
