#include "host/inventory.h"

#include <ctype.h>
#include <string.h>

#include "base/path.h"
#include "base/str.h"
#include "formats/stanzas.h"
#include "host/internal.h"

enum { LARGEST_STATUS = 64 << 20, LARGEST_PREFERENCES = 1 << 20 };

static void add_dpkg(struct host *host, strings patterns, strings *found)
{
    AUTO_FREE char *status = host_slurp(host, "/var/lib/dpkg/status", LARGEST_STATUS);
    char *rest = status;
    for (const char *stanza; (stanza = stanza_next(&rest));) {
        const char *name = stanza_field(stanza, "Package: ");
        if (!strings_match(patterns, name))
            continue;
        const char *state = strings_last(strings_words(stanza_field(stanza, "Status: ")));
        if (!state || str_equal(state, "config-files") || str_equal(state, "not-installed"))
            continue;
        const char *maintainer = str_trim(str_until(stanza_field(stanza, "Maintainer: "), "<"));
        strings parts = STRINGS(str_format("%s %s", name, stanza_field(stanza, "Version: ")));
        if (*maintainer)
            strings_add(&parts, str_concat("by ", maintainer));
        if (!str_equal(state, "installed"))
            strings_add(&parts, state);
        strings_add_new(found, strings_join(parts, ", "));
    }
}

/* For a database with one NAME-VERSION directory for each package. */
static void add_directories(struct host *host, const char *glob, strings patterns, strings *found)
{
    const strings directories = host_glob(host, glob);
    FOR_EACH (directory, directories) {
        const char *entry = path_name(*directory);
        const char *dash = strchr(entry, '-');
        while (dash && !isdigit((unsigned char)dash[1]))
            dash = strchr(dash + 1, '-');
        const char *name = dash ? str_slice(entry, (size_t)(dash - entry)) : NULL;
        if (name && strings_match(patterns, str_lower(name)))
            strings_add_new(found, str_format("%s %s", name, dash + 1));
    }
}

static const char *ask_packages(const struct query *query, void *answer)
{
    const strings patterns = strings_split(query->detail, ' ');
    add_dpkg(query->host, patterns, answer);
    add_directories(query->host, "/var/lib/pacman/local/*", patterns, answer);
    add_directories(query->host, "/var/db/pkg/*/*", patterns, answer);
    return NULL;
}

static const char *ask_pins(const struct query *query, void *answer)
{
    const strings patterns = strings_split(query->detail, ' ');
    strings files = STRINGS("/etc/apt/preferences");
    strings_extend(&files, host_glob(query->host, "/etc/apt/preferences.d/*"));
    FOR_EACH (file, files) {
        AUTO_FREE char *content = host_slurp(query->host, *file, LARGEST_PREFERENCES);
        char *rest = content;
        for (const char *stanza; (stanza = stanza_next(&rest));) {
            const char *pin = stanza_on_one_line(stanza);
            if (strings_match(patterns, str_lower(pin)))
                strings_add(answer, str_format("%s: %s", *file, pin));
        }
    }
    return NULL;
}

static strings ask_matching(struct host *host, const struct question *question, strings patterns)
{
    const strings *answer = host_ask(host, question, strings_join(patterns, " "));
    return answer ? *answer : (strings){0};
}

strings host_packages_matching(struct host *host, strings patterns)
{
    static const struct question question = {"packages", sizeof(strings), ask_packages};
    return ask_matching(host, &question, patterns);
}

strings host_pins_matching(struct host *host, strings patterns)
{
    static const struct question question = {"pins", sizeof(strings), ask_pins};
    return ask_matching(host, &question, patterns);
}
