#include "base/vars.h"

#include <string.h>

#include "base/map.h"
#include "base/str.h"

struct vars {
    const struct vars *older;
    const char *name;
    const char *value;
};

const struct vars *vars_with(const struct vars *vars, const char *name, const char *value)
{
    struct vars *newer = NEW(struct vars);
    *newer = (struct vars){vars, name, value};
    return newer;
}

const struct vars *vars_from_assignments(const struct vars *base, strings assignments)
{
    FOR_EACH (assignment, assignments) {
        const char *equals = strchr(*assignment, '=');
        if (equals)
            base = vars_with(base, str_until(*assignment, "="), equals + 1);
    }
    return base;
}

const char *vars_get(const struct vars *vars, const char *name)
{
    for (; vars; vars = vars->older)
        if (vars->name[0] == name[0] && strcmp(vars->name, name) == 0)
            return vars->value;
    return NULL;
}

const char *vars_nonempty(const struct vars *vars, const char *name)
{
    const char *value = vars_get(vars, name);
    return str_empty(value) ? NULL : value;
}

strings vars_names(const struct vars *vars)
{
    struct map seen = {0};
    strings names = {0};
    for (; vars; vars = vars->older) {
        if (map_find(&seen, vars->name, strlen(vars->name)))
            continue;
        map_put(&seen, vars->name, NULL);
        if (vars->value)
            strings_add(&names, vars->name);
    }
    strings_sort(names);
    return names;
}

strings vars_assignments(const struct vars *vars)
{
    const strings names = vars_names(vars);
    strings assignments = {0};
    FOR_EACH (name, names)
        strings_add(&assignments, str_format("%s=%s", *name, vars_get(vars, *name)));
    return assignments;
}

const char *vars_expand(const struct vars *vars, const char *template)
{
    if (!template || !strchr(template, '$'))
        return template;
    struct text result = {0};
    for (const char *open; (open = strstr(template, "${"));) {
        const char *close = strchr(open, '}');
        const char *value = close ? vars_get(vars, str_until(open + 2, "}")) : NULL;
        if (!value)
            return NULL;
        text_add_bytes(&result, template, (size_t)(open - template));
        template = close + 1;
        /* A prefix of "/" must not give "//usr". */
        if (*template != '/' || !str_equal(value, "/"))
            text_add(&result, value);
    }
    text_add(&result, template);
    return text_string(&result);
}

strings vars_expand_all(const struct vars *vars, strings templates)
{
    strings expanded = {0};
    FOR_EACH (template, templates) {
        const char *text = vars_expand(vars, *template);
        if (text)
            strings_add(&expanded, text);
    }
    return expanded;
}
