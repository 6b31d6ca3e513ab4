#include "formats/compile_commands.h"

#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/shell.h"
#include "base/str.h"
#include "formats/json_member.h"

static bool fail(struct compile_database *database, int line, const char *cause)
{
    database->error =
        str_format("%s:%d: %s", database->name, line, ferror(database->stream) ? strerror(errno) : cause);
    return false;
}

static int next_byte(struct compile_database *database)
{
    const int byte = getc_unlocked(database->stream);
    database->line += byte == '\n' && database->line < INT_MAX;
    return byte;
}

static int next_token(struct compile_database *database)
{
    int byte = next_byte(database);
    while (byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n')
        byte = next_byte(database);
    return byte;
}

static bool open_array(struct compile_database *database)
{
    database->line = 1;
    int token = next_token(database);
    if (token == 0xef && next_byte(database) == 0xbb && next_byte(database) == 0xbf)
        token = next_token(database);
    if (token == 0xff || token == 0xfe)
        return fail(database, 1, "the file is UTF-16, but must be UTF-8");
    return token == '[' ||
           fail(database, database->line,
                token == EOF ? "the file is empty" : "expected '[', which starts the list of commands");
}

/* Whether an entry follows; its opening brace has then been read. */
static bool find_entry(struct compile_database *database)
{
    const bool first = !database->line;
    if (first && !open_array(database))
        return false;
    int token = next_token(database);
    if (token == ']')
        return next_token(database) != EOF &&
               fail(database, database->line, "text follows the list of commands");
    if (!first && token != EOF) {
        if (token != ',')
            return fail(database, database->line, "expected ',' or ']' after an entry");
        token = next_token(database);
    }
    return token == '{' || fail(database, database->line,
                                token == EOF ? "the file is cut off before its closing ']'"
                                             : "expected '{', which starts an entry");
}

/* Only finds where the entry ends, and leaves its syntax to the parser. 0 when it is too long. */
static size_t gather_entry(struct compile_database *database)
{
    size_t length = 0;
    size_t depth = 0;
    bool quoted = false;
    bool escaped = false;
    for (int byte = '{'; byte != EOF; byte = next_byte(database)) {
        if (length == COMPILE_ENTRY_LIMIT)
            return 0;
        if (length == database->capacity) {
            database->capacity = length ? 2 * length : 4096;
            database->buffer = heap_resize(database->buffer, database->capacity);
        }
        database->buffer[length++] = (char)byte;
        if (quoted && byte == '\n')
            break;
        if (escaped)
            escaped = false;
        else if (quoted && byte == '\\')
            escaped = true;
        else if (byte == '"')
            quoted = !quoted;
        else if (!quoted && byte == '{')
            depth++;
        else if (!quoted && byte == '}' && --depth == 0)
            break;
    }
    return length;
}

/* CMake writes paths as they are, in any encoding, and the parser takes only UTF-8. */
static json_t *parse_entry(char *bytes, size_t length, json_error_t *error)
{
    json_t *object = json_loadb(bytes, length, 0, error);
    if (object || json_error_code(error) != json_error_invalid_utf8)
        return object;
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)bytes[i] >= 0x80)
            bytes[i] = '?';
    return json_loadb(bytes, length, 0, error);
}

static const char *text_member(const json_t *object, const char *key)
{
    return str_copy(str_or(json_string_value(json_member(object, key)), ""));
}

/* Returns what is wrong, or NULL. */
static const char *read_words(const json_t *object, strings *words)
{
    const json_t *list = json_member(object, "arguments");
    const char *command = json_string_value(json_member(object, "command"));
    if (list && !json_is_array(list))
        return "\"arguments\" is not a list";
    if (!list && !command)
        return "the entry has neither a \"command\" string nor \"arguments\"";
    if (!list)
        *words = shell_split(command);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *word = json_string_value(json_array_get(list, i));
        if (!word)
            return "\"arguments\" holds something other than a string";
        strings_add(words, str_copy(word));
    }
    return words->count ? NULL : "the entry's command is empty";
}

bool compile_database_next(struct compile_database *database, struct compile_entry *entry)
{
    if (!find_entry(database))
        return false;
    const int line = database->line;
    const size_t length = gather_entry(database);
    if (!length)
        return fail(database, line,
                    str_format("the entry is larger than the limit of %d MiB", COMPILE_ENTRY_LIMIT >> 20));
    json_error_t error;
    json_t *object = parse_entry(database->buffer, length, &error);
    if (!object)
        return fail(database, line + (error.line > 0 ? error.line - 1 : 0), error.text);
    *entry = (struct compile_entry){.directory = text_member(object, "directory"),
                                    .file = text_member(object, "file"),
                                    .line = line,
                                    .count = 1};
    if (database->is_summary) {
        const json_int_t count = json_integer_value(json_member(object, "count"));
        const json_int_t first_line = json_integer_value(json_member(object, "line"));
        entry->count = count > 0 ? (size_t)count : 1;
        entry->line = first_line > 0 && first_line <= INT_MAX ? (int)first_line : 0;
    }
    const char *problem = read_words(object, &entry->words);
    json_decref(object);
    return !problem || fail(database, line, problem);
}

void compile_database_close(struct compile_database *database)
{
    free(database->buffer);
    if (database->stream)
        fclose(database->stream);
}
