#include "base/shell.h"

#include <ctype.h>
#include <string.h>

#include "base/str.h"
#include "base/utf8.h"

static const char *scan_word(const char *at, struct text *word, bool *unbalanced)
{
    char quote = '\0';
    for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (*at == quote) {
            quote = '\0';
        } else if (!quote && (*at == '\'' || *at == '"')) {
            quote = *at;
        } else if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`\n", at[1])))) {
            if (*++at != '\n')
                text_add_char(word, *at);
        } else {
            text_add_char(word, *at);
        }
    }
    if (quote && unbalanced)
        *unbalanced = true;
    return at;
}

shell_words shell_scan(const char *line, bool *unbalanced)
{
    shell_words words = {0};
    for (const char *at = line; at && *at;) {
        if (isspace((unsigned char)*at) || (at[0] == '\\' && at[1] == '\n')) {
            at++;
            continue;
        }
        struct text word = {0};
        const char *end = scan_word(at, &word, unbalanced);
        LIST_PUSH(&words, {text_string(&word), (size_t)(at - line), (size_t)(end - line)});
        at = end;
    }
    return words;
}

strings shell_split(const char *line)
{
    const shell_words words = shell_scan(line, NULL);
    strings texts = {0};
    FOR_EACH (word, words)
        strings_add(&texts, word->text);
    return texts;
}

static bool needs_no_quotes(const char *word)
{
    for (const char *at = word; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_-+=/.,:@%", *at))
            return false;
    return *word != '\0';
}

/* printf is the one portable way to spell a control character without sending it to the terminal. */
static const char *quote_through_printf(const char *word)
{
    size_t length = strlen(word);
    while (length && word[length - 1] == '\n')
        length--; /* command substitution would drop these */
    struct text quoted = {0};
    text_add(&quoted, "\"$(printf '");
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)word[i];
        if (byte < 0x7f && isprint(byte) && !strchr("'\\%", byte) && (i || byte != '-'))
            text_add_char(&quoted, word[i]);
        else
            text_add(&quoted, str_format("\\%03o", byte));
    }
    text_add(&quoted, "')\"");
    if (word[length])
        text_add(&quoted, str_format("'%s'", word + length));
    return text_string(&quoted);
}

const char *shell_quote(const char *word)
{
    if (needs_no_quotes(word))
        return word;
    if (!utf8_printable(word))
        return quote_through_printf(word);
    return str_format("'%s'", str_replace(word, "'", "'\\''"));
}

const char *shell_join(strings words)
{
    strings quoted = {0};
    FOR_EACH (word, words)
        strings_add(&quoted, shell_quote(*word));
    return strings_join(quoted, " ");
}
