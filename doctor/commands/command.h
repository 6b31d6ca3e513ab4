/* A subcommand, and what all of them share. */
#ifndef COMMANDS_COMMAND_H
#define COMMANDS_COMMAND_H

#include "commands/options.h"
#include "judge/runner.h"

enum exit_status { EXIT_CLEAN, EXIT_FINDINGS, EXIT_TROUBLE };

struct command {
    const char *name;
    const char *const *usages; /* each "OPERANDS\tsummary" */
    const char *description;
    uint64_t options;    /* those that it can use */
    const char *formats; /* as "text|json", when it cannot print them all */
    bool takes_command;  /* after "--"; otherwise those words are operands */
    enum exit_status (*run)(const struct options *options); /* the operands do not include its name */
};

#define USAGES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Ends with NULL. */
extern const struct command *const commands[];
const struct command *command_find(const char *name);
strings command_names(void);

/* Prints one line on standard error. */
enum exit_status trouble(const char *format, ...) PRINTF_LIKE(1, 2);
struct print_style style_from(const struct options *options, const struct machine *machine);
/* Prints the report in the chosen format. The one place that turns findings into an exit status. */
enum exit_status deliver(const struct options *options, struct report *report);

/* What a command knows beyond its options. */
struct subject_request {
    const char *prefix;  /* the PREFIX operand, or NULL */
    bool detects_layout; /* even with --layout, which then only adds a profile */
    strings command;     /* a compile line to judge */
};

/* These say why on standard error when they fail. */
const struct catalog *open_catalog(const struct options *options);
const struct subject *open_subject(const struct options *options, const struct subject_request *request);
bool open_selection(const struct options *options, struct selection *selection);
/* A report that names the subject's local profiles. */
struct report *new_report(const char *command, const struct subject *subject);

/* Lists the files, and the ELF files below the directories, in the report. Returns what is wrong, or NULL. */
const char *add_binaries(const struct subject *subject, strings paths, struct report *report);
void judge_binaries(const struct subject *subject, struct report *report);

bool has_attachment(const struct subject *subject, const char *kind);
/* For a snapshot. Each attach function adds what its command needs, and returns what is wrong or NULL; each
 * of the others then does what that command does with the attachments of its kind. */
const char *attach_log(const char *path, attachments *list);
const char *attach_build_dir(const char *directory, attachments *list);
void explain_attachments(attachments list, struct report *report);
void scan_attachments(const struct subject *subject, attachments list, struct report *report);

#endif
