#include "formats/clang_config.h"

#include <string.h>

#include "base/str.h"
#include "base/utf8.h"

config_words clang_config_read(const char *content)
{
    config_words found = {0};
    const strings lines = strings_split(utf8_skip_mark(content), '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (*str_trim(line) == '#')
            continue;
        const shell_words words = shell_scan(line, NULL);
        FOR_EACH (word, words) {
            const bool continuation = line[word->start] == '\\' && !*str_trim(line + word->start + 1);
            if (!continuation)
                LIST_PUSH(&found, {*word, line, (int)i + 1});
        }
    }
    return found;
}
