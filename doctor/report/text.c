#include "report/text.h"

#include "base/str.h"
#include "base/utf8.h"
#include "report/fix.h"

enum { EVIDENCE_SHOWN = 16 };

static const char *painted(const struct print_style *style, const char *code, const char *text)
{
    return style->color ? str_format("\033[%sm%s\033[0m", code, text) : text;
}

static const char *describe_toolchain(const struct report *report, const struct install *install)
{
    const struct build *build = report->builds.count ? report->builds.items[0] : NULL;
    strings parts = {0};
    if (install->release)
        strings_add(&parts, str_format("ROCm %s", install->release));
    strings_add(&parts, str_format("HIP %s", str_or(report_hip_version(install), "of unknown version")));
    if (build && build->clang)
        strings_add(&parts, str_format("clang %s", str_or(build->clang->version, "of unknown version")));
    if (build && build->gcc.directory)
        strings_add(&parts, str_format("libstdc++ %s", build->gcc.version));
    if (report->gpus->targets.count)
        strings_add(&parts, str_format("GPU %s", strings_join(report->gpus->targets, " and ")));
    else
        strings_add(&parts, report->gpus->known ? "no GPU" : "GPUs unknown");
    if (build && build->clang && !strings_equal(build->targets, report->gpus->targets))
        return str_format("%s; judged for %s%s", strings_join(parts, ", "),
                          strings_join(build->targets, ", "),
                          build->default_target ? ", clang's default" : "");
    return strings_join(parts, ", ");
}

strings text_heading(const struct report *report)
{
    const struct install *install = report->discovery ? report->discovery->judged : NULL;
    strings lines = {0};
    if (install) {
        strings_add(&lines, str_format("ROCm at %s  (%s; found through %s)", install->prefix,
                                       report_layout(install), install->found_by));
        strings_add(&lines, describe_toolchain(report, install));
    }
    if (report->local_profiles.count)
        strings_add(&lines, str_format("Local profiles: %s", strings_join(report->local_profiles, ", ")));
    return lines;
}

static void print_check(FILE *out, const struct check_result *result, const struct print_style *style)
{
    static const char *const labels[] = {"ok  ", "skip", "warn", "FAIL"};
    static const char *const colors[] = {"32", "2", "1;33", "1;31"};
    fprintf(out, "  %s  ", painted(style, colors[result->status], labels[result->status]));
    if (result->reason && result->status != CHECK_ERROR)
        text_line(out, "%-15s %s", result->id, result->reason);
    else
        text_line(out, "%s", result->id);
    if (style->verbosity > 0)
        FOR_EACH (detail, result->details)
            text_line(out, "%26s%s", "", *detail);
}

static const char *masked(struct mask *mask, const char *text)
{
    return mask && text ? mask_text(mask, text) : text;
}

static void add_field(strings *lines, const char *label, const char *value)
{
    if (value)
        strings_add(lines, str_format("%-7s %s", label, utf8_escape(value)));
}

static void add_evidence(strings *lines, strings evidence, size_t most, struct mask *mask)
{
    const size_t shown = evidence.count < most ? evidence.count : most;
    const char *previous = NULL;
    for (size_t i = 0; i < shown; i++) {
        const char *place = str_after(evidence.items[i], "tried ");
        const char *label = place ? "tried" : "seen";
        add_field(lines, str_equal(label, previous) ? "" : label,
                  masked(mask, str_or(place, evidence.items[i])));
        previous = label;
    }
    if (shown < evidence.count)
        add_field(lines, "", str_format("and %zu more, which -v shows", evidence.count - shown));
}

/* Masked before they are quoted, which can hide where a path starts. */
static strings masked_commands(struct mask *mask, fix_steps steps)
{
    fix_steps copies = {0};
    FOR_EACH (step, steps) {
        struct fix_step copy = *step;
        copy.name = masked(mask, step->name);
        copy.value = masked(mask, step->value);
        copy.argv = (strings){0};
        FOR_EACH (word, step->argv)
            strings_add(&copy.argv, masked(mask, *word));
        LIST_PUSH(&copies, copy);
    }
    return fix_commands(copies);
}

strings text_finding_fields(const struct finding *finding, size_t most_evidence, struct mask *mask)
{
    strings lines = {0};
    add_field(&lines, "waived", masked(mask, finding->waived));
    add_field(&lines, "cause", masked(mask, finding->cause));
    add_field(&lines, "effect", masked(mask, finding->effect));
    add_evidence(&lines, finding->evidence, most_evidence, mask);
    const strings commands = masked_commands(mask, finding->steps);
    /* Commands are safe already, and escaping would change what they mean. */
    FOR_EACH (command, commands)
        strings_add(&lines, str_format("%-7s %s", command == commands.items ? "fix" : "", *command));
    const char *advice = masked(mask, finding->fix_text);
    /* As a comment, so that the whole fix can be pasted at once. */
    if (advice && commands.count)
        add_field(&lines, "", str_concat("# ", advice));
    else
        add_field(&lines, "fix", advice);
    return lines;
}

strings text_finding(const struct finding *finding, const struct print_style *style)
{
    static const char *const colors[] = {"1;36", "1;33", "1;31"};
    const char *tag = str_format("%s[%s]", severity_name(finding->severity), utf8_escape(finding->id));
    strings lines = STRINGS(
        str_format("%s: %s", painted(style, colors[finding->severity], tag), utf8_escape(finding->message)));
    const strings fields =
        text_finding_fields(finding, style->verbosity > 0 ? SIZE_MAX : EVIDENCE_SHOWN, NULL);
    FOR_EACH (field, fields)
        strings_add(&lines, str_concat("  ", *field));
    return lines;
}

const char *text_counts(const struct report *report)
{
    strings counts = {0};
    for (int severity = SEVERITY_ERROR; severity >= SEVERITY_NOTE; severity--) {
        const size_t count = report_count(report, (enum severity)severity);
        if (count)
            strings_add(&counts, str_format("%zu %s%s", count, severity_name((enum severity)severity),
                                            str_plural(count)));
    }
    size_t waived = 0;
    FOR_EACH (finding, report->findings)
        waived += (*finding)->waived != NULL;
    if (waived)
        strings_add(&counts, str_format("%zu waived", waived));
    return counts.count ? strings_join(counts, ", ") : NULL;
}

static void print_summary(FILE *out, const struct report *report)
{
    if (report->findings.count)
        text_line(out, "%s. More: rocm-doctor help %s", text_counts(report), report->findings.items[0]->id);
    else
        text_line(out, "No problems found.");
}

static void print_text(FILE *out, const struct report *report, const struct print_style *style)
{
    const bool quiet = style->verbosity < 0;
    strings heading = {0};
    if (!quiet)
        heading = text_heading(report);
    FOR_EACH (line, heading)
        text_line(out, "%s", *line);
    if (heading.count)
        fputc('\n', out);
    if (!quiet && report->checks.count && (heading.count || style->verbosity > 0)) {
        FOR_EACH (result, report->checks)
            print_check(out, *result, style);
        fputc('\n', out);
    }
    FOR_EACH (table, report->tables) {
        if (quiet)
            break;
        text_table(out, "  ", table->rows);
        fputc('\n', out);
    }
    FOR_EACH (finding, report->findings)
        if (!quiet || (*finding)->severity > SEVERITY_NOTE)
            fprintf(out, "%s\n\n", strings_join(text_finding(*finding, style), "\n"));
    if (!quiet)
        print_summary(out, report);
}

const struct report_format text_format = {"text", print_text};
