#include "formats/package_lists.h"

#include <string.h>

#include "base/path.h"
#include "base/str.h"

static const char *drop_fields(const char *name, int count)
{
    for (const char *dash; count > 0 && (dash = strrchr(name, '-')); count--)
        name = str_slice(name, (size_t)(dash - name));
    return name;
}

static const char *dpkg_package(const char *list_path)
{
    const char *name = path_name(list_path);
    return str_until(str_slice(name, strlen(name) - strlen(".list")), ":");
}

static const char *dpkg_path(const char *line)
{
    return *line == '/' ? line : NULL;
}

static const char *pacman_package(const char *list_path)
{
    return drop_fields(path_name(path_parent(list_path)), 2);
}

static const char *pacman_path(const char *line)
{
    return *line && *line != '%' && !strchr(line, '\t') ? str_concat("/", line) : NULL;
}

static const char *portage_package(const char *list_path)
{
    const char *directory = path_parent(list_path);
    const char *name = path_name(directory);
    const char *last = strrchr(name, '-');
    const bool revised = last && last[1] == 'r' && str_leading_int(last + 2);
    return path_join(path_name(path_parent(directory)), drop_fields(name, revised ? 2 : 1));
}

/* "dir PATH", "obj PATH MD5 TIME" or "sym PATH -> TARGET TIME" */
static const char *portage_path(const char *line)
{
    if (str_starts(line, "dir "))
        return str_concat(str_after(line, "dir "), "/");
    const char *path = str_or(str_after(line, "obj "), str_after(line, "sym "));
    const char *end = path ? strstr(path, " -> ") : NULL;
    if (path && *line == 'o' && (end = strrchr(path, ' ')))
        end = memrchr(path, ' ', (size_t)(end - path));
    return end ? str_slice(path, (size_t)(end - path)) : NULL;
}

const struct package_list_format package_list_formats[] = {
    {"/var/lib/dpkg/info/*.list", dpkg_package, dpkg_path},
    {"/var/lib/pacman/local/*/files", pacman_package, pacman_path},
    {"/var/db/pkg/*/*/CONTENTS", portage_package, portage_path},
    {0},
};

strings package_list_paths(const struct package_list_format *format, const char *content)
{
    const strings lines = strings_split(content, '\n');
    strings paths = {0};
    FOR_EACH (line, lines) {
        const char *path = format->path_on(*line);
        if (path)
            strings_add(&paths, path);
    }
    return paths;
}

/* A system has thousands of lists, so only the lines that may end in the path are taken apart. */
bool package_list_has(const struct package_list_format *format, const char *content, const char *path)
{
    const char *relative = str_or(str_after(path, "/"), path);
    const size_t length = strlen(relative);
    for (const char *at = content; at && *at && (at = strstr(at, relative));) {
        const char *after = at + length + (at[length] == '/');
        if (!strchr(" \n", *after)) {
            at++;
            continue;
        }
        const char *before = memrchr(content, '\n', (size_t)(at - content));
        const char *rest = str_after(format->path_on(str_until(before ? before + 1 : content, "\n")), path);
        if (str_equal(rest, "") || str_equal(rest, "/"))
            return true;
        at = strchrnul(at, '\n');
        at += *at != '\0';
    }
    return false;
}
