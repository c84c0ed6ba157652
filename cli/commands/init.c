/* jobledger init: writes a settings file and the lists that it names. */
#include "cli/command.h"
#include "core/base/embedded.h"
#include "core/base/new_file.h"

#define LISTS "report/templates/init/"

/* The settings that name a file. The ledger is among them because `collect` insists on that. */
static const struct {
    const char *key, *file;
} named[] = {
    {"file", "jobledger.db"},           {"rates", "rates.csv"},
    {"projects", "projects.csv"},       {"credits", "credits.csv"},
    {"allocations", "allocations.csv"}, {"funds", "funds.csv"},
    {"user_list", "users.csv"},
};

/* What a new site should look at first. Each list that `init` writes must be among them, or nothing would read it. */
#define FIRST_KEYS                                                                                                     \
    "ledger.file", "ledger.time_zone", "report.site_name", "report.language", "report.terminal_language",              \
        "organisation.levels", "billing.rates", "billing.projects", "billing.credits", "billing.allocations",          \
        "billing.funds", "billing.currency", "billing.issuer", "mail.user_list", "mail.domain", "mail.from_address",   \
        "collect.bin_dir"

static const char *const SLURM_KEYS[] = {FIRST_KEYS, NULL};
static const char *const LSF_KEYS[] = {
    FIRST_KEYS, "collect.lsf_log_dir", "cluster.lsf_mem_unit", "cluster.lsf_mem_scope", "cluster.lsf_license_scope",
    NULL};
/* With no scheduler, NULL stands for all. */
static const char *const *const KEYS[SCHEDULER_COUNT + 1] = {[SLURM] = SLURM_KEYS, [LSF] = LSF_KEYS};

static char *settings_naming_files(const char *const *keys) {
    g_autofree char *template = settings_template(keys);
    GString *text = g_string_new(template);
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        g_autofree char *unset = g_strdup_printf("\n#%s =\n", named[i].key);
        g_autofree char *set = g_strdup_printf("\n%s = %s\n", named[i].key, named[i].file);
        g_string_replace(text, unset, set, 1);
    }
    return g_string_free(text, FALSE);
}

static bool write_unless_present(const char *folder, const char *name, const char *text, GError **error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
        console_say("Kept %s, which was there already.", path);
        return true;
    }
    if (!new_file_save(path, span_of(text), error))
        return false;
    console_say("Wrote %s", path);
    return true;
}

static bool run(Session *session, GError **error) {
    const char *folder = session_option(session, "out") ? session_option(session, "out") : ".";
    int scheduler = SCHEDULER_COUNT;
    if (!session_choice(session, "scheduler", "slurm|lsf", &scheduler, error))
        return false;
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, LISTS) &&
            !write_unless_present(folder, file->path + strlen(LISTS), file->data, error))
            return false;
    g_autofree char *settings = settings_naming_files(KEYS[scheduler]);
    if (!write_unless_present(folder, "jobledger.conf", settings, error))
        return false;
    console_say("The prices in a new rates.csv are examples. Put in yours: reports and mail show them too.");
    return true;
}

const Command init_command = {
    .name = "init",
    .place = 200,
    .summary = "Write a commented settings file, rate card and lists, to start a site from",
    .example = "jobledger init --scheduler slurm --out /var/lib/jobledger",
    .options = (const Option[]){{"out", "DIR", "The folder to write in. No file is overwritten. Default: this one"},
                                {"scheduler", "slurm|lsf",
                                 "Write only the settings that such a site should look at first. Default: all"},
                                {NULL}},
    .run = run,
};
