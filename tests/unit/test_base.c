#include "unit.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/map.h"
#include "base/path.h"
#include "base/shell.h"
#include "base/utf8.h"
#include "base/vars.h"
#include "base/version.h"

TEST(arena_memory_is_zeroed_even_after_a_release)
{
    static const char zeros[1 << 18];
    for (size_t size = 1; size <= sizeof zeros; size *= 8) {
        const struct arena_mark mark = arena_mark();
        memset(arena_alloc(size), 0xff, size);
        arena_release(mark);
        assert_memory_equal(arena_alloc(size), zeros, size);
    }
}

TEST(strings_are_cut_and_replaced)
{
    assert_text(str_trim(" \t a b \r\n"), "a b");
    assert_text(str_trim("  "), "");
    assert_text(str_replace("aaa", "a", "aa"), "aaaaaa");
    assert_text(str_until("key=value", ":="), "key");
    assert_text(str_after("prefix", "pre"), "fix");
    assert_null(str_after("pre", "prefix"));
    assert_text(str_format("%s.", repeat("x", 9999)), str_format("%sx.", repeat("x", 9998)));
}

TEST(string_predicates_accept_null)
{
    assert_true(str_empty(NULL));
    assert_false(str_equal(NULL, ""));
    assert_false(str_starts(NULL, "a") || str_ends(NULL, "a") || str_contains(NULL, "a"));
}

TEST(a_number_is_the_whole_text)
{
    long value = 0;
    assert_true(str_to_long("0x10", 0, &value));
    assert_int_equal(value, 16);
    const strings refused = STRINGS("", "6x", " 6", "6 ", "0x10", "99999999999999999999");
    FOR_EACH (text, refused)
        assert_false(str_to_long(*text, 10, &value));
    assert_int_equal(str_leading_int("17.0.6"), 17);
    assert_int_equal(str_leading_int("v17"), 0);
}

TEST(lists_split_and_sort)
{
    assert_list(strings_split(":a::b:", ':'), "|a||b|");
    assert_int_equal(strings_split(NULL, ':').count, 0);
    assert_list(strings_words(" a, b\tc,,"), "a|b|c");
    const strings names = STRINGS("rocm-6.10", "rocm-10.0", "rocm-6.4");
    strings_sort(names);
    assert_list(names, "rocm-6.4|rocm-6.10|rocm-10.0");
}

TEST(a_copied_list_grows_apart)
{
    strings original = STRINGS("a", "b", "c");
    strings copy = strings_copy(original);
    strings_add_new(&original, "a");
    strings_add_new(&original, "d");
    strings_add(&copy, "e");
    assert_list(original, "a|b|c|d");
    assert_list(copy, "a|b|c|e");
}

TEST(the_nearest_word_takes_the_fewest_edits)
{
    assert_text(strings_nearest(STRINGS("generic", "gentoo", "debian"), "gento"), "gentoo");
    assert_text(strings_nearest(STRINGS("gfx906", "gfx1100", "gfx1030"), "gfx11000"), "gfx1100");
    assert_null(strings_nearest((strings){0}, "anything"));
}

TEST(a_map_keeps_every_key_in_order)
{
    static int values[3000];
    struct map map = {0};
    assert_null(map_get(&map, "key0"));
    for (size_t i = 0; i < 2 * COUNT_OF(values); i++)
        map_put(&map, str_format("key%zu", i % COUNT_OF(values)), &values[i % COUNT_OF(values)]);
    assert_int_equal(map.entries.count, COUNT_OF(values));
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        assert_ptr_equal(map_get(&map, str_format("key%zu", i)), &values[i]);
        assert_ptr_equal(map.entries.items[i].value, &values[i]);
    }
    assert_ptr_equal(map_find(&map, "key12", 4)->value, &values[1]);
    assert_null(map_get(&map, "key"));
}

TEST(paths_are_text)
{
    assert_text(path_join("/", "usr"), "/usr");
    assert_text(path_parent("/x/hip/"), "/x/hip");
    assert_text(path_parent("/x/bin/.."), "/x/bin");
    assert_text(path_parent("/usr"), "/");
    assert_text(path_parent("/"), "");
    assert_text(path_tidy("//usr/./lib/../include/"), "/usr/include");
    assert_text(path_tidy("/../.."), "/");
    assert_text(path_tidy("a/../../b"), "../b");
    assert_true(path_within("/opt/rocm/lib", "/opt/rocm") && path_within("/opt", "/"));
    assert_false(path_within("/opt/rocm-6.4", "/opt/rocm") || path_within(NULL, "/"));
}

TEST(shell_words_are_split_but_not_expanded)
{
    assert_list(shell_split(" -I'a b'  \"c \\\" \\d\" e\\ f '' $HOME *"), "-Ia b|c \" \\d|e f||$HOME|*");
    assert_list(shell_split("a \\\n b"), "a|b");
    bool unbalanced = false;
    const shell_words words = shell_scan("ab 'c d", &unbalanced);
    assert_true(unbalanced);
    assert_int_equal(words.items[1].start, 3);
    assert_int_equal(words.items[1].end, 7);
}

static const char *echoed_by_shell(const char *quoted)
{
    char bytes[1024];
    // NOLINTNEXTLINE(cert-env33-c): the shell is the judge here
    FILE *shell = popen(str_format("printf '[%%s]' %s", quoted), "r");
    assert_non_null(shell);
    const size_t length = fread(bytes, 1, sizeof bytes, shell);
    assert_int_equal(pclose(shell), 0);
    return str_slice(bytes, length);
}

TEST(a_real_shell_reads_a_quoted_word_back)
{
    struct text every_byte = {0};
    for (int byte = 1; byte < 256; byte++)
        text_add_char(&every_byte, (char)byte);
    const strings words = STRINGS("", "a b", "it's", "$HOME", "`echo x`", "*", "~", "#", "\\", "-\033[1m%s",
                                  "a\nb", "end\n\n", "\xff", "caf\xc3\xa9", text_string(&every_byte));
    FOR_EACH (word, words) {
        assert_text(echoed_by_shell(shell_quote(*word)), str_format("[%s]", *word));
        assert_null(strchr(shell_quote(*word), '\033'));
    }
    assert_text(shell_join(STRINGS("rm", "/opt/rocm-6.4/a.cfg", "a b")), "rm /opt/rocm-6.4/a.cfg 'a b'");
}

TEST(only_well_formed_utf8_is_valid)
{
    assert_true(utf8_valid("a\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80"));
    const strings malformed =
        STRINGS("\x80", "\xc0\xaf", "\xe0\x80\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82", "\xff");
    FOR_EACH (text, malformed)
        assert_false(utf8_valid(*text));
    assert_text(utf8_repair("x\xffy"), "x\xef\xbf\xbdy");
}

TEST(what_steers_a_terminal_is_escaped)
{
    assert_text(str_lower(utf8_escape("\033[2J\n\x7f")), "\\x1b[2j\\x0a\\x7f");
    assert_text(utf8_escape("caf\xc3\xa9"), "caf\xc3\xa9");
    assert_false(utf8_printable("\xc2\x9b"));
    const char right_to_left_override[] = {'\xe2', '\x80', '\xae', '\0'};
    assert_false(utf8_printable(right_to_left_override));
}

TEST(a_change_of_variables_leaves_the_old_set)
{
    const struct vars *before = vars_from_assignments(NULL, STRINGS("B=1", "A=x=y", "EMPTY=", "B=2"));
    const struct vars *after = vars_with(vars_with(before, "B", NULL), "A", "z");
    assert_list(vars_assignments(before), "A=x=y|B=2|EMPTY=");
    assert_list(vars_names(after), "A|EMPTY");
    assert_text(vars_get(after, "EMPTY"), "");
    assert_null(vars_nonempty(after, "EMPTY"));
}

TEST(a_value_is_not_expanded_again)
{
    const struct vars *vars = vars_with(vars_with(NULL, "root", "/${other}"), "other", "x");
    assert_text(vars_expand(vars, "${root}/${other}/$ORIGIN"), "/${other}/x/$ORIGIN");
    assert_list(vars_expand_all(vars, STRINGS("${absent}/lib", "${other}")), "x");
}

TEST(versions_compare_by_number)
{
    assert_text(version_text(version_parse("6.4.0-47")), "6.4.0");
    assert_text(version_text(version_parse("7.10a2025")), "7.10");
    assert_null(version_text(version_parse("rocm")));
    assert_true(version_compare(version_parse("7.10"), version_parse("7.9.1")) > 0);
    assert_true(version_same_release(version_parse("6.4.1"), version_parse("6.4.43484")));
    assert_false(version_same_release(version_parse("6.4"), version_parse("6.3")));
}

TEST(a_bound_covers_the_versions_that_start_with_it)
{
    assert_true(version_in(version_parse("6.4.3"), "-6.4"));
    assert_false(version_in(version_parse("6.5"), "-6.4"));
    assert_true(version_in(version_parse("6.2"), "6.2-"));
    assert_false(version_in(version_parse("6.1.9"), "6.2-"));
    assert_true(major_in(14, "14, 17-19") && major_in(19, "14, 17-19") && major_in(99, "-"));
    assert_false(major_in(16, "14, 17-19") || major_in(20, "14, 17-19") || major_in(14, NULL));
}

TEST(loading_a_file_names_what_went_wrong)
{
    size_t length = 1;
    const char *error = NULL;
    assert_text(file_load("/dev/null", TEXT_FILE_LIMIT, &length, &error), "");
    assert_int_equal(length, 0);
    assert_null(file_load("/dev/zero", TEXT_FILE_LIMIT, &length, &error));
    assert_holds(error, "4 MiB");
    assert_null(file_load("/dev/null/absent", TEXT_FILE_LIMIT, &length, &error));
    assert_holds(error, "/dev/null/absent: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arena_memory_is_zeroed_even_after_a_release),
        cmocka_unit_test(strings_are_cut_and_replaced),
        cmocka_unit_test(string_predicates_accept_null),
        cmocka_unit_test(a_number_is_the_whole_text),
        cmocka_unit_test(lists_split_and_sort),
        cmocka_unit_test(a_copied_list_grows_apart),
        cmocka_unit_test(the_nearest_word_takes_the_fewest_edits),
        cmocka_unit_test(a_map_keeps_every_key_in_order),
        cmocka_unit_test(paths_are_text),
        cmocka_unit_test(shell_words_are_split_but_not_expanded),
        cmocka_unit_test(a_real_shell_reads_a_quoted_word_back),
        cmocka_unit_test(only_well_formed_utf8_is_valid),
        cmocka_unit_test(what_steers_a_terminal_is_escaped),
        cmocka_unit_test(a_change_of_variables_leaves_the_old_set),
        cmocka_unit_test(a_value_is_not_expanded_again),
        cmocka_unit_test(versions_compare_by_number),
        cmocka_unit_test(a_bound_covers_the_versions_that_start_with_it),
        cmocka_unit_test(loading_a_file_names_what_went_wrong),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
