#include "base/path.h"
#include "base/str.h"
#include "judge/remedy.h"

static const char host_only[] =
    "std::min, std::complex and new fail in device code: no matching function for call";

static bool is_essential(const struct build *build, const char *header)
{
    const char *standard = str_or(flags_value(build->flags, "-std"),
                                  strings_first(clang_facts(build->clang, "defaults", "standard")));
    const strings essential = strings_words(
        strings_join(clang_facts(build->clang, "cuda-wrappers",
                                 str_ends(standard, "++11") ? "essential-in-c++11" : "essential"),
                     " "));
    return strings_contain(essential, header);
}

static void check_contents(struct check_run *run, const char *directory)
{
    /* AMD's snapshot of clang N may lack what N gained late. */
    struct clang certain = *run->build->clang;
    certain.major -= certain.lineage != LINEAGE_UPSTREAM && certain.major;
    const strings expected = strings_words(strings_join(clang_facts(&certain, "cuda-wrappers", "has"), " "));
    strings missing = {0};
    bool breaks = false;
    FOR_EACH (header, expected) {
        if (!host_is_file(run->host, path_join(directory, *header))) {
            strings_add(&missing, *header);
            breaks |= is_essential(run->build, *header);
        }
    }
    if (!missing.count)
        return;
    struct finding *finding = raise_problem(run, breaks, "cuda-wrappers.incomplete", "%s lacks %s", directory,
                                            strings_join(missing, ", "));
    finding->effect = breaks ? host_only : "device code fails with some C++ libraries, standards or headers";
    remedy_restore(run, finding, path_join(directory, missing.items[0]), PACKAGES_RESOURCE_HEADERS);
}

static void check_position(struct check_run *run, const char *directory)
{
    const struct include_path *includes = &run->build->includes;
    const struct include_dir *library = include_path_role(includes, INCLUDE_CXX_LIBRARY);
    const struct include_dir *wrappers = NULL;
    FOR_EACH (entry, includes->dirs)
        if (host_same_file(run->host, entry->real, directory))
            wrappers = entry;
    if (!wrappers && (run->build->hip.uses_wrappers || !run->build->clang->rules[RULE_WRAPPERS_ON_PATH])) {
        const struct flag *flag = flags_last(run->build->flags, "-nobuiltininc");
        struct finding *finding =
            raise_error(run, "cuda-wrappers.not-searched", "%s is missing from the search path", directory);
        finding->cause =
            flag ? describe_source(flag->words) : "this packaging's clang is patched to leave it out";
        finding->effect = host_only;
        if (flag)
            remedy_rewrite(run, finding, flag->words, NULL);
        else if (!remedy_by_variable(run, finding,
                                     STRINGS(assignment_prepending(run, "CPLUS_INCLUDE_PATH", directory))))
            finding_advise(finding, "give clang -isystem %s", directory);
    } else if (wrappers && library && library < wrappers && library->words.count &&
               host_is_file(run->host, path_join(library->real, "complex"))) {
        struct finding *finding =
            raise_error(run, "cuda-wrappers.behind-library",
                        "the C++ library, in %s, is searched before cuda_wrappers", library->real);
        finding->cause = describe_source(library->words);
        finding->effect = host_only;
        remedy_rewrite(run, finding, library->words, NULL);
    }
}

static void run_cuda_wrappers(struct check_run *run)
{
    const struct build *build = run->build;
    const char *directory = path_join(build->resource_dir, "include/cuda_wrappers");
    /* Not a prerequisite, since one missing header there says nothing about this directory. */
    if (!host_is_directory(run->host, path_parent(directory))) {
        check_blocked(run, "resource-dir");
    } else if (flags_last(build->flags, "-nohipwrapperinc") || flags_last(build->flags, "-nogpuinc")) {
        check_skip(run, "a flag turns the wrappers off");
    } else if (!host_is_directory(run->host, directory)) {
        struct finding *finding = raise_error(run, "cuda-wrappers.missing", "%s %s", directory,
                                              host_describe_absence(run->host, directory));
        finding->effect = host_only;
        finding->path = directory;
        remedy_restore(run, finding, path_join(directory, "complex"), PACKAGES_RESOURCE_HEADERS);
    } else {
        check_say(run, "ahead of the C++ library");
        check_contents(run, directory);
        check_position(run, directory);
        if (!build->hip.uses_wrappers && !run->raised.count)
            check_blocked(run, "hip-version");
    }
}

const struct check cuda_wrappers_check = {
    .id = "cuda-wrappers",
    .summary = "clang's wrappers of the C++ headers are complete, and searched before the C++ library",
    .needs = NEEDS("compiler"),
    .scope = SCOPE_HIP,
    .in_trials = true,
    .run = run_cuda_wrappers,
};
