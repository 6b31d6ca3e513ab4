#include "formats/farm_manifest.h"

#include <ctype.h>
#include <string.h>

#include "base/str.h"
#include "formats/ini.h"

const char *const farm_kind_names[] = {"directory", "link", "file"};

/* As in a URL, so that any name is one word on one line. */
static const char *encode(const char *text)
{
    struct text encoded = {0};
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (byte < 0x7f && isgraph(byte) && byte != '%')
            text_add_char(&encoded, *text);
        else
            text_add(&encoded, str_format("%%%02X", byte));
    }
    return text_string(&encoded);
}

static const char *decode(const char *text)
{
    struct text decoded = {0};
    for (; text && *text; text++) {
        long byte = (unsigned char)*text;
        if (*text == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            str_to_long(str_format("0%.2s", text + 1), 16, &byte);
            text += 2;
        }
        text_add_char(&decoded, (char)byte);
    }
    return text_string(&decoded);
}

const char *farm_manifest_write(const struct farm_manifest *manifest)
{
    struct text text = {0};
    text_add(
        &text,
        str_format("# Written by rocm-doctor farm, which replaces only what is listed here.\nformat = %d\n\n"
                   "[farm]\nsource = %s\nprofile = %s\nhip-version = %s\nrelative = %s\n\n[entries]\n",
                   FARM_FORMAT, encode(manifest->source), encode(manifest->profile),
                   encode(manifest->hip_version), manifest->relative ? "yes" : "no"));
    FOR_EACH (entry, manifest->entries)
        text_add(&text, str_format("%s = %s%s%s\n", farm_kind_names[entry->kind], encode(entry->path),
                                   entry->value ? " " : "", encode(str_or(entry->value, ""))));
    return text_string(&text);
}

static bool read_entry(const struct ini_entry *line, struct farm_entry *entry)
{
    const strings words = strings_split(line->value, ' ');
    size_t kind = 0;
    while (kind < COUNT_OF(farm_kind_names) && !str_equal(farm_kind_names[kind], line->key))
        kind++;
    if (kind == COUNT_OF(farm_kind_names) || words.count != (kind == FARM_DIRECTORY ? 1U : 2U))
        return false;
    *entry = (struct farm_entry){(enum farm_entry_kind)kind, decode(words.items[0]),
                                 words.count > 1 ? decode(words.items[1]) : NULL};
    return *entry->path && *entry->path != '/' && !strings_contain(strings_split(entry->path, '/'), "..");
}

const struct farm_manifest *farm_manifest_read(const char *file, const char *text, const char **error)
{
    const struct ini *ini = ini_read(file, text, strlen(text), error);
    if (!ini || (*error = ini_check_format(ini, FARM_FORMAT)))
        return NULL;
    const struct ini_section *farm = ini_section(ini, "farm");
    const struct ini_section *entries = ini_section(ini, "entries");
    if (!ini_get(farm, "source") || !entries) {
        *error = str_format("%s:1: it names no source or no entries", file);
        return NULL;
    }
    struct farm_manifest *manifest = NEW(struct farm_manifest);
    manifest->source = decode(ini_get(farm, "source"));
    manifest->profile = decode(ini_get(farm, "profile"));
    manifest->hip_version = decode(ini_get(farm, "hip-version"));
    manifest->relative = ini_flag(farm, "relative");
    FOR_EACH (line, entries->entries) {
        struct farm_entry entry;
        if (!read_entry(line, &entry)) {
            *error = str_format("%s:%d: not a directory, link or file within the farm", file, line->line);
            return NULL;
        }
        LIST_PUSH(&manifest->entries, entry);
    }
    return manifest;
}

const struct farm_entry *farm_manifest_find(const struct farm_manifest *manifest, const char *path)
{
    FOR_EACH (entry, manifest->entries)
        if (str_equal(entry->path, path))
            return entry;
    return NULL;
}
