/* Pieces of the text format that commands with other output share. */
#ifndef REPORT_TEXT_H
#define REPORT_TEXT_H

#include "report/report.h"

/* Like fprintf with a newline, but whatever the arguments hold stays inert on a terminal. */
void text_line(FILE *out, const char *format, ...) PRINTF_LIKE(2, 3);
/* Rows of cells, in aligned columns. */
void text_table(FILE *out, const char *indent, const strings *rows, size_t count);
void text_paragraph(FILE *out, const char *indent, const char *text);
void text_finding(FILE *out, const struct finding *finding, const struct print_style *style);
/* Such as "1 error, 2 notes"; NULL when there is no finding. */
const char *text_counts(const struct report *report);
/* The lines that say which install was judged, and with what. */
strings text_heading(const struct report *report);

#endif
