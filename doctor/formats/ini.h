/* INI text as sections of keys. Keys are folded to lower case, and a repeated key makes a list. */
#ifndef FORMATS_INI_H
#define FORMATS_INI_H

#include "base/list.h"

struct ini_entry {
    const char *key;
    const char *value;
    int line;
};

struct ini_section {
    const char *name; /* "" for the keys before the first header */
    int line;
    LIST(struct ini_entry) entries;
};

struct ini {
    const char *file;
    LIST(struct ini_section) sections; /* the unnamed one is always first */
};

/* The text must have one readable byte past its length. On failure NULL, and *error is "FILE:LINE: cause". */
const struct ini *ini_read(const char *file, const char *text, size_t length, const char **error);
/* For files that users write: NULL when it starts with "format = N" for an N up to newest, else the error. */
const char *ini_check_format(const struct ini *ini, int newest);

/* These accept a NULL section. The name is compared without case. */
const struct ini_section *ini_section(const struct ini *ini, const char *name);
const char *ini_get(const struct ini_section *section, const char *key);
strings ini_list(const struct ini_section *section, const char *key);
/* Every value of the key, split at blanks and commas. */
strings ini_words(const struct ini_section *section, const char *key);
/* Every value of the key, joined by spaces; NULL when there is none. */
const char *ini_paragraph(const struct ini_section *section, const char *key);
bool ini_flag(const struct ini_section *section, const char *key);

#endif
