/* What maintainers ask a reporter for. It all comes from the host's answers, so a replay gives the same. */
#ifndef REPORT_FACTS_H
#define REPORT_FACTS_H

#include "report/report.h"

struct fact {
    const char *name; /* unique, such as "kernel" or "package hipcc" */
    const char *value;
};

typedef LIST(struct fact) facts;

/* Not masked. None when the report has no machine. */
facts facts_collect(const struct report *report);

#endif
