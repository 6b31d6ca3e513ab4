/* The keys of JSON files that people may have edited. */
#ifndef FORMATS_JSON_MEMBER_H
#define FORMATS_JSON_MEMBER_H

#include <jansson.h>

/* The member with that name in any letter case, or NULL. Not for keys that are data, such as paths. */
json_t *json_member(const json_t *object, const char *name);

#endif
