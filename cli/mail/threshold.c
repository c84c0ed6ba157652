#include "cli/mail/threshold.h"

#include "core/advice/finding.h"

/* One item of the setting. */
typedef struct {
    const char *queue; /* interned; NULL for every queue that has no item of its own */
    bool is_share;
    double least; /* a fraction of the cluster, or money; INFINITY for "never" */
} MailThreshold;

/* Where no item applies, or only an amount does and the finding has no price. */
static const double USUAL_SHARE = 0.0001;

static bool parse_item(char *item, MailThreshold *threshold) {
    char *colon = strrchr(item, ':');
    char *value = colon ? colon + 1 : item;
    if (colon) {
        *colon = '\0';
        threshold->queue = g_intern_string(g_strstrip(item));
    }
    if (g_ascii_strcasecmp(g_strstrip(value), "never") == 0) {
        threshold->is_share = true;
        threshold->least = INFINITY;
        return true;
    }
    char *rest = NULL;
    threshold->least = g_ascii_strtod(value, &rest);
    const bool is_number = g_ascii_isdigit(*value);
    threshold->is_share = g_str_equal(g_strchug(rest), "%");
    if (threshold->is_share)
        threshold->least /= 100;
    return is_number && (threshold->is_share || !*rest);
}

static bool add_cluster(GHashTable *thresholds, const Settings *settings, const Cluster *cluster, GError **error) {
    const char *text = settings_cluster_text(settings, cluster->name, "mail_threshold");
    g_auto(GStrv) items = g_regex_split_simple(", +", text, 0, 0);
    GArray *all = g_array_new(false, false, sizeof(MailThreshold));
    g_hash_table_insert(thresholds, (void *)cluster, all);
    for (char **item = items; *item; item++) {
        g_autofree char *copy = g_strdup(*item);
        MailThreshold threshold = {0};
        if (strchr(copy, ',') || !parse_item(copy, &threshold))
            return fail(error,
                        "mail_threshold: \"%s\" is not a share such as 0.01%%, an amount such as 20, or never. Write a "
                        "queue's as \"gpu: 0.5%%\", and a comma and a blank between items",
                        *item);
        g_array_append_val(all, threshold);
    }
    return true;
}

GHashTable *mail_thresholds_new(const Scope *scope, GError **error) {
    g_autoptr(GHashTable) thresholds = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++)
        if (!add_cluster(thresholds, scope->settings, clusters->pdata[i], error))
            return NULL;
    return g_steal_pointer(&thresholds);
}

/* By the item for `queue` that is the easiest to reach; NAN if none applies. */
static double part_reached(const GArray *all, const char *queue, FindingStake stake) {
    double part = NAN;
    for (guint i = 0; i < all->len; i++) {
        const MailThreshold *threshold = &g_array_index(all, MailThreshold, i);
        const double value = threshold->is_share ? stake.share : stake.amount;
        if (g_strcmp0(threshold->queue, queue) == 0 && !isnan(value))
            part = fmax(part, threshold->least > 0 ? value / threshold->least : 1);
    }
    return part;
}

bool mail_thresholds_are_reached(GHashTable *thresholds, const GPtrArray *findings) {
    double whole = 0;
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const GArray *all = g_hash_table_lookup(thresholds, finding->example->owner->cluster);
        double part = part_reached(all, finding->queue, finding->stake);
        if (isnan(part))
            part = part_reached(all, NULL, finding->stake);
        whole += isnan(part) ? finding->stake.share / USUAL_SHARE : part;
    }
    return whole >= 1 - 1e-9;
}
