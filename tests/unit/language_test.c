#include "report/text/language.h"
#include "tests/support/program.h"

START_TEST(languages_are_used_side_by_side) {
    g_autoptr(Language) english = language_new(NULL, NULL);
    g_autoptr(Language) simplified = language_new("zh_CN", NULL);
    g_autoptr(Language) traditional = language_new("zh_TW", NULL);
    ck_assert_str_eq(tr(english, "Cluster"), "Cluster");
    ck_assert_str_eq(tr(simplified, "Cluster"), "集群");
    ck_assert_str_eq(tr(traditional, "Cluster"), "叢集");
    ck_assert_str_eq(tr(simplified, "in no catalogue"), "in no catalogue");
    ck_assert_str_eq(tr(simplified, ""), "");
    ck_assert_str_eq(tr_count(english, "one", "many", 1), "one");
    ck_assert_str_eq(tr_count(english, "one", "many", 0), "many");
}

START_TEST(an_unknown_language_lists_the_known) {
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(language_new("fr", &error));
    ck_assert_ptr_nonnull(strstr(error->message, "en, zh_CN, zh_TW"));
}

START_TEST(every_message_is_translated_with_its_format) {
    shell(0, "cd \"$JOBLEDGER_SOURCE\" && tools/check-translations >&2");
}

SUITE(language, languages_are_used_side_by_side, an_unknown_language_lists_the_known,
      every_message_is_translated_with_its_format)
