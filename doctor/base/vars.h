/* An immutable set of named values: an environment, or the ${names} of a profile. NULL is the empty set, and
 * a change gives a new set, which makes "what if" cheap. */
#ifndef BASE_VARS_H
#define BASE_VARS_H

#include "base/list.h"

struct vars;

const struct vars *vars_from_assignments(const struct vars *base, strings assignments);
/* A NULL value removes the name. */
const struct vars *vars_with(const struct vars *vars, const char *name, const char *value);
const char *vars_get(const struct vars *vars, const char *name);
/* NULL for an empty value too. */
const char *vars_nonempty(const struct vars *vars, const char *name);
/* Sorted. */
strings vars_names(const struct vars *vars);
strings vars_assignments(const struct vars *vars);

/* Replaces each ${name}. Gives NULL when one has no value, so that the caller can drop the template. */
const char *vars_expand(const struct vars *vars, const char *template);
strings vars_expand_all(const struct vars *vars, strings templates);

#endif
