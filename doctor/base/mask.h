/* Hides who and where: by field and whole path component, never by substring. */
#ifndef BASE_MASK_H
#define BASE_MASK_H

#include "base/list.h"

struct mask {
    strings users;
    strings homes;
    const char *host;
    strings common_names; /* that directories of the system have too, and that are hidden only as a home */
};

/* The same input always gives the same output, so masked paths still fit together. */
const char *mask_text(struct mask *mask, const char *text);

#endif
