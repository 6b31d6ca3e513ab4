/* Finds any of many literal strings in a large text in one pass. */
#ifndef BASE_NEEDLES_H
#define BASE_NEEDLES_H

#include "base/list.h"

#include <stddef.h>

struct needles;

/* Case-sensitive. Fast for up to about 400 literals of three bytes or more, and the longer the shortest is,
 * the faster. An empty literal is never found. */
const struct needles *needles_compile(strings literals);
/* What needles_compile gives on a processor without AVX2. */
const struct needles *needles_compile_portable(strings literals);

/* The leftmost occurrence, and of those that start there the longest, or NULL. `which`, unless NULL, receives
 * its index in the literals. Allocates nothing, so threads may share the needles. */
const char *needles_find(const struct needles *needles, const char *start, const char *end, size_t *which);

#endif
