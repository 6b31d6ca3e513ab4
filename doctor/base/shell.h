/* Words as a POSIX shell reads and writes them. Nothing is ever expanded. */
#ifndef BASE_SHELL_H
#define BASE_SHELL_H

#include "base/list.h"

struct shell_word {
    const char *text;
    size_t start; /* the span that it was written in, quotes included */
    size_t end;
};

typedef LIST(struct shell_word) shell_words;

/* An unfinished quote runs to the end of the line and sets *unbalanced, which may be NULL. */
shell_words shell_scan(const char *line, bool *unbalanced);
strings shell_split(const char *line);
/* One word that any POSIX shell reads back as the same bytes, and that is safe to print. */
const char *shell_quote(const char *word);
const char *shell_join(strings words);

#endif
