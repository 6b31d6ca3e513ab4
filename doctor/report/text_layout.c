/* Lines, columns and paragraphs for a terminal. */
#include "report/text.h"

#include <string.h>

#include "base/str.h"
#include "base/utf8.h"

enum { PARAGRAPH_WIDTH = 78 };

void text_line(FILE *out, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fprintf(out, "%s\n", utf8_escape(str_vformat(format, values)));
    va_end(values);
}

void text_table(FILE *out, const char *indent, const strings *rows, size_t count)
{
    LIST(size_t) widths = {0};
    for (size_t row = 0; row < count; row++) {
        for (size_t column = 0; column < rows[row].count; column++) {
            const size_t width = strlen(utf8_escape(rows[row].items[column]));
            if (column >= widths.count)
                LIST_PUSH(&widths, width);
            else if (width > widths.items[column])
                widths.items[column] = width;
        }
    }
    for (size_t row = 0; row < count; row++) {
        fputs(indent, out);
        for (size_t column = 0; column < rows[row].count && column < widths.count; column++) {
            const bool last = column + 1 == rows[row].count;
            fprintf(out, "%-*s", last ? 0 : (int)widths.items[column] + 2,
                    utf8_escape(rows[row].items[column]));
        }
        fputc('\n', out);
    }
}

void text_paragraph(FILE *out, const char *indent, const char *text)
{
    const strings words = strings_split(text, ' ');
    strings line = {0};
    size_t width = strlen(indent);
    FOR_EACH (word, words) {
        if (line.count && width + strlen(*word) > PARAGRAPH_WIDTH) {
            text_line(out, "%s%s", indent, strings_join(line, " "));
            line = (strings){0};
            width = strlen(indent);
        }
        strings_add(&line, *word);
        width += strlen(*word) + 1;
    }
    text_line(out, "%s%s", indent, strings_join(line, " "));
}
