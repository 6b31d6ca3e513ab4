/* Paragraphs of "Label: value" lines, as in dpkg's status and apt's preferences. */
#ifndef FORMATS_STANZAS_H
#define FORMATS_STANZAS_H

/* Cuts the next one out of the text. NULL at the end. */
const char *stanza_next(char **rest);
/* The label includes its colon and space. "" when there is no such line. */
const char *stanza_field(const char *stanza, const char *label);
/* Without its comments. */
const char *stanza_on_one_line(const char *stanza);

#endif
