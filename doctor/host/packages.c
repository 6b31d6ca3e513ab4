#include "host/packages.h"

#include <string.h>

#include "base/path.h"
#include "base/str.h"
#include "formats/package_lists.h"
#include "host/internal.h"

enum { LARGEST_FILE_LIST = 64 << 20 };

struct owner_answer {
    const char *package;
};

static bool lists_path(struct host *host, const struct package_list_format *format, const char *list,
                       strings spellings)
{
    AUTO_FREE char *content = host_slurp(host, list, LARGEST_FILE_LIST);
    FOR_EACH (path, spellings)
        if (package_list_has(format, content, *path))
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
    for (const struct package_list_format *format = package_list_formats; format->lists; format++) {
        const strings lists = host_glob(query->host, format->lists);
        FOR_EACH (list, lists)
            if (lists_path(query->host, format, *list, spellings))
                strings_add_new(&owners, format->package_of(*list));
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
    const char *real = host_real_name(host, path);
    const struct owner_answer *answer = host_ask(host, &question, real);
    host_forget_doubts(host, mark);
    return answer ? answer->package : NULL;
}

bool host_package_files(struct host *host, const char *package, strings *paths)
{
    bool found = false;
    for (const struct package_list_format *format = package_list_formats; format->lists; format++) {
        const strings lists = host_glob(host, format->lists);
        FOR_EACH (list, lists) {
            if (!str_equal(format->package_of(*list), str_until(package, ":")))
                continue;
            found = true;
            AUTO_FREE char *content = host_slurp(host, *list, LARGEST_FILE_LIST);
            strings_extend(paths, package_list_paths(format, content));
        }
    }
    return found;
}
