#include "ingest/lists/user_list.h"

#include "core/base/text.h"
#include "ingest/text/sheet.h"

enum { USER, EMAIL, NAME, LANGUAGE, OPT_OUT };

/* Other columns are an error: a slip in the heading opt_out must not mail those who asked not to be. */
static const SheetColumn columns[] = {
    [USER] = {"user|login|logins|user name|用户|用户名|使用者", SHEET_REQUIRED},
    [EMAIL] = {"email|mail|address|email address|邮箱|電子郵件"},
    [NAME] = {"name|full name|姓名"},
    [LANGUAGE] = {"language|lang|语言|語言"},
    [OPT_OUT] = {"opt_out|opted out|退订|退訂"},
};
static const SheetLayout layout = {columns, G_N_ELEMENTS(columns), false};

/* "zh-cn" is zh_CN. */
static bool read_language(const Sheet *sheet, size_t row, const char *const *languages, const char **code,
                          GError **error) {
    g_autofree char *written = g_strdup(sheet_text(sheet, row, LANGUAGE));
    *code = NULL;
    if (!written)
        return true;
    g_strdelimit(written, "-", '_');
    for (const char *const *language = languages; *language; language++)
        if (g_ascii_strcasecmp(written, *language) == 0)
            *code = *language;
    if (*code)
        return true;
    g_autofree char *list = g_strjoinv(", ", (char **)languages);
    g_autofree char *problem = g_strconcat("is not one of ", list, NULL);
    return sheet_fail_cell(sheet, row, LANGUAGE, problem, error);
}

/* Fills in a detail that the person's other rows left empty. False if they say something else. */
static bool agree(char **detail, const char *value) {
    if (!*detail)
        *detail = g_strdup(value);
    return !value || strcmp(*detail, value) == 0;
}

static GStrv logins_of(const Sheet *sheet, size_t row) {
    return text_split(sheet_text(sheet, row, USER), " ,;");
}

static bool read_row(People *people, const Sheet *sheet, size_t row, const char *const *languages, GError **error) {
    const char *address = sheet_text(sheet, row, EMAIL);
    const char *language = NULL;
    bool opted_out = false;
    if (address && !people_address_is_valid(address))
        return sheet_fail_cell(sheet, row, EMAIL, "is not one plain address, such as ann@example.org", error);
    if (!read_language(sheet, row, languages, &language, error) ||
        !sheet_switch(sheet, row, OPT_OUT, &opted_out, error))
        return false;
    g_auto(GStrv) logins = logins_of(sheet, row);
    for (char **login = logins; *login; login++) {
        Person *person = people_add(people, *login, address);
        if (!person)
            return sheet_fail_cell(sheet, row, USER, "has another address in an earlier row", error);
        /* Two names for one address are more likely a slip than one person, and would show one the other's jobs. */
        if (!agree(&person->name, sheet_text(sheet, row, NAME)))
            return sheet_fail_cell(sheet, row, NAME, "differs from an earlier row with the same address", error);
        if (!agree(&person->language, language))
            return sheet_fail_cell(sheet, row, LANGUAGE, "differs from an earlier row with the same address", error);
        person->opted_out |= opted_out;
        address = person->address;
    }
    return true;
}

bool user_list_read(People *people, const char *path, const char *encoding, const char *const *languages,
                    char *const *levels, GError **error) {
    g_autofree SheetLayout *with_levels = sheet_layout_extend(&layout, levels);
    g_autoptr(Sheet) sheet = sheet_open(path, encoding, with_levels, error);
    for (size_t row = 0; sheet && row < sheet_row_count(sheet); row++)
        if (!read_row(people, sheet, row, languages, error))
            return false;
    return sheet != NULL;
}

GHashTable *user_list_level(const char *path, const char *encoding, char *const *levels, size_t level, GError **error) {
    g_autofree SheetLayout *with_levels = sheet_layout_extend(&layout, levels);
    g_autoptr(Sheet) sheet = sheet_open(path, encoding, with_levels, error);
    if (!sheet)
        return NULL;
    const size_t column = layout.count + level;
    g_autoptr(GHashTable) by_login = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t row = 0; row < sheet_row_count(sheet); row++) {
        const char *value = sheet_name(sheet, row, column);
        g_auto(GStrv) logins = logins_of(sheet, row);
        for (char **login = logins; value && *login; login++) {
            const char *earlier = g_hash_table_lookup(by_login, *login);
            if (earlier && earlier != value) {
                sheet_fail_cell(sheet, row, column, "differs from an earlier row with the same login", error);
                return NULL;
            }
            g_hash_table_insert(by_login, g_strdup(*login), (void *)value);
        }
    }
    return g_steal_pointer(&by_login);
}
