/* What maintainers ask a reporter for. It all comes from the host's answers, so a replay gives the same. */
#ifndef JUDGE_FACTS_H
#define JUDGE_FACTS_H

#include "report/report.h"

/* Sets the report's facts, unmasked. There are none when it has no machine. */
void facts_collect(struct report *report);

#endif
