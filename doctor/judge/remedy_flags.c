/* Fixes that change a variable, or a flag where it was written. */
#include "judge/remedy.h"

#include <string.h>

#include "base/path.h"
#include "base/shell.h"
#include "base/str.h"
#include "host/startup.h"
#include "judge/runner.h"

const char *describe_source(arguments words)
{
    const struct origin *origin = &words.items[0].origin;
    switch (origin->kind) {
    case ORIGIN_VARIABLE:
    case ORIGIN_PATH_LIST:
        return origin->text ? str_format("%s=%s", origin->name, origin->text)
                            : str_format("%s, from %s", arguments_text(words), origin->name);
    case ORIGIN_HIPCC:
        return str_format("%s, which %s adds", arguments_text(words), origin->name);
    case ORIGIN_FILE:
        return str_format("%s, in %s", arguments_text(words), origin_describe(origin));
    default:
        return str_format("%s, on the command line", arguments_text(words));
    }
}

void remedy_point_at_variable(const struct check_run *run, struct finding *finding, const char *name,
                              const char *hint)
{
    const struct startup_line *origin =
        run->trial ? NULL : host_variable_origin(run->host, run->machine->env, name, hint);
    if (origin) {
        finding->path = origin->path;
        finding->line = origin->line;
        finding_advise(finding, "and for good, edit %s:%d", origin->path, origin->line);
    } else {
        finding_advise(finding, "and for good, change whatever sets %s", name);
    }
}

static bool same_place(const struct origin *a, const struct origin *b)
{
    return a->kind == b->kind && a->line == b->line && str_equal(a->name, b->name);
}

static bool is_removed(arguments words, const struct origin *place, size_t start)
{
    FOR_EACH (word, words)
        if (same_place(&word->origin, place) && word->origin.start == start)
            return true;
    return false;
}

/* What is left of the variable's value or the file's line, each remaining piece exactly as it was written. */
static strings pieces_left(arguments words, const struct origin *place, const char *replacement)
{
    const arguments entries =
        place->kind == ORIGIN_PATH_LIST
            ? arguments_from_path_list(vars_with(NULL, place->name, place->text), place->name)
            : (arguments){0};
    shell_words spans = entries.count ? (shell_words){0} : shell_scan(place->text, NULL);
    FOR_EACH (entry, entries)
        LIST_PUSH(&spans, {entry->text, entry->origin.start, entry->origin.end});
    strings left = {0};
    FOR_EACH (span, spans) {
        if (!is_removed(words, place, span->start))
            strings_add(&left, str_slice(place->text + span->start, span->end - span->start));
        else if (replacement && same_place(&words.items[0].origin, place) &&
                 words.items[0].origin.start == span->start)
            strings_add(&left, entries.count ? replacement : shell_quote(replacement));
    }
    return left;
}

static void rewrite_place(const struct check_run *run, struct finding *finding, arguments words,
                          const struct argument *word, const char *replacement)
{
    const struct origin *place = &word->origin;
    const strings left = place->text ? pieces_left(words, place, replacement) : (strings){0};
    if (place->kind == ORIGIN_FILE) {
        const bool mine = host_stat(run->host, path_parent(place->name))->owner == host_user(run->host);
        LIST_PUSH(&finding->steps, {.kind = STEP_REPLACE_LINE,
                                    .name = place->name,
                                    .value = strings_join(left, " "),
                                    .line = place->line,
                                    .needs_sudo = host_user(run->host) != 0 && !mine});
        if (word == words.items) {
            finding->path = place->name;
            finding->line = place->line;
        }
        return;
    }
    const char *value = strings_join(left, place->kind == ORIGIN_PATH_LIST ? ":" : " ");
    finding_set_variable(finding, place->name, value[strspn(value, ":")] ? value : NULL);
    remedy_point_at_variable(run, finding, place->name, words.items[words.count - 1].text);
}

void remedy_rewrite(const struct check_run *run, struct finding *finding, arguments words,
                    const char *replacement)
{
    if (run->trial || !words.count)
        return;
    const struct origin *first = &words.items[0].origin;
    const char *change = replacement
                             ? str_format("write %s for %s", shell_quote(replacement), arguments_text(words))
                             : str_format("remove %s", arguments_text(words));
    if (first->kind == ORIGIN_COMMAND) {
        finding_advise(finding, "%s in the command", change);
        return;
    }
    if (first->kind == ORIGIN_HIPCC) {
        finding->path = first->name;
        finding_advise(finding, "%s in %s", change, first->name);
        return;
    }
    FOR_EACH (word, words) {
        bool done = word->origin.kind == ORIGIN_COMMAND || word->origin.kind == ORIGIN_HIPCC;
        for (const struct argument *earlier = words.items; earlier < word; earlier++)
            done |= same_place(&earlier->origin, &word->origin);
        if (!done)
            rewrite_place(run, finding, words, word, replacement);
    }
}

bool remedy_by_variable(const struct check_run *run, struct finding *finding, strings assignments)
{
    const char *best = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < assignments.count && fewest && !run->trial; i++) {
        const struct vars *env =
            vars_from_assignments(run->machine->env, (strings){&assignments.items[i], 1});
        const struct report *trial = judge_trial(run->subject, env, &run->build->request);
        if (trial_passed(trial, run->check->id) && report_count(trial, SEVERITY_ERROR) < fewest) {
            fewest = report_count(trial, SEVERITY_ERROR);
            best = assignments.items[i];
        }
    }
    if (best)
        finding_set_variable(finding, str_until(best, "="), strchr(best, '=') + 1);
    return best;
}

const char *assignment_adding_flag(const struct check_run *run, const char *flag)
{
    static const char name[] = "HIPCC_COMPILE_FLAGS_APPEND";
    const char *present = vars_nonempty(run->machine->env, name);
    return str_format("%s=%s%s%s", name, str_or(present, ""), present ? " " : "", shell_quote(flag));
}

const char *assignment_prepending(const struct check_run *run, const char *name, const char *directory)
{
    const char *present = vars_nonempty(run->machine->env, name);
    return str_format("%s=%s%s%s", name, directory, present ? ":" : "", str_or(present, ""));
}
