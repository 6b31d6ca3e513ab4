/* Pieces of the JSON format that commands with other output share. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include <jansson.h>

#include "report/report.h"

/* null for NULL. */
json_t *json_of_text(const char *text);
json_t *json_of_strings(strings list);
/* Adds KEY_base64 as well when the path is not UTF-8. */
void json_set_path(json_t *object, const char *key, const char *path);
json_t *json_of_report(const struct report *report);
/* Prints the value and releases it. */
void json_print(FILE *out, json_t *value);

#endif
