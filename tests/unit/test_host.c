#include "scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "host/content.h"
#include "host/packages.h"
#include "host/probe.h"
#include "host/startup.h"

/* The real path of a path in the sysroot, whose parents are made. The sysroot is scratch/root, so that a test
 * can put a file just outside it. */
static const char *place(const char *path)
{
    const char *real = str_format("%s/root%s", scratch, path);
    for (const char *slash = real + strlen(scratch); (slash = strchr(slash + 1, '/'));)
        mkdir(str_slice(real, (size_t)(slash - real)), 0755);
    return real;
}

static void put_file(const char *path, mode_t mode, const char *content)
{
    AUTO_CLOSE const int fd = open(place(path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    assert_int_equal(write(fd, content, strlen(content)), strlen(content));
}

static void put_link(const char *path, const char *target)
{
    assert_int_equal(symlink(target, place(path)), 0);
}

static const struct probe *shell_probe(strings scripts)
{
    struct probe *probe = NEW(struct probe);
    probe->name = strings_join(scripts, ";");
    probe->env = vars_from_assignments(NULL, STRINGS("PATH=/usr/bin:/bin", "GIVEN=a b"));
    LIST_PUSH(&probe->files, {"input", "content\n"});
    FOR_EACH (script, scripts)
        LIST_PUSH(&probe->steps, STRINGS("/bin/sh", "-c", *script));
    return probe;
}

static const struct probe_result *run(const struct probe *probe, unsigned timeout_seconds)
{
    struct host *host = open_host(NULL);
    host_allow_running(host, timeout_seconds);
    return host_probe(host, probe);
}

TEST(links_resolve_inside_the_sysroot)
{
    put_file("/opt/rocm-6.4/lib/llvm/file", 0644, "inside");
    put_link("/opt/rocm", "/etc/alternatives/rocm");
    put_link("/etc/alternatives/rocm", "../../opt/rocm-6.4");
    put_link("/opt/rocm-6.4/llvm", "./lib/llvm/");
    struct host *host = open_host(place("/"));
    assert_text(host_text(host, "/opt/rocm/llvm/file"), "inside");
    assert_text(host_real_path(host, "/opt/rocm/llvm/.."), "/opt/rocm-6.4/lib");
    assert_text(host_nearest_real_path(host, "/opt/rocm/no/such"), "/opt/rocm-6.4/no/such");
    assert_text(host_lstat(host, "/opt/rocm")->target, "/etc/alternatives/rocm");
    assert_true(host_same_file(host, "/opt/rocm/llvm", "//opt/./rocm-6.4/lib/llvm/"));
    assert_false(host_same_file(host, "/absent", "/absent"));
    assert_false(host_exists(host, "/absent/../opt") || host_exists(host, "/opt/rocm/llvm/file/"));
}

TEST(no_link_leads_out)
{
    put_file("/../outside", 0644, "outside");
    put_link("/relative", "../outside");
    put_link("/absolute", path_join(scratch, "outside"));
    assert_int_equal(access(place("/relative"), R_OK), 0);
    struct host *host = open_host(place("/"));
    assert_null(host_text(host, "/relative"));
    assert_null(host_text(host, "/absolute"));
    assert_null(host_text(host, "/../outside"));
    assert_holds(host_describe_absence(host, "/relative"), "link to ../outside");
}

TEST(a_chain_may_have_forty_links)
{
    put_file("/0", 0644, "");
    for (int i = 1; i <= 41; i++)
        put_link(str_format("/%d", i), str_format("%d", i - 1));
    put_link("/loop", "loop");
    struct host *host = open_host(place("/"));
    assert_true(host_exists(host, "/40"));
    assert_false(host_exists(host, "/41") || host_exists(host, "/loop") || host_exists(host, NULL));
}

TEST(only_regular_files_are_read)
{
    assert_int_equal(mkfifo(place("/dir/fifo"), 0644), 0);
    struct host *host = open_host(place("/"));
    assert_int_equal(host_stat(host, "/dir/fifo")->kind, NODE_SPECIAL);
    assert_null(host_text(host, "/dir/fifo"));
    assert_null(host_bitcode(host, "/dir/fifo"));
    assert_null(host_elf(host, "/dir"));
}

TEST(an_unknown_leaves_a_doubt_each_time_it_is_asked)
{
    put_file("/large", 0644, "");
    assert_int_equal(truncate(place("/large"), TEXT_FILE_LIMIT + 1), 0);
    struct host *host = open_host(place("/"));
    const size_t mark = host_doubt_mark(host);
    for (int i = 0; i < 2; i++) {
        assert_null(host_text(host, "/absent"));
        assert_null(host_doubt_since(host, mark));
        assert_null(host_text(host, "/large"));
        assert_non_null(host_doubt_since(host, mark));
        assert_text(host_doubt_since(host, mark)->path, "/large");
        host_forget_doubts(host, mark);
    }
}

TEST(globs_sort_by_version_and_know_only_the_star)
{
    const strings names = STRINGS("rocm-6.10", "rocm-6.4", ".hidden", "[a]");
    FOR_EACH (name, names)
        put_file(str_format("/opt/%s/bin/hipcc", *name), 0755, "");
    put_file("/opt/rocm-7.0/leftover", 0644, "");
    struct host *host = open_host(place("/"));
    assert_list(host_glob(host, "/opt/r*-*/bin"), "/opt/rocm-6.4/bin|/opt/rocm-6.10/bin");
    assert_text(host_first(host, STRINGS("/absent/*", "/opt/rocm-*/bin", "/opt")), "/opt/rocm-6.10/bin");
    assert_list(host_list(host, "/opt", "[a]*"), "[a]");
    assert_list(host_list(host, "/opt", "*hidden"), "");
}

TEST(which_passes_over_what_cannot_run)
{
    put_file("/a/hipcc", 0644, "");
    put_file("/b/hipcc/file", 0755, "");
    put_file("/c/hipcc", 0755, "");
    put_link("/d/hipcc", "/c/hipcc");
    const struct vars *env = vars_with(NULL, "PATH", "/a:/b:/absent:/d:/c");
    struct host *host = open_host(place("/"));
    assert_list(host_which_all(host, env, "hipcc"), "/d/hipcc|/c/hipcc");
    assert_text(host_which(host, env, "hipcc"), "/d/hipcc");
    assert_null(host_which(host, env, "clang"));
}

TEST(a_marker_is_found_across_reads)
{
    for (size_t offset = 65520; offset <= 65540; offset++) {
        const char *path = str_format("/%zu", offset);
        put_file(path, 0644, str_format("%slib/llvm-21/bin\nlib/llvm-9", repeat("x", offset)));
        assert_text(host_text_after(open_host(place("/")), path, "lib/llvm-"), "21/bin");
    }
}

TEST(a_script_names_its_interpreter)
{
    put_file("/direct", 0755, "#! /usr/bin/perl -w\n");
    put_file("/by-env", 0755, "#!/usr/bin/env -S python3 -u\n");
    put_file("/plain", 0755, "# perl\n");
    struct host *host = open_host(place("/"));
    assert_text(host_interpreter(host, "/direct"), "/usr/bin/perl");
    assert_text(host_interpreter(host, "/by-env"), "python3");
    assert_null(host_interpreter(host, "/plain"));
}

TEST(each_package_database_names_the_owner)
{
    put_file("/var/lib/dpkg/info/libhip:amd64.list", 0644, "/usr\n/lib/libhip.so.5\n/usr/include/hip\n");
    put_file("/var/lib/dpkg/info/other.list", 0644, "/usr\n/srv/usr/include/hip\n/usr/include/hipblas\n");
    put_file("/var/lib/pacman/local/rocm-llvm-7.2.4-1/files", 0644, "%FILES%\nopt/rocm/\nopt/rocm/lld\n");
    put_file("/var/db/pkg/dev-util/hipcc-7.2.0-r1/CONTENTS", 0644,
             "dir /etc\nobj /usr/bin/hipcc 0a 1\nobj /usr/bin/a b 0a 1\n");
    struct host *host = open_host(place("/"));
    assert_text(host_package_owning(host, "/usr/include/hip"), "libhip");
    assert_text(host_package_owning(host, "/usr/lib/libhip.so.5"), "libhip");
    assert_text(host_package_owning(host, "/opt/rocm/lld"), "rocm-llvm");
    assert_text(host_package_owning(host, "/usr/bin/hipcc"), "dev-util/hipcc");
    assert_text(host_package_owning(host, "/etc"), "dev-util/hipcc");
    assert_text(host_package_owning(host, "/opt/rocm"), "rocm-llvm");
    assert_text(host_package_owning(host, "/usr/bin/a b"), "dev-util/hipcc");
    assert_null(host_package_owning(host, "/usr/bin/a"));
    assert_null(host_package_owning(host, "/usr"));
    assert_null(host_package_owning(host, "/usr/lib/libhip.so"));
}

TEST(a_variable_is_traced_to_its_start_up_line)
{
    put_file("/etc/profile.d/rocm.sh", 0644, "\nexport ROCM_PATH=/opt/old\n");
    put_file("/home/u/.bashrc", 0644, ". ~/.bashrc\nsource $HOME/gpu.sh\n# export ROCM_PATH=/x\n");
    put_file("/home/u/gpu.sh", 0644, "\n\nexport ROCM_PATH=/opt/new\n");
    struct host *host = open_host(place("/"));
    const struct vars *env = vars_with(NULL, "HOME", "/home/u");
    const struct startup_line *last = host_variable_origin(host, env, "ROCM_PATH", NULL);
    assert_non_null(last);
    assert_text(str_format("%s:%d", last->path, last->line), "/home/u/gpu.sh:3");
    assert_int_equal(host_variable_origin(host, env, "ROCM_PATH", "/opt/old")->line, 2);
    assert_null(host_variable_origin(host, env, "HIP_PATH", NULL));
}

TEST(nothing_runs_in_a_sysroot_or_unasked)
{
    struct host *host = open_host(place("/"));
    host_allow_running(host, 60);
    assert_null(host_probe(host, shell_probe(STRINGS("true"))));
    assert_null(host_probe(open_host(NULL), shell_probe(STRINGS("true"))));
}

TEST(steps_run_in_order_until_one_fails)
{
    const struct probe_result *result =
        run(shell_probe(STRINGS("cat input", "echo $GIVEN $HOME >&2; exit 3", "echo unreached")), 60);
    assert_int_equal(result->outcome, PROBE_FAILED);
    assert_int_equal(result->code, 3);
    assert_int_equal(result->steps_passed, 1);
    assert_text(result->output, "content\na b\n");
}

TEST(a_probe_leaves_no_directory)
{
    const struct probe_result *result = run(shell_probe(STRINGS("mkdir -p a/b && pwd")), 60);
    assert_int_equal(result->outcome, PROBE_PASSED);
    assert_true(str_starts(result->output, "/"));
    assert_int_equal(access(str_trim(result->output), F_OK), -1);
}

TEST(each_bad_end_of_a_probe_is_told_apart)
{
    assert_int_equal(run(shell_probe(STRINGS("kill -TERM $$")), 60)->outcome, PROBE_CRASHED);
    assert_int_equal(run(shell_probe(STRINGS("yes")), 60)->outcome, PROBE_FLOODED);
    assert_int_equal(run(shell_probe(STRINGS("sleep 100 & wait")), 1)->outcome, PROBE_TIMED_OUT);
    struct probe absent = {.name = "absent"};
    LIST_PUSH(&absent.steps, STRINGS(place("/absent")));
    assert_int_equal(run(&absent, 60)->outcome, PROBE_NOT_STARTED);
    assert_int_equal(run(&absent, 60)->code, ENOENT);
}

TEST(the_end_of_long_output_is_kept_however_it_was_written)
{
    const char *script = "yes | head -n 100000; sleep 0.2; printf 'error: '; sleep 0.2; printf cause";
    assert_true(str_ends(run(shell_probe(STRINGS(script)), 60)->output, "y\nerror: cause"));
}

#define SCRATCH_TEST(name) cmocka_unit_test_setup_teardown(name, make_scratch, remove_scratch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(links_resolve_inside_the_sysroot),
        SCRATCH_TEST(no_link_leads_out),
        SCRATCH_TEST(a_chain_may_have_forty_links),
        SCRATCH_TEST(only_regular_files_are_read),
        SCRATCH_TEST(an_unknown_leaves_a_doubt_each_time_it_is_asked),
        SCRATCH_TEST(globs_sort_by_version_and_know_only_the_star),
        SCRATCH_TEST(which_passes_over_what_cannot_run),
        SCRATCH_TEST(a_marker_is_found_across_reads),
        SCRATCH_TEST(a_script_names_its_interpreter),
        SCRATCH_TEST(each_package_database_names_the_owner),
        SCRATCH_TEST(the_end_of_long_output_is_kept_however_it_was_written),
        SCRATCH_TEST(a_variable_is_traced_to_its_start_up_line),
        SCRATCH_TEST(nothing_runs_in_a_sysroot_or_unasked),
        SCRATCH_TEST(steps_run_in_order_until_one_fails),
        SCRATCH_TEST(a_probe_leaves_no_directory),
        SCRATCH_TEST(each_bad_end_of_a_probe_is_told_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
