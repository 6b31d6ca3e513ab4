/* A report to paste into an issue. Text from the system goes only in fenced blocks, where nothing is markup.
 */
#ifndef REPORT_MARKDOWN_H
#define REPORT_MARKDOWN_H

#include "base/mask.h"
#include "report/report.h"

extern const struct report_format markdown_format;

/* Masks the lines, and fences them so that none can end the block. */
void markdown_block(FILE *out, struct mask *mask, const char *language, strings lines);

#endif
