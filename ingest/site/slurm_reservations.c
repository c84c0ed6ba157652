#include "ingest/site/slurm_facts.h"

#include "core/site/amounts.h"

/* scontrol gives licences apart from the TRES, as "matlab:2,ansys". */
static void append_licenses(GString *amounts, const Stanza *record) {
    if (strstr(amounts->str, "license:"))
        return;
    for (Span rest = stanza_span(record, "LICENSES"); rest.size;) {
        int64_t count;
        g_autofree char *resource = slurm_next_license(&rest, &count);
        amounts_append(amounts, span_of(resource), (double)count);
    }
}

char *slurm_describe_reservation(Table *facts, const Stanza *record, const ReservationKeys *keys) {
    const char *name = stanza_text(record, keys->name);
    const Period period = stanza_period(record, keys->start, keys->end);
    char *subject = fact_event(name, period.from);
    const About about = {facts, TOPIC_RESERVATION, subject};
    fact_text(about, "name", name);
    fact_count(about, "from", period.from);
    fact_count(about, "to", period.to);
    g_autoptr(GString) amounts = g_string_new(NULL);
    slurm_append_tres(amounts, "", 1, record, "TRES");
    append_licenses(amounts, record);
    fact_text(about, "amounts", amounts->str);
    if (stanza_text(record, keys->nodes))
        fact_text(about, "hosts", stanza_hosts(record, keys->nodes));
    const char *flags = stanza_text(record, "FLAGS");
    if (flags)
        fact_count(about, "maintenance", slurm_has_flag(flags, "MAINT"));
    if (stanza_text(record, "USERS")) {
        slurm_describe_list(about, "users", record, "USERS");
        slurm_describe_list(about, "accounts", record, "ACCOUNTS");
    }
    return subject;
}
