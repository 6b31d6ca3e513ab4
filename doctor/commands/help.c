#include "commands/command.h"

#include "base/str.h"
#include "commands/open_modules.h"
#include "report/manual.h"
#include "report/text.h"

static void add_usages(table_rows *table, const struct command *command)
{
    for (const char *const *usage = command->usages; *usage; usage++) {
        const strings cells = strings_split(*usage, '\t');
        LIST_PUSH(table, STRINGS(str_format("%s %s %s", PACKAGE_NAME, command->name, strings_first(cells)),
                                 strings_last(cells)));
    }
}

static void print_options(uint64_t wanted, const char *formats)
{
    table_rows table = {0};
    for (unsigned option = 0; option < OPTION_COUNT; option++) {
        const struct option_spec *spec = &option_specs[option];
        const char *argument = option == OPTION_FORMAT && formats ? formats : spec->argument;
        if (wanted & OPTION_BIT(option))
            LIST_PUSH(&table,
                      STRINGS(str_format("%s--%s%s%s", spec->letter ? str_format("-%c, ", spec->letter) : "",
                                         spec->name, argument ? "=" : "", str_or(argument, "")),
                              spec->help));
    }
    puts("\nOptions:");
    text_table(stdout, "  ", table);
}

static void print_overview(void)
{
    table_rows table = {0};
    for (const struct command *const *command = commands; *command; command++)
        add_usages(&table, *command);
    puts("Says why a ROCm install will not build or run HIP code, and how to fix it.\n\nUsage:");
    text_table(stdout, "  ", table);
    print_options(UINT64_MAX, NULL);
    puts("\nWith no command, 'check' runs. Exit status: 0 nothing found, 1 something found, 2 trouble.");
}

static void print_command(const struct command *command)
{
    table_rows table = {0};
    add_usages(&table, command);
    puts("Usage:");
    text_table(stdout, "  ", table);
    putchar('\n');
    text_paragraph(stdout, "", command->description);
    print_options(command->options | OPTION_BIT(OPTION_HELP), command->formats);
}

static void print_finding(const struct manual_entry *entry)
{
    text_line(stdout, "%s: %s", entry->id, entry->summary);
    puts("\nWhy it matters");
    text_paragraph(stdout, "  ", entry->why);
    puts("\nHow to fix it");
    text_paragraph(stdout, "  ", entry->fix);
}

static void print_check(const struct check *check, manual_entries manual)
{
    table_rows table = {0};
    FOR_EACH (entry, manual)
        if (str_starts(entry->id, str_format("%s.", check->id)))
            LIST_PUSH(&table, STRINGS(entry->id, entry->summary));
    text_line(stdout, "%s: %s", check->id, check->summary);
    if (table.count)
        puts("\nFindings:");
    text_table(stdout, "  ", table);
}

static enum exit_status run_help(const struct options *options)
{
    const char *topic = strings_first(options->operands);
    /* A module that is refused must not hide the help that tells of --no-config. */
    if (topic && !command_find(topic) && !open_modules(options))
        return EXIT_TROUBLE;
    const manual_entries manual = manual_read();
    const checks all = checks_all();
    if (options->operands.count > 1)
        return trouble("help takes one topic, and '%s' is a second", options->operands.items[1]);
    if (!topic) {
        print_overview();
    } else if (command_find(topic)) {
        print_command(command_find(topic));
        if (checks_find(all, topic)) {
            puts("\nThere is also a check of that name.");
            print_check(checks_find(all, topic), manual);
        }
    } else if (manual_find(manual, topic)) {
        print_finding(manual_find(manual, topic));
    } else if (checks_find(all, topic)) {
        print_check(checks_find(all, topic), manual);
    } else {
        strings topics = command_names();
        strings_extend(&topics, checks_ids(all));
        FOR_EACH (entry, manual)
            strings_add(&topics, entry->id);
        return trouble("%s", unknown_name_error("topic", topic, topics));
    }
    return EXIT_CLEAN;
}

const struct command help_command = {
    .name = "help",
    .usages = USAGES("[COMMAND|CHECK|FINDING-ID]\tfor a finding: why it matters and how to fix it"),
    .description = "Describes a command, a check or a finding.",
    .options = OPTION_BIT(OPTION_COLOR) | OPTION_BIT(OPTION_NO_CONFIG) | OPTION_BIT(OPTION_PLUGIN),
    .run = run_help,
};
