/* The words of a clang configuration file or response file. */
#ifndef FORMATS_CLANG_CONFIG_H
#define FORMATS_CLANG_CONFIG_H

#include "base/shell.h"

struct config_word {
    struct shell_word word; /* its span is within line_text */
    const char *line_text;
    int line;
};

typedef LIST(struct config_word) config_words;

config_words clang_config_read(const char *content);

#endif
