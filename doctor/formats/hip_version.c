#include "formats/hip_version.h"

#include <limits.h>
#include <string.h>

#include "base/list.h"
#include "base/str.h"

/* The last value of the key. clang trims only the right end of a line. */
static const char *find_value(strings lines, const char *key, int *line)
{
    const char *prefix = str_format("%s=", key);
    for (size_t i = lines.count; i > 0; i--) {
        if (str_starts(lines.items[i - 1], prefix)) {
            *line = (int)i;
            return str_trim(lines.items[i - 1]) + strlen(prefix);
        }
    }
    *line = 0;
    return NULL;
}

static bool read_number(strings lines, const char *key, int *number, struct hip_version_file *file)
{
    long value = 0;
    const char *text = find_value(lines, key, &file->line);
    if (!str_to_long(text, 0, &value) || value < 0 || value > INT_MAX) {
        file->problem = text ? str_format("%s is '%.60s', not a number", key, text)
                             : str_format("no line starts with %s=", key);
        return false;
    }
    *number = (int)value;
    return true;
}

struct hip_version_file hip_version_parse(const char *content)
{
    const strings lines = strings_split(content, '\n');
    struct hip_version_file file = {0};
    struct version version = {.parts = 3};
    if (!read_number(lines, "HIP_VERSION_MAJOR", &version.major, &file) ||
        !read_number(lines, "HIP_VERSION_MINOR", &version.minor, &file))
        return file;
    const char *patch = str_or(find_value(lines, "HIP_VERSION_PATCH", &file.line), "0");
    version.patch = str_leading_int(patch);
    return (struct hip_version_file){version, str_format("%d.%d.%s", version.major, version.minor, patch),
                                     NULL, 0};
}
