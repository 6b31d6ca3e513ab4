/* What each finding means: the text of "help" and of rocm-doctor-findings(7). */
#ifndef REPORT_MANUAL_H
#define REPORT_MANUAL_H

#include "base/list.h"

struct manual_entry {
    const char *id;
    const char *summary;
    const char *why;
    const char *fix;
};

typedef LIST(struct manual_entry) manual_entries;

/* For a finding of a loaded check. */
void manual_add(struct manual_entry entry);
manual_entries manual_read(void);
/* NULL when the id is not documented. */
const struct manual_entry *manual_find(manual_entries manual, const char *id);

#endif
