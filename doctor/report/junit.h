/* JUnit XML, for a CI system's test view: a case for each finding, and one for each check that raised none.
 */
#ifndef REPORT_JUNIT_H
#define REPORT_JUNIT_H

#include "report/report.h"

extern const struct report_format junit_format;

#endif
