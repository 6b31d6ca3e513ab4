#include "host/packages.h"

#include <string.h>

#include "base/path.h"
#include "base/str.h"
#include "host/internal.h"

enum { LARGEST_FILE_LIST = 64 << 20 };

struct database {
    const char *lists;
    const char *(*package_of)(const char *list_path);
    /* Whether the text around an occurrence of the path, less its leading slash, makes it a whole entry. */
    bool (*is_entry)(const char *content, const char *start, const char *end);
    /* The path on one line of a list, or NULL. */
    const char *(*path_on)(const char *line);
};

struct owner_answer {
    const char *package;
};

static const char *drop_fields(const char *name, int count)
{
    for (const char *dash; count > 0 && (dash = strrchr(name, '-')); count--)
        name = str_slice(name, (size_t)(dash - name));
    return name;
}

static bool preceded_by(const char *content, const char *start, const char *text)
{
    const size_t length = strlen(text);
    if ((size_t)(start - content) < length || memcmp(start - length, text, length) != 0)
        return false;
    return start - length == content || *(start - length - 1) == '\n';
}

static const char *dpkg_package(const char *list_path)
{
    const char *name = path_name(list_path);
    return str_until(str_slice(name, strlen(name) - strlen(".list")), ":");
}

static bool dpkg_entry(const char *content, const char *start, const char *end)
{
    return preceded_by(content, start, "/") && (*end == '\n' || !*end);
}

static const char *pacman_package(const char *list_path)
{
    return drop_fields(path_name(path_parent(list_path)), 2);
}

static bool pacman_entry(const char *content, const char *start, const char *end)
{
    end += *end == '/';
    return preceded_by(content, start, "") && (*end == '\n' || !*end);
}

static const char *portage_package(const char *list_path)
{
    const char *directory = path_parent(list_path);
    const char *name = path_name(directory);
    const char *last = strrchr(name, '-');
    const bool revised = last && last[1] == 'r' && str_leading_int(last + 2);
    return path_join(path_name(path_parent(directory)), drop_fields(name, revised ? 2 : 1));
}

static bool portage_entry(const char *content, const char *start, const char *end)
{
    if (preceded_by(content, start, "dir /"))
        return *end == '\n';
    return (preceded_by(content, start, "obj /") || preceded_by(content, start, "sym /")) && *end == ' ';
}

static const char *dpkg_path(const char *line)
{
    return *line == '/' ? line : NULL;
}

static const char *pacman_path(const char *line)
{
    return *line && *line != '%' && !strchr(line, '\t') ? str_concat("/", line) : NULL;
}

/* "obj PATH MD5 TIME" or "sym PATH -> TARGET TIME" */
static const char *portage_path(const char *line)
{
    const char *path = str_or(str_after(line, "obj "), str_after(line, "sym "));
    const char *end = path ? strstr(path, " -> ") : NULL;
    if (path && *line == 'o' && (end = strrchr(path, ' ')))
        end = memrchr(path, ' ', (size_t)(end - path));
    return end ? str_slice(path, (size_t)(end - path)) : NULL;
}

static const struct database databases[] = {
    {"/var/lib/dpkg/info/*.list", dpkg_package, dpkg_entry, dpkg_path},
    {"/var/lib/pacman/local/*/files", pacman_package, pacman_entry, pacman_path},
    {"/var/db/pkg/*/*/CONTENTS", portage_package, portage_entry, portage_path},
};

static bool lists_path(struct host *host, const struct database *database, const char *list,
                       strings spellings)
{
    AUTO_FREE char *content = host_slurp(host, list, LARGEST_FILE_LIST);
    FOR_EACH (path, spellings)
        for (const char *at = content; at && (at = strstr(at, *path + 1)); at++)
            if (database->is_entry(content, at, at + strlen(*path + 1)))
                return true;
    return false;
}

static const char *ask_owner(const struct query *query, void *answer)
{
    /* Where /lib is a link into /usr, a package may list either spelling. */
    strings spellings = STRINGS(query->detail);
    if (str_starts(query->detail, "/usr/lib") || str_starts(query->detail, "/usr/bin/"))
        strings_add(&spellings, query->detail + strlen("/usr"));
    strings owners = {0};
    for (size_t i = 0; i < COUNT_OF(databases); i++) {
        const strings lists = host_glob(query->host, databases[i].lists);
        FOR_EACH (list, lists)
            if (lists_path(query->host, &databases[i], *list, spellings))
                strings_add_new(&owners, databases[i].package_of(*list));
    }
    ((struct owner_answer *)answer)->package = owners.count == 1 ? owners.items[0] : NULL;
    return NULL;
}

const char *host_package_owning(struct host *host, const char *path)
{
    static const struct question question = {"owner", sizeof(struct owner_answer), ask_owner};
    if (str_empty(path) || str_empty(path_name(path)))
        return NULL;
    const size_t mark = host_doubt_mark(host);
    const char *real = path_join(host_nearest_real_path(host, path_parent(path)), path_name(path));
    const struct owner_answer *answer = host_ask(host, &question, real);
    host_forget_doubts(host, mark);
    return answer ? answer->package : NULL;
}

bool host_package_files(struct host *host, const char *package, strings *paths)
{
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(databases); i++) {
        const strings lists = host_glob(host, databases[i].lists);
        FOR_EACH (list, lists) {
            if (!str_equal(databases[i].package_of(*list), str_until(package, ":")))
                continue;
            found = true;
            AUTO_FREE char *content = host_slurp(host, *list, LARGEST_FILE_LIST);
            const strings lines = strings_split(content, '\n');
            FOR_EACH (line, lines)
                if (databases[i].path_on(*line))
                    strings_add(paths, databases[i].path_on(*line));
        }
    }
    return found;
}
