#include "formats/cmake.h"

#include <string.h>

#include "base/identifier.h"
#include "base/lines.h"
#include "base/str.h"

/* The length of a bracket such as "[==[" at the start of the text, or 0. */
static size_t bracket_length(const char *text)
{
    if (*text != '[')
        return 0;
    const size_t equals = strspn(text + 1, "=");
    return text[equals + 1] == '[' ? equals + 2 : 0;
}

static const char *after_bracket(const char *text, size_t length)
{
    for (const char *end = strchr(text + length, ']'); end; end = strchr(end + 1, ']'))
        if (strspn(end + 1, "=") == length - 2 && end[length - 1] == ']')
            return end + length;
    return text + strlen(text);
}

static const char *after_blanks(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n");
        if (*text != '#')
            return text;
        const size_t bracket = bracket_length(text + 1);
        text = bracket ? after_bracket(text + 1, bracket) : text + strcspn(text, "\n");
    }
}

static const char *unescaped(const char *text, const char *stops)
{
    text += strcspn(text, stops);
    while (*text == '\\') {
        text += text[1] ? 2 : 1;
        text += strcspn(text, stops);
    }
    return text;
}

/* Returns what follows the closing parenthesis, or NULL when there is none. words may be NULL. */
static const char *read_words(const char *text, cmake_words *words)
{
    for (size_t depth = 1;;) {
        const char *start = after_blanks(text);
        const size_t bracket = bracket_length(start);
        const size_t quote = bracket ? bracket : *start == '"';
        if (*start == '(' || *start == ')') {
            depth = *start == '(' ? depth + 1 : depth - 1;
            text = start + 1;
        } else if (bracket) {
            text = after_bracket(start, bracket);
        } else if (quote) {
            text = unescaped(start + 1, "\\\"");
            text += *text != '\0';
        } else {
            text = unescaped(start, "\\ \t\r\n()#");
        }
        if (!depth)
            return text;
        if (!*text)
            return NULL;
        if (words)
            LIST_PUSH(words, {str_slice(start + quote, (size_t)(text - start) - 2 * quote), quote != 0});
    }
}

cmake_commands cmake_read(const char *text)
{
    cmake_commands commands = {0};
    const char *counted = text;
    int line = 1;
    size_t definitions = 0;
    while (text) {
        const char *start = after_blanks(text);
        text = start + identifier_length(start);
        struct cmake_command command = {.name = str_lower(str_slice(start, (size_t)(text - start)))};
        text += strspn(text, " \t");
        if (!*command.name || *text != '(')
            break;
        definitions += !strcmp(command.name, "macro") || !strcmp(command.name, "function");
        text = read_words(text + 1, definitions ? NULL : &command.words);
        if (definitions) {
            definitions -= !strcmp(command.name, "endmacro") || !strcmp(command.name, "endfunction");
        } else if (text) {
            line += (int)count_line_feeds(counted, start);
            counted = start;
            command.line = line;
            LIST_PUSH(&commands, command);
        }
    }
    return commands;
}
