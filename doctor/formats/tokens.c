#include "formats/tokens.h"

#include "base/identifier.h"
#include "base/lines.h"
#include "base/str.h"
#include "base/utf8.h"

enum { LONGEST_RAW_DELIMITER = 16 };

struct lexer {
    const char *at;
    int line;
    bool line_is_fresh;
    bool in_directive;
    struct token *tokens;
    size_t count;
    size_t capacity;
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static void emit(struct lexer *lexer, enum token_kind kind, const char *start, const char *end)
{
    if (lexer->count == lexer->capacity) {
        lexer->capacity = lexer->capacity * 2 + 4096;
        lexer->tokens = heap_resize(lexer->tokens, lexer->capacity * sizeof(struct token));
    }
    lexer->tokens[lexer->count++] = (struct token){start, (unsigned)(end - start), lexer->line, kind};
}

static void pass_lines(struct lexer *lexer, const char *end)
{
    lexer->line += (int)count_line_feeds(lexer->at, end);
    lexer->at = end;
}

static size_t splice_length(const char *at)
{
    if (at[0] != '\\')
        return 0;
    if (at[1] == '\r' && at[2] == '\n')
        return 3;
    return at[1] == '\n' ? 2 : 0;
}

static const char *line_end(const char *at)
{
    for (;;) {
        at += strcspn(at, "\\\n");
        if (*at != '\\')
            return at;
        at += splice_length(at) ? splice_length(at) : 1;
    }
}

static const char *after(const char *at, const char *closer)
{
    const char *found = strstr(at, closer);
    return found ? found + strlen(closer) : at + strlen(at);
}

/* A quote that is not closed ends with its line, as in the prose of an #if 0. */
static const char *quoted_end(const char *at)
{
    const char quote = *at++;
    while (*at && *at != quote && *at != '\n') {
        if (splice_length(at))
            at += splice_length(at);
        else
            at += *at == '\\' && at[1] ? 2 : 1;
    }
    return at + (*at == quote);
}

static const char *raw_end(const char *quote)
{
    char closer[LONGEST_RAW_DELIMITER + 3] = ")";
    const size_t length = strcspn(quote + 1, "( \n");
    if (length > LONGEST_RAW_DELIMITER || quote[1 + length] != '(')
        return quoted_end(quote);
    memcpy(closer + 1, quote + 1, length);
    closer[length + 1] = '"';
    return after(quote + length + 2, closer);
}

static const char *name_end(const char *at)
{
    while (is_identifier_character(*at) || *at == '$')
        at++;
    return at;
}

static size_t punctuation_length(const char *at)
{
    if (at[0] == '<' && at[1] == '<')
        return at[2] == '<' ? 3 : 2;
    const bool doubled = at[1] == at[0] && strchr(":&|#", at[0]);
    return doubled || (at[0] == '-' && at[1] == '>') || (at[1] == '=' && strchr("<>=!+-*/&|", at[0])) ? 2 : 1;
}

static void read_directive(struct lexer *lexer)
{
    const char *keyword = lexer->at + 1 + strspn(lexer->at + 1, " \t");
    lexer->at = name_end(keyword);
    lexer->in_directive = true;
    emit(lexer, TOKEN_DIRECTIVE, keyword, lexer->at);
    const struct token *token = &lexer->tokens[lexer->count - 1];
    const char *opener = lexer->at + strspn(lexer->at, " \t");
    if (token_among(token, "error warning")) {
        pass_lines(lexer, line_end(lexer->at));
    } else if (token_among(token, "include include_next") && (*opener == '<' || *opener == '"')) {
        const char *end = opener + 1 + strcspn(opener + 1, ">\"\n");
        emit(lexer, TOKEN_HEADER, opener + 1, end);
        lexer->at = end + (*end == '>' || *end == '"');
    }
}

static void read_string(struct lexer *lexer, const char *end)
{
    emit(lexer, TOKEN_STRING, lexer->at, end);
    pass_lines(lexer, end);
}

static void read_token(struct lexer *lexer)
{
    const char *start = lexer->at;
    const char *end = name_end(start);
    enum token_kind kind = TOKEN_NAME;
    if (*start == '"' || *start == '\'') {
        read_string(lexer, quoted_end(start));
        return;
    }
    if (end == start) {
        kind = TOKEN_PUNCTUATION;
        end = start + punctuation_length(start);
    } else if (is_digit(*start)) {
        kind = TOKEN_NUMBER;
        while (*end == '.' || (*end == '\'' && is_identifier_character(end[1])))
            end = name_end(end + 1);
    } else if (*end == '"' && token_among(&(struct token){.text = start, .length = (unsigned)(end - start)},
                                          "R LR uR UR u8R")) {
        read_string(lexer, raw_end(end));
        return;
    }
    emit(lexer, kind, start, end);
    lexer->at = end;
}

static void end_line(struct lexer *lexer)
{
    if (lexer->in_directive)
        emit(lexer, TOKEN_EDGE, lexer->at, lexer->at);
    lexer->in_directive = false;
    lexer->line_is_fresh = true;
}

struct token *tokens_read(const char *source, size_t *count)
{
    struct lexer lexer = {.at = utf8_skip_mark(source), .line = 1, .line_is_fresh = true};
    emit(&lexer, TOKEN_EDGE, lexer.at, lexer.at);
    while (*lexer.at) {
        const char *at = lexer.at;
        if (*at == '\n') {
            end_line(&lexer);
            lexer.line++;
            lexer.at++;
        } else if ((unsigned char)*at <= ' ') {
            lexer.at++;
        } else if (splice_length(at)) {
            pass_lines(&lexer, at + splice_length(at));
        } else if (*at == '/' && (at[1] == '/' || at[1] == '*')) {
            pass_lines(&lexer, at[1] == '/' ? line_end(at) : after(at + 2, "*/"));
        } else {
            if (*at == '#' && lexer.line_is_fresh)
                read_directive(&lexer);
            else
                read_token(&lexer);
            lexer.line_is_fresh = false;
        }
    }
    emit(&lexer, TOKEN_EDGE, lexer.at, lexer.at);
    *count = lexer.count;
    return lexer.tokens;
}

bool token_among(const struct token *token, const char *words)
{
    for (const char *at = words; token->length && (at = strchr(at, *token->text)); at++)
        if ((at == words || at[-1] == ' ') && strcspn(at, " ") == token->length &&
            memcmp(at, token->text, token->length) == 0)
            return true;
    return false;
}

bool tokens_equal(const struct token *a, const struct token *b)
{
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

const char *token_text(const struct token *token)
{
    return str_slice(token->text, token->length);
}
