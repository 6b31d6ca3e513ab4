#include "base/utf8.h"

#include <stdint.h>

#include "base/str.h"

static size_t decode(const char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;
    const size_t length = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    const bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

size_t utf8_length(const char *text)
{
    uint32_t code = 0;
    return decode(text, &code);
}

size_t utf8_printable_length(const char *text)
{
    uint32_t code = 0;
    const size_t length = decode(text, &code);
    const bool control = code < 0x20 || (code >= 0x7f && code <= 0x9f);
    const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return control || reorders || code == 0xfffe || code == 0xffff ? 0 : length;
}

static bool all_pass(const char *text, size_t (*measure)(const char *))
{
    for (size_t length; *text; text += length)
        if (!(length = measure(text)))
            return false;
    return true;
}

const char *utf8_skip_mark(const char *text)
{
    return str_or(str_after(text, "\xef\xbb\xbf"), text);
}

bool utf8_valid(const char *text)
{
    return all_pass(text, utf8_length);
}

bool utf8_printable(const char *text)
{
    return all_pass(text, utf8_printable_length);
}

static const char *rewrite(const char *text, size_t (*measure)(const char *), const char *replacement)
{
    if (all_pass(text, measure))
        return text;
    struct text result = {0};
    while (*text) {
        const size_t length = measure(text);
        if (length)
            text_add_bytes(&result, text, length);
        else
            text_add(&result, replacement ? replacement : str_format("\\x%02x", (unsigned char)*text));
        text += length ? length : 1;
    }
    return text_string(&result);
}

const char *utf8_repair(const char *text)
{
    return rewrite(text, utf8_length, "\xef\xbf\xbd");
}

const char *utf8_escape(const char *text)
{
    return rewrite(text, utf8_printable_length, NULL);
}
