/* The preprocessor lines of a C or C++ file, without its comments and code. */
#ifndef FORMATS_DIRECTIVES_H
#define FORMATS_DIRECTIVES_H

#include "base/list.h"

enum directive_kind {
    DIRECTIVE_IF, /* #ifdef and #ifndef are rewritten with defined() */
    DIRECTIVE_ELIF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_INCLUDE_NEXT,
    DIRECTIVE_ERROR,
};

struct directive {
    enum directive_kind kind;
    int line;
    const char *text; /* what follows the keyword; a long or function-like #define is cut to "NAME ?" */
};

typedef LIST(struct directive) directives;
typedef LIST(int) line_numbers;

/* The source must end in a NUL. */
directives directives_read(const char *source);
/* The lines on which code uses the identifier: not comments, strings or directives. */
line_numbers directives_find_uses(const char *source, const char *identifier);

#endif
