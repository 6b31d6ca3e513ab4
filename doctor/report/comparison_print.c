#include "report/comparison.h"

#include "base/str.h"
#include "report/json.h"
#include "report/markdown.h"
#include "report/text.h"

enum { USUAL_MEMBERS_SHOWN = 4 };

static json_t *json_of_differences(differences list)
{
    json_t *array = json_array();
    FOR_EACH (difference, list)
        json_array_append_new(
            array, json_pack("{s:s, s:o, s:o, s:o}", "kind", difference->is_finding ? "finding" : "fact",
                             "name", json_of_text(difference->name), "reference",
                             json_of_text(difference->usual), "value", json_of_text(difference->odd)));
    return array;
}

static json_t *json_of_comparison(const struct comparison *comparison)
{
    json_t *groups = json_array();
    FOR_EACH (group, comparison->groups)
        json_array_append_new(groups, json_pack("{s:o, s:o}", "snapshots", json_of_strings((*group)->members),
                                                "differences", json_of_differences((*group)->differences)));
    json_t *object = json_of_report(&(struct report){.command = "diff"});
    json_object_set_new(object, "groups", groups);
    json_object_set_new(object, "unreadable", json_of_strings(comparison->unreadable));
    return object;
}

static const char *members_text(strings members, size_t limit)
{
    if (members.count == 1)
        return members.items[0];
    const size_t shown = members.count < limit ? members.count : limit;
    return str_format("%zu machines: %s%s", members.count,
                      strings_join((strings){members.items, shown}, ", "),
                      shown < members.count ? str_format(" and %zu more", members.count - shown) : "");
}

/* In the manner of a unified diff: "-" is the largest group, and "+" the odd one. */
static strings group_lines(const struct machine_group *usual, const struct machine_group *odd,
                           const struct print_style *style)
{
    const size_t limit = style->verbosity > 0 ? SIZE_MAX : USUAL_MEMBERS_SHOWN;
    strings lines = STRINGS(str_concat("--- ", members_text(usual->members, limit)),
                            str_concat("+++ ", members_text(odd->members, SIZE_MAX)));
    FOR_EACH (difference, odd->differences) {
        if (difference->usual)
            strings_add(&lines, str_format("- %s: %s", difference->name, difference->usual));
        if (difference->odd)
            strings_add(&lines, str_format("+ %s: %s", difference->name, difference->odd));
    }
    return lines;
}

static const char *verdict(const struct comparison *comparison)
{
    size_t total = 0;
    FOR_EACH (group, comparison->groups)
        total += (*group)->members.count;
    const size_t odd = total - comparison->groups.items[0]->members.count;
    const char *unread = comparison->unreadable.count
                             ? str_format("; %zu more could not be read", comparison->unreadable.count)
                             : "";
    if (!odd)
        return str_format("The %zu snapshots agree%s", total, unread);
    if (total == 2)
        return str_concat("The 2 snapshots differ", unread);
    return str_format("%zu of %zu snapshots differ%s from the largest group%s", odd, total,
                      odd == 1 ? "s" : "", unread);
}

static void print_text(FILE *out, const struct comparison *comparison, const struct print_style *style)
{
    for (size_t i = 1; i < comparison->groups.count; i++) {
        const struct machine_group *group = comparison->groups.items[i];
        const strings lines =
            style->verbosity < 0 ? group->members : group_lines(comparison->groups.items[0], group, style);
        const bool color = style->color && style->verbosity >= 0;
        FOR_EACH (line, lines) {
            if (color)
                fputs(**line == '-' ? "\033[31m" : "\033[32m", out);
            text_line(out, "%s", *line);
            if (color)
                fputs("\033[0m", out);
        }
        if (style->verbosity >= 0)
            fputc('\n', out);
    }
    if (style->verbosity >= 0)
        text_line(out, "%s.", verdict(comparison));
}

static void print_markdown(FILE *out, const struct comparison *comparison, const struct print_style *style)
{
    fprintf(out, "### %s %s `diff`\n\n%s.\n\n", PACKAGE_NAME, PACKAGE_VERSION, verdict(comparison));
    for (size_t i = 1; i < comparison->groups.count; i++)
        markdown_block(out, style->mask, "diff",
                       group_lines(comparison->groups.items[0], comparison->groups.items[i], style));
}

void comparison_print(FILE *out, const struct comparison *comparison, const char *format,
                      const struct print_style *style)
{
    if (str_equal(format, "json"))
        json_print(out, json_of_comparison(comparison));
    else if (str_equal(format, "markdown"))
        print_markdown(out, comparison, style);
    else
        print_text(out, comparison, style);
}
