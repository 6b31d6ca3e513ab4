#include "formats/stanzas.h"

#include <string.h>

#include "base/list.h"
#include "base/str.h"

const char *stanza_next(char **rest)
{
    char *start = *rest;
    if (!start)
        return NULL;
    start += strspn(start, "\n");
    char *end = strstr(start, "\n\n");
    if (end)
        *end = '\0';
    *rest = end ? end + 2 : NULL;
    return start;
}

const char *stanza_field(const char *stanza, const char *label)
{
    for (const char *at = stanza; (at = strstr(at, label)); at++)
        if (at == stanza || at[-1] == '\n')
            return str_until(at + strlen(label), "\n");
    return "";
}

const char *stanza_on_one_line(const char *stanza)
{
    const strings lines = strings_split(stanza, '\n');
    strings kept = {0};
    FOR_EACH (line, lines)
        if (**line && **line != '#' && !str_starts(*line, "Explanation:"))
            strings_add(&kept, *line);
    return strings_join(kept, "; ");
}
