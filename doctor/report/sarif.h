/* SARIF 2.1.0, for code review tools: a rule for each finding id, and a result for each finding. */
#ifndef REPORT_SARIF_H
#define REPORT_SARIF_H

#include "report/report.h"

extern const struct report_format sarif_format;

#endif
