#include "base/version.h"

#include <ctype.h>
#include <string.h>

#include "base/str.h"

struct version version_parse(const char *text)
{
    int numbers[3] = {0};
    int parts = 0;
    while (text && parts < 3 && isdigit((unsigned char)*text)) {
        numbers[parts++] = str_leading_int(text);
        text += strspn(text, "0123456789");
        text = *text == '.' ? text + 1 : NULL;
    }
    return (struct version){numbers[0], numbers[1], numbers[2], parts};
}

static int compare_parts(struct version a, struct version b, int parts)
{
    const int left[] = {a.major, a.minor, a.patch};
    const int right[] = {b.major, b.minor, b.patch};
    for (int i = 0; i < parts && i < 3; i++)
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
    return 0;
}

int version_compare(struct version a, struct version b)
{
    return compare_parts(a, b, 3);
}

bool version_same_release(struct version a, struct version b)
{
    return compare_parts(a, b, 2) == 0;
}

const char *version_text(struct version version)
{
    switch (version.parts) {
    case 0:
        return NULL;
    case 1:
        return str_format("%d", version.major);
    case 2:
        return str_format("%d.%d", version.major, version.minor);
    default:
        return str_format("%d.%d.%d", version.major, version.minor, version.patch);
    }
}

bool version_in(struct version version, const char *ranges)
{
    while (ranges && *(ranges += strspn(ranges, ", "))) {
        const size_t length = strcspn(ranges, ", ");
        const char *dash = memchr(ranges, '-', length);
        const struct version low = version_parse(ranges);
        const struct version high = dash ? version_parse(dash + 1) : low;
        if ((dash || low.parts) && compare_parts(version, low, low.parts) >= 0 &&
            compare_parts(version, high, high.parts) <= 0)
            return true;
        ranges += length;
    }
    return false;
}

bool major_in(int major, const char *ranges)
{
    return version_in((struct version){.major = major, .parts = 1}, ranges);
}
