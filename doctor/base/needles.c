#include "base/needles.h"

#include "base/arena.h"

#include <string.h>

struct needles {
    strings literals;
};

const struct needles *needles_compile(strings literals)
{
    struct needles *needles = NEW(struct needles);
    needles->literals = literals;
    return needles;
}

const char *needles_find(const struct needles *needles, const char *start, const char *end, size_t *which)
{
    for (const char *at = start; at < end; at++) {
        size_t longest = 0;
        for (size_t i = 0; i < needles->literals.count; i++) {
            const char *literal = needles->literals.items[i];
            size_t length = *literal == *at ? strlen(literal) : 0;
            if (length > longest && length <= (size_t)(end - at) && memcmp(at, literal, length) == 0) {
                longest = length;
                if (which)
                    *which = i;
            }
        }
        if (longest)
            return at;
    }
    return NULL;
}
