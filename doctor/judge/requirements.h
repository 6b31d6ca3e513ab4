/* --require: the routes that must be shown to work. */
#ifndef JUDGE_REQUIREMENTS_H
#define JUDGE_REQUIREMENTS_H

#include "report/report.h"

/* Raises an error for each of these routes that is absent, failing or undetermined in the finished report. */
void require_routes(unsigned routes, struct report *report);

#endif
