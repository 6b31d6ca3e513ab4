#include "unit.h"

#include <string.h>

#include "formats/ini.h"

static const struct ini *parse(const char *text)
{
    const char *error = NULL;
    const struct ini *ini = ini_read("x.ini", text, strlen(text), &error);
    assert_text(str_or(error, ""), "");
    return ini;
}

static const char *value_in(const char *text)
{
    return ini_get(ini_section(parse(text), "s"), "key");
}

static const char *error_in(const char *text)
{
    const char *error = NULL;
    const struct ini *ini = ini_read("x.ini", text, strlen(text), &error);
    return ini ? ini_check_format(ini, 1) : error;
}

TEST(every_way_of_saving_reads_the_same)
{
    const strings texts =
        STRINGS("[s]\nkey = v\n", "[s]\nkey=v", "\xef\xbb\xbf[s]\r\nkey = v\r\n", "[s]\rkey = v\r",
                "\n  [ S ]  \n\n\tKEY\t=\tv  \n", "; a\n# b\n[s] ; c\n  # key = w\nkey = v\n");
    FOR_EACH (text, texts)
        assert_text(value_in(*text), "v");
}

TEST(a_value_is_the_whole_rest_of_its_line)
{
    const strings values =
        STRINGS("a ; b", "a # b", "a=b:c", "[x]", "\"q\"", "caf\xc3\xa9", repeat("long ;x", 9000));
    FOR_EACH (value, values)
        assert_text(value_in(str_format("[s]\nkey = %s\n", *value)), *value);
}

TEST(long_section_names_stay_apart)
{
    const char *stem = repeat("n", 300);
    const struct ini *ini = parse(str_format("[%s1]\nkey = a\n[%s2]\nkey = b\n", stem, stem));
    assert_text(ini_get(ini_section(ini, str_format("%s1", stem)), "key"), "a");
    assert_text(ini_get(ini_section(ini, str_format("%s2", stem)), "key"), "b");
}

TEST(an_indented_key_does_not_join_the_one_before)
{
    const struct ini_section *section = ini_section(parse("[s]\na = 1\n    b = 2\n"), "s");
    assert_list(ini_list(section, "a"), "1");
    assert_list(ini_list(section, "b"), "2");
}

TEST(a_repeated_key_makes_a_list)
{
    const struct ini_section *section = ini_section(parse("[s]\nk = a, b\non = Yes\nk =\nk = c\n"), "s");
    assert_list(ini_list(section, "k"), "a, b|c");
    assert_list(ini_words(section, "k"), "a|b|c");
    assert_text(ini_paragraph(section, "k"), "a, b c");
    assert_true(ini_flag(section, "on"));
    assert_false(ini_flag(section, "k") || ini_flag(NULL, "on"));
}

TEST(sections_and_keys_know_their_lines)
{
    const struct ini *ini = parse(str_format("# %s\r\n[empty]\r\n\r\n[s]\r\nk = v\r\n", repeat("c", 999)));
    assert_int_equal(ini_section(ini, "empty")->line, 2);
    assert_int_equal(ini_section(ini, "s")->entries.items[0].line, 5);
    assert_null(ini_section(ini, "other"));
}

TEST(only_the_given_length_is_read)
{
    const char *error = NULL;
    assert_text(ini_get(ini_section(ini_read("x.ini", "[s]\nk = value", 10, &error), "s"), "k"), "va");
}

TEST(a_malformed_line_is_named)
{
    const strings lines = STRINGS("words", "[open", "[]", "[s] text", "= v", "key: v", "  continued");
    FOR_EACH (line, lines)
        assert_holds(error_in(str_format("format = 1\n[s]\nk = %s\n%s\n", repeat("v", 999), *line)),
                     "x.ini:4: ");
}

TEST(utf16_is_refused_by_name)
{
    static const char text[] = "\xff\xfe[\0s\0]\0";
    const char *error = NULL;
    assert_null(ini_read("x.ini", text, sizeof text - 1, &error));
    assert_holds(error, "UTF-16");
}

TEST(the_format_line_is_required)
{
    assert_null(error_in("# comment\nformat = 1\n[s]\n"));
    assert_holds(error_in(""), "format = 1");
    assert_holds(error_in("[s]\nformat = 1\n"), "format = 1");
    assert_holds(error_in("\nformat = 2\n"), "x.ini:2: format 2");
    assert_holds(error_in("format = one\n"), "'one'");
    assert_holds(error_in("format = 1\nname = x\n"), "x.ini:2: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_reads_the_same),
        cmocka_unit_test(a_value_is_the_whole_rest_of_its_line),
        cmocka_unit_test(long_section_names_stay_apart),
        cmocka_unit_test(an_indented_key_does_not_join_the_one_before),
        cmocka_unit_test(a_repeated_key_makes_a_list),
        cmocka_unit_test(sections_and_keys_know_their_lines),
        cmocka_unit_test(only_the_given_length_is_read),
        cmocka_unit_test(a_malformed_line_is_named),
        cmocka_unit_test(utf16_is_refused_by_name),
        cmocka_unit_test(the_format_line_is_required),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
