/* Findings that someone has accepted, with the reason. */
#ifndef REPORT_WAIVERS_H
#define REPORT_WAIVERS_H

#include "report/report.h"

struct waiver {
    const char *id;
    strings paths; /* globs; none means any finding of that id */
    const char *reason;
    const char *file;
    int line;
};

typedef LIST(struct waiver) waivers;

/* Adds the file's waivers to the list. Returns what is wrong, as "FILE:LINE: cause", or NULL. */
const char *waivers_load(const char *file, waivers *list);
/* Marks the findings that match, and raises one for each waiver that matches none. */
void waivers_apply(waivers list, struct report *report);

#endif
