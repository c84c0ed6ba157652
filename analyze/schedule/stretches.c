#include "analyze/schedule/stretches.h"

#include "analyze/measure/totals.h"

/* Where a stretch that begins at `from` must end. A month's review is one stretch, whichever day it begins on. */
static Time latest_end(const Scope *scope, Time from, Time to) {
    if (to - from <= 32 * DAY)
        return to;
    return calendar_period(scope->zone, BY_MONTH, from).to;
}

static bool cut_at_changes(Site *site, Period period, int64_t shortest, GArray *stretches, GError **error) {
    const unsigned parts = SITE_LAYOUT | SITE_LIMITS | SITE_LICENSES | SITE_GUARANTEES | SITE_SCHEDULING;
    g_autoptr(GArray) eras = site_periods(site, parts, period, error);
    Period longest = {0};
    for (guint i = 0; eras && i < eras->len; i++) {
        const Period era = g_array_index(eras, Period, i);
        if (era.to - era.from > longest.to - longest.from)
            longest = era;
        if (era.to < period.to && (era.to - period.from < shortest || period.to - era.to < shortest))
            continue;
        g_array_append_val(stretches, ((ModelStretch){{period.from, era.to}, longest.from}));
        period.from = era.to;
        longest = (Period){0};
    }
    return eras != NULL;
}

/* The model takes about a hundred bytes for each job of a stretch. */
static bool count_parts(const Scope *scope, const Cluster *cluster, Period month, int64_t shortest, int64_t *parts,
                        GError **error) {
    enum { MOST_JOBS = 260000 };
    const int64_t most_parts = (month.to - month.from) / MAX(shortest, 2 * DAY);
    *parts = 1;
    if (most_parts < 2)
        return true;
    Scope everyone = scope_with_period(scope, month);
    everyone.filter = NULL;
    g_autoptr(Totals) totals = totals_scan(&everyone, &(TotalsQuery){{.keys = "cluster"}, .with_waiting = true}, error);
    for (size_t group = 0; totals && group < totals_count(totals); group++)
        if (grouping_group(totals_grouping(totals), group)->owner->cluster == cluster)
            *parts = MIN((int64_t)totals_sums(totals, (int64_t)group)->runs / MOST_JOBS + 1, most_parts);
    return totals != NULL;
}

GArray *model_stretches(const Scope *scope, const Cluster *cluster, Site *site, int64_t shortest, GError **error) {
    Period extent = runs_extent(scope->runs, cluster);
    extent.to++;
    const Period whole = period_within(scope->period, extent);
    g_autoptr(GArray) stretches = g_array_new(false, false, sizeof(ModelStretch));
    for (Period month = {0, whole.from}; month.to < whole.to;) {
        month = (Period){month.to, latest_end(scope, month.to, whole.to)};
        int64_t parts = 1;
        if (!count_parts(scope, cluster, month, shortest, &parts, error))
            return NULL;
        const int64_t length = month.to - month.from;
        for (int64_t part = 0; part < parts; part++) {
            const Period period = {month.from + length * part / parts, month.from + length * (part + 1) / parts};
            if (!cut_at_changes(site, period, shortest, stretches, error))
                return NULL;
        }
    }
    return g_steal_pointer(&stretches);
}
