/* Turns options into the profiles and the checks in use. */
#include "commands/command.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/path.h"
#include "base/str.h"
#include "commands/open_modules.h"

static void add_profiles_in(strings *files, const char *parent)
{
    if (!parent || *parent != '/')
        return;
    struct text pattern = {0};
    for (const char *at = parent; *at; at++) {
        if (strchr("*?[\\", *at))
            text_add_char(&pattern, '\\');
        text_add_char(&pattern, *at);
    }
    glob_t found;
    if (glob(path_join(text_string(&pattern), "rocm-doctor/*.ini"), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            strings_add(files, str_copy(found.gl_pathv[i]));
    globfree(&found);
}

const struct catalog *open_catalog(const struct options *options)
{
    strings files = {0};
    if (!option_given(options, OPTION_NO_CONFIG)) {
        const char *own = getenv("XDG_CONFIG_HOME");
        const char *home = getenv("HOME");
        add_profiles_in(&files, SYSCONFDIR);
        add_profiles_in(&files, str_empty(own) && home ? path_join(home, ".config") : own);
    }
    if (option_layout_file(options))
        strings_add(&files, option_layout_file(options));
    const char *error = NULL;
    const struct catalog *catalog = catalog_load(files, &error);
    if (!catalog)
        trouble("%s", error);
    return catalog;
}

bool open_selection(const struct options *options, struct selection *selection)
{
    if (!open_modules(options))
        return false;
    const char *error = NULL;
    if (selection_make(selection, checks_all(), option_words(options, OPTION_ONLY),
                       option_words(options, OPTION_SKIP), option_words(options, OPTION_ENABLE), &error))
        return true;
    trouble("%s", error);
    return false;
}
