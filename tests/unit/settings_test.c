#include "core/settings/settings.h"
#include "tests/support/suite.h"

/* The value that the file gives a setting, or the error. */
static char *outcome(const char *text, const char *name) {
    g_autoptr(GError) error = NULL;
    ck_assert(g_file_set_contents("f.conf", text, -1, NULL));
    g_autoptr(Settings) settings = settings_load("f.conf", &error);
    return g_strdup(settings ? settings_text(settings, name) : error->message);
}

START_TEST(values_are_read_as_people_type_them) {
    static const char *const cases[][3] = {
        {"# Ours\r[billing]\rtax_percent = 21\r", "billing.tax_percent", "21"},
        {"[billing]\r\ntax_percent = \"21\"\r\n", "billing.tax_percent", "21"},
        {"[billing]\ncurrency = 'EUR'\n", "billing.currency", "EUR"},
        {"[billing]\nissuer = \"A\" and \"B\"\n", "billing.issuer", "\"A\" and \"B\""},
        {"[billing]\nissuer = Suite #5\n", "billing.issuer", "Suite #5"},
        {"[billing]\nissuer = \"Suite # 5\"\n", "billing.issuer", "Suite # 5"},
        {"[mail]\nsendmail = \"/my mail/send\"\n", "mail.sendmail", "\"/my mail/send\""},
        {"[billing]\r\n\r\ncurrency = EUR # since May\r\n", "billing.currency",
         "f.conf:3: the # after currency may begin a comment; give that a line of its own, or put the value in quotes"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *actual = outcome(cases[i][0], cases[i][1]);
        ck_assert_str_eq(actual, cases[i][2]);
    }
}

SUITE(settings, values_are_read_as_people_type_them)
