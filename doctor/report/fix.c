#include "report/fix.h"

#include <string.h>

#include "base/shell.h"
#include "base/str.h"
#include "base/utf8.h"

/* An emptied line stays, so that the numbers in other fixes for the same file still hold. */
static const char *sed_script(int line, const char *replacement)
{
    struct text script = {0};
    text_add(&script, str_format("%ds/.*/", line));
    for (const char *at = replacement; *at; at++) {
        if (strchr("/\\&", *at))
            text_add_char(&script, '\\');
        text_add_char(&script, *at);
    }
    text_add_char(&script, '/');
    return text_string(&script);
}

static const char *command_for(const struct fix_step *step)
{
    const char *sudo = step->needs_sudo ? "sudo " : "";
    switch (step->kind) {
    case STEP_SET:
        return str_format("export %s=%s", shell_quote(step->name), shell_quote(step->value));
    case STEP_PREPEND:
        return str_format("export %s=%s:\"$%s\"", step->name, shell_quote(step->value), step->name);
    case STEP_UNSET:
        return str_format("unset %s", shell_quote(step->name));
    case STEP_REPLACE_LINE:
        return str_format("%s%s", sudo,
                          shell_join(STRINGS("sed", "-i", sed_script(step->line, step->value), step->name)));
    case STEP_APPEND_LINE:
        /* The first newline ends a last line that lacks one. */
        return str_format("printf '\\n%%s\\n' %s | %stee -a %s", shell_quote(step->value), sudo,
                          shell_quote(step->name));
    default:
        return str_format("%s%s", sudo, shell_join(step->argv));
    }
}

strings fix_commands(fix_steps steps)
{
    strings commands = {0};
    FOR_EACH (step, steps)
        strings_add(&commands, command_for(step));
    return commands;
}

static const char *fish_quote(const char *word)
{
    if (shell_quote(word) == word && !strchr(word, '%'))
        return word;
    struct text quoted = {0};
    text_add_char(&quoted, '\'');
    while (*word) {
        const size_t length = utf8_printable_length(word);
        if (*word == '\'' || *word == '\\')
            text_add_char(&quoted, '\\');
        if (length)
            text_add_bytes(&quoted, word, length);
        else
            text_add(&quoted, str_format("'\\X%02x'", (unsigned char)*word));
        word += length ? length : 1;
    }
    text_add_char(&quoted, '\'');
    return text_string(&quoted);
}

strings fix_fish_commands(fix_steps steps)
{
    strings commands = {0};
    FOR_EACH (step, steps) {
        if (step->kind == STEP_SET)
            strings_add(&commands, str_format("set -gx %s %s;", step->name, fish_quote(step->value)));
        else if (step->kind == STEP_PREPEND)
            strings_add(&commands,
                        str_format("set -gx %s %s $%s;", step->name, fish_quote(step->value), step->name));
        else if (step->kind == STEP_UNSET)
            strings_add(&commands, str_format("set -e %s;", step->name));
    }
    return commands;
}
