#include "commands/command.h"

#include "base/str.h"
#include "report/comparison.h"

/* NULL, having said why, when the snapshot cannot be opened. */
static const struct report *replay(const struct options *options, const struct selection *selection,
                                   const char *path)
{
    struct options replaying = *options;
    replaying.values[OPTION_FROM] = STRINGS(path);
    const struct subject *subject = open_subject(&replaying, &(struct subject_request){0});
    if (!subject)
        return NULL;
    struct report *report = new_report("check", subject);
    judge(subject, selection, report);
    report_sort(report);
    return report;
}

static enum exit_status run_diff(const struct options *options)
{
    if (options->operands.count < 2)
        return trouble("diff takes two or more snapshots");
    struct selection selection;
    if (!open_selection(options, &selection))
        return EXIT_TROUBLE;
    /* One node that was down must not hide what the others show. */
    struct comparison comparison = {0};
    FOR_EACH (path, options->operands) {
        const struct report *report = replay(options, &selection, *path);
        if (report)
            comparison_add(&comparison, *path, report);
        else
            strings_add(&comparison.unreadable, *path);
    }
    if (options->operands.count - comparison.unreadable.count < 2)
        return EXIT_TROUBLE;
    comparison_finish(&comparison);
    const struct print_style style = style_from(options);
    comparison_print(stdout, &comparison, str_or(option_value(options, OPTION_FORMAT), "text"), &style);
    if (comparison.unreadable.count)
        return EXIT_TROUBLE;
    return comparison.groups.count > 1 ? EXIT_FINDINGS : EXIT_CLEAN;
}

const struct command diff_command = {
    .name = "diff",
    .usages = USAGES("SNAPSHOT SNAPSHOT...\tshow how recorded systems differ"),
    .description =
        "Replays each snapshot and shows the findings and facts that differ. Equal machines form a group, "
        "and each other group is compared with the largest. With -q it prints only the odd snapshots' names. "
        "The exit status is 0 when all agree, 1 when they do not, and 2 when one cannot be read.",
    .options = STYLE_OPTIONS | OPTION_BIT(OPTION_FORMAT) | OPTION_BIT(OPTION_NO_CONFIG),
    .run = run_diff,
};
