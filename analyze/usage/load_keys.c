#include "analyze/usage/load_keys.h"

/* Ten years of hours for 50 queues. */
enum { LOAD_ROWS_MAX = 5000000 };

bool load_keys_init(LoadKeys *keys, const Scope *scope, const char *by, GError **error) {
    g_autoptr(Grouping) asked = grouping_new(scope, (GroupingSpec){by}, error);
    if (!asked)
        return false;
    *keys = (LoadKeys){.places = filter_only(scope->filter, scope->runs, "cluster,queue"), .only_places = true};
    keys->by_queue = filter_goes_beyond(keys->places, "cluster");
    g_autoptr(GString) time = g_string_new("");
    g_autoptr(GString) rest = g_string_new("cluster");
    for (guint i = 0; i < grouping_keys(asked)->len; i++) {
        const Key *key = grouping_keys(asked)->pdata[i];
        if (key->source == KEY_OF_TIME) {
            g_string_append_printf(time, "%s,", key->column.name);
        } else if (g_str_equal(key->column.name, "queue")) {
            keys->by_queue = true;
        } else if (!g_str_equal(key->column.name, "cluster")) {
            g_string_append_printf(rest, ",%s", key->column.name);
            keys->only_places = false;
        }
    }
    keys->keys = g_strconcat(time->str, rest->str, keys->by_queue ? ",queue" : "", NULL);
    keys->has_own_part = keys->only_places && filter_goes_beyond(scope->filter, "cluster,queue");
    return true;
}

void load_keys_clear(LoadKeys *keys) {
    g_free(keys->keys);
    filter_free(keys->places);
}

bool load_keys_fill(Grouping *grouping, GError **error) {
    const size_t slices = grouping_slices(grouping)->len;
    size_t in_first_slice = 0;
    for (size_t group = 0; group < grouping_count(grouping); group++)
        in_first_slice += grouping_group(grouping, group)->slice == 0;
    if (in_first_slice * slices > LOAD_ROWS_MAX)
        return fail(error, "the load may have at most %d rows; name a shorter period, or longer intervals",
                    LOAD_ROWS_MAX);
    grouping_fill_slices(grouping);
    return true;
}
