#include "formats/directives.h"

#include <ctype.h>
#include <string.h>

#include "base/identifier.h"
#include "base/lines.h"
#include "base/str.h"
#include "base/utf8.h"

enum { LONGEST_DIRECTIVE = 1024, LONGEST_KEPT_VALUE = 48 };

struct scanner {
    const char *at;
    const char *counted; /* lines are counted lazily, up to here */
    int line;
};

static int line_at(struct scanner *scanner, const char *position)
{
    scanner->line += (int)count_line_feeds(scanner->counted, position);
    scanner->counted = position;
    return scanner->line;
}

/* Each skip function returns its argument when there is nothing of its kind there. */
static const char *skip_continuation(const char *at)
{
    if (*at != '\\')
        return at;
    const char *newline = at + 1 + (at[1] == '\r');
    return *newline == '\n' ? newline + 1 : at;
}

static const char *skip_comment(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strchrnul(at, '\n');
    if (at[0] != '/' || at[1] != '*')
        return at;
    /* Faster than strstr, since comments hold many stars and few slashes. */
    const char *end = strchrnul(at + 2, '/');
    while (*end && (end == at + 2 || end[-1] != '*'))
        end = strchrnul(end + 1, '/');
    return end + (*end != '\0');
}

static const char *skip_literal(const char *at)
{
    if (*at != '"' && *at != '\'')
        return at;
    const char *end = at + 1;
    for (; *end && *end != *at && *end != '\n'; end++)
        end += *end == '\\' && end[1];
    return *end == *at ? end + 1 : at + 1; /* a lone quote is a digit separator or an apostrophe */
}

/* Copies one directive without its comments and continuations. Returns false when it had to be cut. */
static bool read_directive(struct scanner *scanner, char *text)
{
    size_t length = 0;
    const char *at = scanner->at + 1;
    while (*at && *at != '\n') {
        const char *next = *at == '\\' ? skip_continuation(at) : skip_comment(at);
        if (next != at) {
            if (*at == '/' && length < LONGEST_DIRECTIVE)
                text[length++] = ' ';
            at = next;
            continue;
        }
        next = skip_literal(at);
        if (next == at)
            next = at + 1 + strcspn(at + 1, "\n\\/\"'");
        const size_t room = LONGEST_DIRECTIVE - length;
        const size_t count = (size_t)(next - at) < room ? (size_t)(next - at) : room;
        memcpy(text + length, at, count);
        length += count;
        at = next;
    }
    scanner->at = at;
    const bool whole = length < LONGEST_DIRECTIVE;
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    text[length] = '\0';
    return whole;
}

static bool starts_line(const char *source, const char *at)
{
    while (at > source && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == source || at[-1] == '\n';
}

static const char *definition_text(const char *text)
{
    const size_t name_length = identifier_length(text);
    if (text[name_length] == '(' || strlen(text + name_length) > LONGEST_KEPT_VALUE)
        return str_concat(str_slice(text, name_length), " ?");
    return str_copy(text);
}

static void add_directive(directives *found, int line, const char *text, bool whole)
{
    static const struct {
        const char *keyword;
        enum directive_kind kind;
        const char *test;
    } keywords[] = {
        {"define", DIRECTIVE_DEFINE, NULL},   {"if", DIRECTIVE_IF, NULL},
        {"endif", DIRECTIVE_ENDIF, NULL},     {"else", DIRECTIVE_ELSE, NULL},
        {"ifdef", DIRECTIVE_IF, "defined "},  {"ifndef", DIRECTIVE_IF, "!defined "},
        {"elif", DIRECTIVE_ELIF, NULL},       {"elifdef", DIRECTIVE_ELIF, "defined "},
        {"undef", DIRECTIVE_UNDEF, NULL},     {"elifndef", DIRECTIVE_ELIF, "!defined "},
        {"include", DIRECTIVE_INCLUDE, NULL}, {"include_next", DIRECTIVE_INCLUDE_NEXT, NULL},
        {"error", DIRECTIVE_ERROR, NULL},
    };
    text += strspn(text, " \t");
    const size_t length = identifier_length(text);
    const char *rest = text + length + strspn(text + length, " \t");
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (*keywords[i].keyword != *text || strncmp(keywords[i].keyword, text, length) != 0 ||
            keywords[i].keyword[length])
            continue;
        struct directive directive = {keywords[i].kind, line, "?"};
        if (keywords[i].test)
            directive.text = str_concat(keywords[i].test, str_slice(rest, identifier_length(rest)));
        else if (directive.kind == DIRECTIVE_DEFINE)
            directive.text = definition_text(rest);
        else if (whole)
            directive.text = str_copy(rest);
        LIST_PUSH(found, directive);
        return;
    }
}

/* Moves to the next of the stop characters in code. They must include the slash and both quotes. */
static bool advance(struct scanner *scanner, const char *stops)
{
    while (*(scanner->at += strcspn(scanner->at, stops))) {
        if (!strchr("/\"'", *scanner->at))
            return true;
        const char *next = skip_literal(scanner->at);
        next = next == scanner->at ? skip_comment(next) : next;
        scanner->at = next + (next == scanner->at);
    }
    return false;
}

directives directives_read(const char *source)
{
    directives found = {0};
    source = utf8_skip_mark(source);
    struct scanner scanner = {source, source, 1};
    while (advance(&scanner, "#/\"'")) {
        if (!starts_line(source, scanner.at)) {
            scanner.at++;
            continue;
        }
        char text[LONGEST_DIRECTIVE + 1];
        const int line = line_at(&scanner, scanner.at);
        const bool whole = read_directive(&scanner, text);
        add_directive(&found, line, text, whole);
    }
    return found;
}

line_numbers directives_find_uses(const char *source, const char *identifier)
{
    line_numbers lines = {0};
    const char stops[] = {'#', '/', '"', '\'', identifier[0], '\0'};
    source = utf8_skip_mark(source);
    struct scanner scanner = {source, source, 1};
    while (advance(&scanner, stops)) {
        char text[LONGEST_DIRECTIVE + 1];
        if (*scanner.at == '#' && starts_line(source, scanner.at)) {
            read_directive(&scanner, text);
            continue;
        }
        const size_t length = identifier_length(scanner.at);
        const bool starts_word = scanner.at == source || !is_identifier_character(scanner.at[-1]);
        if (starts_word && length == strlen(identifier) && memcmp(scanner.at, identifier, length) == 0)
            LIST_PUSH(&lines, line_at(&scanner, scanner.at));
        scanner.at += length ? length : 1;
    }
    return lines;
}
