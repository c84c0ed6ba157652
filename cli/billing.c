#include "cli/billing.h"

#include "ingest/billing_lists.h"

static const char *list_encoding(const Session *session) {
    const char *encoding = settings_text(session->settings, "billing.encoding");
    return encoding ? encoding : session_option(session, "encoding");
}

RateCard *load_rate_card(const Session *session, GError **error) {
    const char *path = settings_text(session->settings, "billing.rates");
    if (!path)
        return rate_card_new("");
    return rate_card_read(path, list_encoding(session), ledger_zone(session->scope.ledger), error);
}

ProjectList *load_project_list(const Session *session, GError **error) {
    const char *path = settings_text(session->settings, "billing.projects");
    if (!path)
        return project_list_new();
    return project_list_read(path, list_encoding(session), ledger_zone(session->scope.ledger), error);
}

GArray *load_credits(const Session *session, GError **error) {
    const char *path = settings_text(session->settings, "billing.credits");
    if (!path)
        return g_array_new(false, false, sizeof(Credit));
    return credits_read(path, list_encoding(session), ledger_zone(session->scope.ledger), error);
}
