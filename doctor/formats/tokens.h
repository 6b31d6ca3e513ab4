/* C and C++ source as tokens, without its comments. Nothing is expanded. */
#ifndef FORMATS_TOKENS_H
#define FORMATS_TOKENS_H

#include "base/list.h"

#include <string.h>

enum token_kind {
    TOKEN_EDGE,      /* the start or end of the file, or the end of a directive */
    TOKEN_DIRECTIVE, /* the keyword after a # */
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_HEADER,      /* what an #include names, without its quotes or angle brackets */
    TOKEN_PUNCTUATION, /* a > is always alone, since >> may close two templates */
};

struct token {
    const char *text;
    unsigned length;
    int line;
    enum token_kind kind;
};

/* The first and the last token are edges. The source must end in a NUL; the caller frees the result. */
struct token *tokens_read(const char *source, size_t *count);

static inline bool token_is(const struct token *token, const char *text)
{
    return token->text[0] == text[0] && token->length == strlen(text) &&
           memcmp(token->text, text, token->length) == 0;
}

/* The words are separated by single spaces. */
bool token_among(const struct token *token, const char *words);
bool tokens_equal(const struct token *a, const struct token *b);
const char *token_text(const struct token *token);

#endif
