#include "report/waivers.h"

#include <string.h>

#include "base/file.h"
#include "base/str.h"
#include "formats/ini.h"

enum { WAIVER_FORMAT = 1 };

static const char *check_keys(const char *file, const struct ini_section *section, strings known)
{
    FOR_EACH (entry, section->entries) {
        if (!strings_contain(known, entry->key))
            return str_format("%s:%d: unknown key '%s'; only %s may stand here", file, entry->line,
                              entry->key, strings_join(known, " and "));
        /* An empty glob must not come to mean every path. */
        if (!*entry->value)
            return str_format("%s:%d: '%s' is empty", file, entry->line, entry->key);
    }
    return NULL;
}

static const char *add_waiver(const char *file, const struct ini_section *section, waivers *list)
{
    const struct waiver waiver = {.id = str_lower(str_trim(section->name)),
                                  .paths = ini_list(section, "path"),
                                  .reason = ini_paragraph(section, "reason"),
                                  .file = file,
                                  .line = section->line};
    const char *problem = check_keys(file, section, STRINGS("path", "reason"));
    if (problem)
        return problem;
    if (!strchr(waiver.id, '.') || strpbrk(waiver.id, "*?[ \t"))
        return str_format("%s:%d: '%s' is not a finding id, such as loader.unregistered", file, section->line,
                          section->name);
    if (!waiver.reason)
        return str_format("%s:%d: the waiver of %s needs a reason", file, section->line, waiver.id);
    LIST_PUSH(list, waiver);
    return NULL;
}

const char *waivers_load(const char *file, waivers *list)
{
    const char *problem = NULL;
    size_t length = 0;
    const char *text = file_load(file, TEXT_FILE_LIMIT, &length, &problem);
    const struct ini *ini = text ? ini_read(file, text, length, &problem) : NULL;
    if (!ini)
        return problem;
    problem = ini_check_format(ini, WAIVER_FORMAT);
    for (size_t i = 1; i < ini->sections.count && !problem; i++)
        problem = add_waiver(file, &ini->sections.items[i], list);
    return problem;
}

static bool matches(const struct waiver *waiver, const struct finding *finding)
{
    return str_equal(waiver->id, finding->id) &&
           (!waiver->paths.count || (finding->path && strings_match(waiver->paths, finding->path)));
}

static void report_unused(const struct waiver *waiver, findings raised, struct report *report)
{
    struct finding *finding = report_add(report, SEVERITY_WARNING, "waiver.unused",
                                         str_format("the waiver of %s matches no finding", waiver->id));
    finding->path = waiver->file;
    finding->line = waiver->line;
    FOR_EACH (other, raised)
        if (str_equal((*other)->id, waiver->id))
            finding_add_evidence(finding, "%s, with %s", waiver->id, str_or((*other)->path, "no path"));
    const bool has_other_path = finding->evidence.count > 0;
    finding->cause = has_other_path
                         ? str_format("no such finding has the path %s", strings_join(waiver->paths, " or "))
                         : "the fault is gone, its check did not run, or the id is misspelt";
    finding_advise(finding, "%s the waiver at %s:%d", has_other_path ? "correct" : "remove", waiver->file,
                   waiver->line);
}

void waivers_apply(waivers list, struct report *report)
{
    const findings raised = report->findings;
    FOR_EACH (waiver, list) {
        bool used = false;
        FOR_EACH (finding, raised) {
            if (!matches(waiver, *finding))
                continue;
            used = true;
            (*finding)->waived = str_or((*finding)->waived, waiver->reason);
        }
        if (!used)
            report_unused(waiver, raised, report);
    }
}
