#include "formats/assignments.h"

#include "base/path.h"
#include "base/shell.h"
#include "base/str.h"

const char *assignment_value(const char *content, const char *name)
{
    const strings lines = strings_split(content, '\n');
    const char *prefix = str_format("%s=", name);
    const char *value = NULL;
    FOR_EACH (line, lines) {
        const char *rest = str_after(str_trim(*line), prefix);
        if (rest)
            value = strings_join(shell_split(rest), " ");
    }
    return value;
}

bool assignment_sets(const char *line, const char *name)
{
    const shell_words words = shell_scan(line, NULL);
    bool after_set = false;
    FOR_EACH (word, words) {
        const char *rest = str_after(word->text, name);
        if (line[word->start] == '#' || str_equal(word->text, "alias"))
            break;
        if (rest && line[word->start] == *name &&
            (*rest == '=' || str_starts(rest, "+=") || (!*rest && after_set)))
            return true;
        if (*word->text != '-')
            after_set = str_equal(word->text, "setenv") || str_equal(word->text, "set");
        else if (str_equal(word->text, "-e") || str_equal(word->text, "-q"))
            after_set = false;
    }
    return false;
}

const char *sourced_file(const char *line, const char *home)
{
    const strings words = shell_split(line);
    for (size_t i = 0; i + 1 < words.count && *words.items[i] != '#'; i++) {
        if (!str_equal(words.items[i], "source") && !str_equal(words.items[i], "."))
            continue;
        const char *file = str_until(words.items[i + 1], ";");
        const char *rest =
            str_or(str_after(file, "~/"), str_or(str_after(file, "$HOME/"), str_after(file, "${HOME}/")));
        if (rest)
            return path_join(home, rest);
        return *file == '/' ? file : NULL;
    }
    return NULL;
}
