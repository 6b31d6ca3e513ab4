#include "formats/cmake_cache.h"

#include <string.h>

#include "base/str.h"
#include "base/utf8.h"

cache_entries cmake_cache_read(const char *text)
{
    const strings lines = strings_split(utf8_skip_mark(text), '\n');
    cache_entries entries = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = str_trim(lines.items[i]);
        const char *equals = strchr(line, '=');
        if (!equals || *line == '#' || str_starts(line, "//"))
            continue;
        const char *value = equals + 1;
        if (*value == '\'' && strlen(value) > 1 && str_ends(value, "'"))
            value = str_slice(value + 1, strlen(value) - 2);
        LIST_PUSH(&entries, {str_until(line, ":="), value, (int)i + 1});
    }
    return entries;
}
