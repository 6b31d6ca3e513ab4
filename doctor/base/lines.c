#include "base/lines.h"

#include <stdint.h>
#include <string.h>

/* The compiler turns this into SSE2 or NEON, or into plain loops. */
typedef uint8_t byte_vector __attribute__((vector_size(16)));

/* All bits are set, which is minus one, where there is a line feed. */
static inline byte_vector line_feeds_at(const char *at)
{
    byte_vector bytes;
    memcpy(&bytes, at, sizeof bytes);
    return (byte_vector)(bytes == '\n');
}

size_t count_line_feeds(const char *start, const char *end)
{
    size_t count = 0;
    while (end - start >= 32) {
        byte_vector counts = {0};
        for (int round = 0; round < UINT8_MAX / 2 && end - start >= 32; round++, start += 32)
            counts -= line_feeds_at(start) + line_feeds_at(start + 16);
        for (size_t i = 0; i < sizeof counts; i++)
            count += counts[i];
    }
    for (; start < end; start++)
        count += *start == '\n';
    return count;
}
