#include "formats/json_member.h"

#include <stdint.h>
#include <strings.h>

json_t *json_member(const json_t *object, const char *name)
{
    json_t *value = json_object_get(object, name);
    /* jansson's iterators change nothing, but take no const object. */
    json_t *iterated = (json_t *)(uintptr_t)object; // NOLINT(performance-no-int-to-ptr)
    for (void *at = json_object_iter(iterated); at && !value; at = json_object_iter_next(iterated, at))
        if (strcasecmp(json_object_iter_key(at), name) == 0)
            value = json_object_iter_value(at);
    return value;
}
