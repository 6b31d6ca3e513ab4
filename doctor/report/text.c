#include "report/text.h"

#include "base/str.h"
#include "base/utf8.h"
#include "report/fix.h"

enum { EVIDENCE_SHOWN = 16 };

static const char *painted(const struct print_style *style, const char *code, const char *text)
{
    return style->color ? str_format("\033[%sm%s\033[0m", code, text) : text;
}

static const char *layout_label(const struct install *install)
{
    const char *name = profile_text(install->profile, LAYOUT_NAME);
    const char *variant = profile_text(install->profile, LAYOUT_VARIANT);
    return variant ? str_format("%s %s", name, variant) : name;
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
                                       layout_label(install), install->found_by));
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

static void print_field(FILE *out, const char *label, const char *value)
{
    if (value)
        text_line(out, "  %-7s %s", label, value);
}

static void print_evidence(FILE *out, strings evidence, const struct print_style *style)
{
    const size_t shown =
        style->verbosity > 0 || evidence.count <= EVIDENCE_SHOWN ? evidence.count : EVIDENCE_SHOWN;
    const char *previous = NULL;
    for (size_t i = 0; i < shown; i++) {
        const char *place = str_after(evidence.items[i], "tried ");
        const char *label = place ? "tried" : "seen";
        print_field(out, str_equal(label, previous) ? "" : label, str_or(place, evidence.items[i]));
        previous = label;
    }
    if (shown < evidence.count)
        print_field(out, "", str_format("and %zu more, which -v shows", evidence.count - shown));
}

void text_finding(FILE *out, const struct finding *finding, const struct print_style *style)
{
    static const char *const colors[] = {"1;36", "1;33", "1;31"};
    const char *tag = str_format("%s[%s]", severity_name(finding->severity), utf8_escape(finding->id));
    fputs(painted(style, colors[finding->severity], tag), out);
    text_line(out, ": %s", finding->message);
    print_field(out, "waived", finding->waived);
    print_field(out, "cause", finding->cause);
    print_field(out, "effect", finding->effect);
    print_evidence(out, finding->evidence, style);
    const strings commands = fix_commands(finding->steps);
    /* Commands are safe already, and escaping would change what they mean. */
    FOR_EACH (command, commands)
        fprintf(out, "  %-7s %s\n", command == commands.items ? "fix" : "", *command);
    /* As a comment, so that the whole fix can be pasted at once. */
    if (finding->fix_text && commands.count)
        print_field(out, "", str_concat("# ", finding->fix_text));
    else
        print_field(out, "fix", finding->fix_text);
    fputc('\n', out);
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
        text_table(out, "  ", table->rows.items, table->rows.count);
        fputc('\n', out);
    }
    FOR_EACH (finding, report->findings)
        if (!quiet || (*finding)->severity > SEVERITY_NOTE)
            text_finding(out, *finding, style);
    if (!quiet)
        print_summary(out, report);
}

const struct report_format text_format = {"text", print_text};
