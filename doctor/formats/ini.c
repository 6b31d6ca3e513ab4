#include "formats/ini.h"

#include <ini.h>

#include <string.h>
#include <strings.h>

#include "base/str.h"
#include "base/utf8.h"

/* Depending on its build, inih cuts long lines and section names, drops what follows " ;" and joins indented
 * lines to the key before. So it is shown only the start of each line, up to the "=", and values and section
 * names are taken from the whole line. */
struct reader {
    struct ini *ini;
    const char *rest;
    const char *line;
    int number;
};

enum { LONGEST_KEY = 64 };

static void open_section(struct reader *reader)
{
    const char *name =
        str_trim(str_slice(reader->line + 1, (size_t)(strrchr(reader->line, ']') - reader->line) - 1));
    LIST_PUSH(&reader->ini->sections, {.name = name, .line = reader->number});
}

static bool is_section_header(const char *line)
{
    const char *close = strrchr(line, ']');
    return *line == '[' && close && close > line + 1 && strchr("#;", close[1 + strspn(close + 1, " \t")]);
}

static void show(char *buffer, int size, const char *text, size_t length)
{
    length = length + 2 <= (size_t)size ? length : 0;
    memcpy(mempcpy(buffer, text, length), "\n", 2);
}

static char *next_line(char *buffer, int size, void *stream)
{
    struct reader *reader = stream;
    if (!*reader->rest)
        return NULL;
    const size_t length = strcspn(reader->rest, "\r\n");
    reader->line = str_trim(str_slice(reader->rest, length));
    reader->rest += length;
    reader->rest += *reader->rest == '\r';
    reader->rest += *reader->rest == '\n';
    reader->number++;

    const size_t key_length = strcspn(reader->line, "=:;[");
    if (strchr("#;", *reader->line)) {
        show(buffer, size, "", 0);
    } else if (is_section_header(reader->line)) {
        open_section(reader);
        show(buffer, size, "[section]", strlen("[section]"));
    } else if (key_length && key_length <= LONGEST_KEY && reader->line[key_length] == '=') {
        show(buffer, size, reader->line, key_length + 1);
    } else {
        show(buffer, size, "malformed", strlen("malformed"));
    }
    return buffer;
}

static int take_entry(void *user, const char *section, const char *key, const char *value)
{
    (void)section;
    const struct reader *reader = user;
    const char *equals = strchr(reader->line, '=');
    if (!equals || !key || !value)
        return 0;
    struct ini_section *current = &reader->ini->sections.items[reader->ini->sections.count - 1];
    LIST_PUSH(&current->entries, {str_lower(key), str_trim(equals + 1), reader->number});
    return 1;
}

const struct ini *ini_read(const char *file, const char *text, size_t length, const char **error)
{
    if (memchr(text, '\0', length)) {
        *error = str_format("%s:1: holds NUL bytes; save it as UTF-8 text, not UTF-16", file);
        return NULL;
    }
    struct ini *ini = NEW(struct ini);
    ini->file = file;
    LIST_PUSH(&ini->sections, {.name = "", .line = 1});
    struct reader reader = {.ini = ini, .rest = text[length] ? str_slice(text, length) : text};
    reader.rest = utf8_skip_mark(reader.rest);
    const int bad_line = ini_parse_stream(next_line, &reader, take_entry, &reader);
    if (bad_line < 0)
        out_of_memory();
    if (bad_line) {
        *error = str_format("%s:%d: expected '[section]', 'key = value' or a comment", file, bad_line);
        return NULL;
    }
    return ini;
}

const char *ini_check_format(const struct ini *ini, int newest)
{
    const struct ini_section *top = &ini->sections.items[0];
    FOR_EACH (entry, top->entries) {
        long format = 0;
        if (!str_equal(entry->key, "format"))
            return str_format("%s:%d: key '%s' is outside any section", ini->file, entry->line, entry->key);
        if (!str_to_long(entry->value, 10, &format) || format < 1)
            return str_format("%s:%d: '%s' is not a format number", ini->file, entry->line, entry->value);
        if (format > newest)
            return str_format("%s:%d: format %ld needs a newer rocm-doctor; this one reads format %d",
                              ini->file, entry->line, format, newest);
    }
    return top->entries.count ? NULL : str_format("%s:1: must start with 'format = %d'", ini->file, newest);
}

const struct ini_section *ini_section(const struct ini *ini, const char *name)
{
    FOR_EACH (section, ini->sections)
        if (name && strcasecmp(section->name, name) == 0)
            return section;
    return NULL;
}

const char *ini_get(const struct ini_section *section, const char *key)
{
    const char *value = NULL;
    if (section)
        FOR_EACH (entry, section->entries)
            if (strcmp(entry->key, key) == 0)
                value = entry->value;
    return value;
}

strings ini_list(const struct ini_section *section, const char *key)
{
    strings values = {0};
    if (section)
        FOR_EACH (entry, section->entries)
            if (*entry->value && strcmp(entry->key, key) == 0)
                strings_add(&values, entry->value);
    return values;
}

strings ini_words(const struct ini_section *section, const char *key)
{
    return strings_words(ini_paragraph(section, key));
}

const char *ini_paragraph(const struct ini_section *section, const char *key)
{
    const strings lines = ini_list(section, key);
    return lines.count > 1 ? strings_join(lines, " ") : strings_first(lines);
}

bool ini_flag(const struct ini_section *section, const char *key)
{
    const char *value = ini_get(section, key);
    return value && strcasecmp(value, "yes") == 0;
}
