#include "formats/clang_verbose.h"

#include <string.h>

#include "base/str.h"

enum { LONGEST_ERROR = 400 };

static bool is_error(const char *line)
{
    static const char *const signs[] = {
        "error:", "error while loading", "not found",           "cannot find",
        "Can't ", "Permission denied",   "undefined reference", "Segmentation fault"};
    if (str_starts(line, " \"") || str_starts(line, "Warning:"))
        return false;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(line, signs[i]))
            return true;
    return false;
}

static void read_line(const char *line, struct clang_verbose *verbose)
{
    const char *found = str_after(line, "Found HIP installation: ");
    const char *comma = found ? strstr(found, ", version ") : NULL;
    if (comma) {
        verbose->hip_root = str_slice(found, (size_t)(comma - found));
        verbose->hip_version = str_after(comma, ", version ");
    }
    verbose->gcc_dir = str_or(verbose->gcc_dir, str_after(line, "Selected GCC installation: "));
    const char *banner = strstr(line, "clang version ");
    if (banner && !verbose->version)
        verbose->version = str_until(str_after(banner, "clang version "), " ");
    if (!verbose->first_error && is_error(line))
        verbose->first_error = str_slice(line, strnlen(line, LONGEST_ERROR));
}

struct clang_verbose clang_verbose_read(const char *output)
{
    struct clang_verbose verbose = {0};
    bool in_search_list = false;
    while (*output) {
        const char *line = str_until(output, "\r\n");
        output += strlen(line);
        output += strspn(output, "\r\n");
        in_search_list &= *line == ' ';
        if (in_search_list)
            strings_add(&verbose.include_dirs, line + 1);
        else if (str_starts(line, "#include <...> search starts here"))
            in_search_list = !verbose.include_dirs.count;
        else
            read_line(line, &verbose);
    }
    return verbose;
}
