/* Dotted version numbers, and ranges of them as the data files write them. */
#ifndef BASE_VERSION_H
#define BASE_VERSION_H

#include <stdbool.h>

struct version {
    int major;
    int minor;
    int patch;
    int parts; /* how many numbers were written; 0 means no version */
};

/* Reads the leading numbers and ignores what follows them. Accepts NULL. */
struct version version_parse(const char *text);
int version_compare(struct version a, struct version b);
bool version_same_release(struct version a, struct version b);
/* NULL when there is no version. */
const char *version_text(struct version version);

/* A range is "17", "17-19", "6.2-", "-20" or "-" for all; several are separated by commas. A bound covers
 * every version that starts with it, so "-6.4" includes 6.4.3. A NULL range holds nothing. */
bool version_in(struct version version, const char *ranges);
bool major_in(int major, const char *ranges);

#endif
