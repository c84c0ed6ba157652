#include "analyze/usage/organisation.h"

#include "analyze/measure/totals.h"
#include "core/organisation/levels.h"

enum { TREND_UNITS = 6 };

typedef struct {
    const Scope *scope;
    OrganisationRequest request;
    Totals *now, *before; /* by owner; the second may be NULL */
    double all_hours;
    GPtrArray *keys; /* of const Key *, from the top of the tree */
} LevelSurvey;

static double ranked_hours(const LevelSurvey *survey, const Sums *sums) {
    return (survey->request.by_gpus ? sums->gpu.allocated : sums->cpu.allocated) / HOUR;
}

static bool any_job_has(const LevelSurvey *survey, const Key *key) {
    for (size_t group = 0; group < totals_count(survey->now); group++)
        if (key_of_owner(key, totals_group(survey->now, group)->owner))
            return true;
    return false;
}

static bool add_key(LevelSurvey *survey, const char *name, GError **error) {
    const Key *key = keys_find(survey->scope->keys, span_of(name), false, error);
    if (key && (any_job_has(survey, key) || g_str_equal(name, "project")))
        g_ptr_array_add(survey->keys, (void *)key);
    return key != NULL;
}

#define USE_COLUMNS(COLUMN)                                                                                            \
    COLUMN(COUNT, "users", N_("Users"), totals_users(totals, group))                                                   \
    COLUMN(COUNT, "jobs", N_("Jobs"), (int64_t)sums->jobs)                                                             \
    COLUMN(HOURS, "alloc_cpu_hours", N_("Allocated CPU-hours"), sums_allocated_hours(&sums->cpu))                      \
    COLUMN(HOURS, "gpu_hours", N_("GPU hours"), sums_allocated_hours(&sums->gpu))                                      \
    COLUMN(RATIO, "share", survey->request.by_gpus ? N_("Share of GPU time") : N_("Share of CPU time"),                \
           sums_share(ranked_hours(survey, sums), survey->all_hours))                                                  \
    COLUMN(RATIO, "cpu_efficiency", N_("CPU efficiency"), sums_efficiency(&sums->cpu))

#define UNIT_COLUMNS(COLUMN)                                                                                           \
    USE_COLUMNS(COLUMN)                                                                                                \
    COLUMN(RATIO, "change", N_("Growth"), sums_share(ranked_hours(survey, sums) - earlier, earlier))

static Table *unit_table(const LevelSurvey *survey, const Key *key) {
    g_autoptr(Totals) totals = totals_regroup(survey->now, key->column.name, NULL);
    g_autoptr(Totals) before = survey->before ? totals_regroup(survey->before, key->column.name, NULL) : NULL;
    const Grouping *grouping = totals_grouping(totals);
    Table *table = grouping_table(grouping, TABLE_COLUMNS(UNIT_COLUMNS), TABLE_WIDTH(UNIT_COLUMNS));
    for (size_t group = 0; group < totals_count(totals); group++) {
        const Sums *sums = totals_sums(totals, (int64_t)group);
        const double earlier =
            before ? ranked_hours(survey, totals_of_owner(before, totals_group(totals, group)->owner, 0)) : NAN;
        grouping_add_row(grouping, table, group, TABLE_CELLS(UNIT_COLUMNS));
    }
    grouping_sort(grouping, table, "share");
    return table;
}

/* The groups of one depth of the tree, which are made by all the keys down to it. */
typedef struct {
    const LevelSurvey *survey;
    const Key *key;
    Totals *totals;
    GPtrArray *children; /* for each group of the depth above, or for the root alone: a GArray of size_t */
} Tier;

static int largest_first(const void *a, const void *b, void *data) {
    const Tier *tier = data;
    const size_t first = *(const size_t *)a, second = *(const size_t *)b;
    const double first_hours = ranked_hours(tier->survey, totals_sums(tier->totals, (int64_t)first));
    const double second_hours = ranked_hours(tier->survey, totals_sums(tier->totals, (int64_t)second));
    if (first_hours != second_hours)
        return COMPARE(second_hours, first_hours);
    return g_strcmp0(key_of_owner(tier->key, totals_group(tier->totals, first)->owner),
                     key_of_owner(tier->key, totals_group(tier->totals, second)->owner));
}

static void find_children(Tier *tier, const Tier *above) {
    tier->children = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (tier->children->len < (above ? totals_count(above->totals) : 1))
        g_ptr_array_add(tier->children, g_array_new(false, false, sizeof(size_t)));
    for (size_t group = 0; group < totals_count(tier->totals); group++) {
        const int64_t parent =
            above ? grouping_look_up(totals_grouping(above->totals), totals_group(tier->totals, group)->owner, 0) : 0;
        g_array_append_val(tier->children->pdata[parent], group);
    }
    for (guint i = 0; i < tier->children->len; i++)
        g_array_sort_with_data(tier->children->pdata[i], largest_first, tier);
}

#define TREE_COLUMNS(COLUMN)                                                                                           \
    COLUMN(COUNT, "depth", N_("Depth"), depth, COLUMN_DEPTH)                                                           \
    COLUMN(TEXT, "name", N_("Name"), name, COLUMN_BRANCH)                                                              \
    USE_COLUMNS(COLUMN)

/* An only child that has no name, or its parent's, is passed over: a project may stand directly under a faculty. */
static void add_branches(Table *tree, const Tier *tier, size_t parent, const char *parent_name, int64_t depth) {
    const LevelSurvey *survey = tier->survey;
    const Totals *totals = tier->totals;
    const GArray *children = tier->children->pdata[parent];
    for (guint i = 0; i < children->len; i++) {
        const size_t group = g_array_index(children, size_t, i);
        const Sums *sums = totals_sums(totals, (int64_t)group);
        const char *name = key_of_owner(tier->key, totals_group(totals, group)->owner);
        const bool idle_step = children->len == 1 && (!name || g_strcmp0(name, parent_name) == 0);
        if (!idle_step)
            TABLE_ADD(tree, TREE_COLUMNS);
        if (tier[1].totals)
            add_branches(tree, tier + 1, group, idle_step ? parent_name : name, depth + !idle_step);
    }
}

static Table *tree_table(const LevelSurvey *survey) {
    Tier tiers[LEVELS_MAX + 3] = {0}; /* the levels, project, user, and one that is empty */
    g_autoptr(GString) keys = g_string_new("");
    for (guint i = 0; i < survey->keys->len; i++) {
        const Key *key = survey->keys->pdata[i];
        g_string_append_printf(keys, "%s%s", i ? "," : "", key->column.name);
        tiers[i] = (Tier){survey, key, totals_regroup(survey->now, keys->str, NULL)};
        find_children(&tiers[i], i ? &tiers[i - 1] : NULL);
    }
    Table *tree = TABLE_NEW(TREE_COLUMNS);
    if (tiers[0].totals)
        add_branches(tree, tiers, 0, NULL, 0);
    for (const Tier *tier = tiers; tier->totals; tier++) {
        totals_free(tier->totals);
        g_ptr_array_unref(tier->children);
    }
    return tree;
}

/* Its columns' titles point into `units`. */
static Table *trend_table(const LevelSurvey *survey, const Table *units, GError **error) {
    const Key *key = survey->keys->pdata[0];
    g_autoptr(GArray) months = slices_by_calendar(survey->scope->period, survey->scope->zone, BY_MONTH);
    g_autoptr(Totals) totals =
        totals_scan(survey->scope, &(TotalsQuery){{.keys = key->column.name, .slices = months}}, error);
    if (!totals)
        return NULL;
    Column columns[TREND_UNITS + 2] = {{"month", N_("Month"), COLUMN_TEXT}};
    size_t others = 1;
    for (size_t row = 0; row < table_row_count(units) && others <= TREND_UNITS; row++)
        if (table_row(units, row)[0].text)
            columns[others++] = (Column){"", table_row(units, row)[0].text, COLUMN_HOURS};
    columns[others] = (Column){"rest", N_("Other"), COLUMN_HOURS};
    g_autofree Cell(*rows)[TREND_UNITS + 2] = g_malloc0_n(months->len, sizeof *rows);
    size_t first = months->len, end = 0; /* of the months that have a job */
    for (size_t group = 0; group < totals_count(totals); group++) {
        const size_t month = totals_group(totals, group)->slice;
        if (month >= months->len)
            continue;
        const char *unit = key_of_owner(key, totals_group(totals, group)->owner);
        size_t at = 1;
        while (at < others && g_strcmp0(columns[at].title, unit) != 0)
            at++;
        rows[month][at].real += ranked_hours(survey, totals_sums(totals, (int64_t)group));
        first = MIN(first, month);
        end = MAX(end, month + 1);
    }
    Table *trend = table_new(columns, others + 1);
    for (size_t month = first; month < end; month++) {
        char label[TIME_TEXT_SIZE];
        rows[month][0].text = calendar_label(survey->scope->zone, BY_MONTH, slices_at(months, month).from, label);
        table_add(trend, rows[month]);
    }
    return trend;
}

bool organisation_analyze(const Scope *scope, OrganisationRequest request, Organisation *organisation, GError **error) {
    const TotalsQuery by_owner = {{.by_owner = true}};
    const Scope earlier = scope_with_period(scope, request.before);
    const bool compared = request.before.to > request.before.from;
    g_autoptr(Totals) now = totals_scan(scope, &by_owner, error);
    g_autoptr(Totals) before = now && compared ? totals_scan(&earlier, &by_owner, error) : NULL;
    if (!now || (compared && !before))
        return false;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    LevelSurvey survey = {scope, request, now, before, .keys = keys};
    const Sums whole = totals_whole(now);
    survey.all_hours = ranked_hours(&survey, &whole);
    g_auto(GStrv) levels = levels_named(scope->settings);
    for (char **level = levels; *level; level++)
        if (!add_key(&survey, *level, error))
            return false;
    if (!add_key(&survey, "project", error))
        return false;
    organisation->units = g_ptr_array_new_with_free_func((GDestroyNotify)table_free);
    for (guint i = 0; i < keys->len; i++)
        g_ptr_array_add(organisation->units, unit_table(&survey, keys->pdata[i]));
    if (request.with_users && !add_key(&survey, "user", error))
        return false;
    organisation->tree = tree_table(&survey);
    organisation->trend = trend_table(&survey, organisation->units->pdata[0], error);
    return organisation->trend != NULL;
}

void organisation_clear(Organisation *organisation) {
    table_free(organisation->tree);
    table_free(organisation->trend);
    g_clear_pointer(&organisation->units, g_ptr_array_unref);
}
